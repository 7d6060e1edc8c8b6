// Each decision has its reason.
// RUN: -O2 -c -Rpass=inline -Rpass-missed=inline
#define PROGRAM __attribute__((section("tc")))
#define MIX(x) x = x * 33 ^ x >> 7; x = x * 35 ^ x >> 9; x = x * 37 ^ x >> 11; x = x * 39 ^ x >> 13;
#define LARGE(x) MIX(x) MIX(x) MIX(x) MIX(x) return x;
static long (*const fill)(void*, unsigned, const void*) = (void*)113;
static long (*const lock)(void*) = (void*)93;

static int small(int x) { return x + 1; }
static int single(int x) { LARGE(x) }
static int shared(int x) { LARGE(x) }
static int repeated(int x) { LARGE(x) }
static __attribute__((noinline)) int marked(int x) { return x * x; }

PROGRAM int first(int* p) {
  p[0] = small(p[0]);     // expected-remark {{inlined 'small' into 'first': it is small}}
  p[1] = small(p[1]);     // expected-remark {{it is small}}
  p[2] = single(p[2]);    // expected-remark {{this is its only call}}
  p[3] = shared(p[3]);    // expected-remark {{no program calls it twice}}
  p[4] = repeated(p[4]);  // expected-remark {{did not inline 'repeated' into 'first': it is too large}}
  p[5] = repeated(p[5]);  // expected-remark {{it is too large}}
  return marked(p[6]);    // expected-remark {{it is marked noinline}}
}

PROGRAM int second(int* p) {
  return shared(p[2]);  // expected-remark {{no program calls it twice}}
}

PROGRAM int locking(int* p) {
  lock(p);
  return repeated(p[1]);  // expected-remark {{no call while a spin lock is held}}
}

static int with_buffer(void* p) {
  char buffer[300];
  return fill(buffer, sizeof buffer, p);
}
static __attribute__((noinline)) int with_own_buffer(void* p) {
  char buffer[300];
  return fill(buffer, sizeof buffer, p);
}
PROGRAM int third(void* p) {
  return with_buffer(p) +     // expected-remark {{would leave too little stack for the caller's other calls}}
         with_own_buffer(p);  // expected-remark {{it is marked noinline}}
}

static int large_with_buffer(int x) {
  char buffer[300];
  fill(buffer, sizeof buffer, 0);
  LARGE(x)
}
PROGRAM int fourth(int* p) {
  char buffer[300];
  fill(buffer, sizeof buffer, p);
  return large_with_buffer(p[0]) +  // expected-remark {{two frames might not fit on the stack}}
         large_with_buffer(p[1]);   // expected-remark {{two frames might not fit on the stack}}
}
