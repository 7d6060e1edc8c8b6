// RUN: -fsyntax-only -ferror-limit=0
// Things that do not go together.
int counter __attribute__((section(".data.shared")));
const int limit __attribute__((section(".data.shared"))) = 1;  // expected-error {{section type conflict with 'counter'}}
int log_to(int level, ...) __attribute__((format(printf, 1, 2)));  // expected-error {{not a string}}

struct header {
  _Alignas(1) int length;     // expected-error {{less than the type's}}
  _Alignas(8) int flags : 3;  // expected-error {{cannot be applied to a bit-field}}
};
_Alignas(1) _Alignas(8) int strictest_counts;

typedef inline int handler(void);  // expected-error {{typedef cannot be 'inline'}}
struct pair { int a; };

void atomics(long* wide, int* narrow, _Atomic int* shared, _Atomic struct pair* pair) {
  __atomic_load(wide, narrow, __ATOMIC_ACQUIRE);  // expected-error {{incompatible pointer types}}
  __sync_fetch_and_add(shared, 1);                // expected-error {{<stdatomic.h>}}
  __sync_fetch_and_add_4(narrow, 1);              // expected-error {{unsupported builtin}}
  pair->a = 1;                                    // expected-error {{member of the atomic type}}
}

void returns(void);
void stops(void) __attribute__((noreturn));
void (*on_failure)(void) __attribute__((noreturn));
static int old_style(count) int count; { return count; }

long pointers(char* plain, char __attribute__((address_space(1)))* in_arena) {
  on_failure = stops;
  on_failure = returns;     // expected-error {{which is not 'noreturn'}}
  old_style(plain);         // expected-error {{pointer to integer conversion}}
  return in_arena - plain;  // expected-error {{different address spaces}}
}

void builtins(unsigned x, unsigned char byte, double real) {
  x = __builtin_align_up(x, 12);           // expected-error {{power of 2}}
  x = __builtin_align_up(byte, 256);       // expected-error {{fits type 'unsigned char'}}
  x = __builtin_is_aligned(real, 8);       // expected-error {{an integer or a pointer}}
  x = __builtin_elementwise_max(x, byte);  // expected-error {{different types}}
  x = __builtin_bit_cast(unsigned, real);  // expected-error {{two types of one size}}
  x = __builtin_clzg(x, 32, 0);            // expected-error {{too many arguments}}
  asm("" : "=r"(x) : "0"(x), "0"(byte));   // expected-error {{invalid input constraint '0'}}
}

__attribute__((naked)) void bare(int input) {  // expected-error {{cannot refer to its parameter}}
  asm volatile("exit" ::"r"(input));
}

void loops(int* total) {
#pragma unroll
#pragma nounroll  // expected-error {{already said how to unroll}}
  for (int i = 0; i < 4; ++i) *total += i;
#pragma unroll 2
#pragma clang loop vectorize(disable)
  for (int i = 0; i < 4; ++i) *total += i;
}

void release(int*);

int jumps(int kind) {
  switch (kind) {
    case 0:
      __attribute__((fallthrough));  // expected-error {{does not directly precede}}
      kind = 2;
    case 1: break;
  }
  {
    int held __attribute__((cleanup(release))) = 0;
    goto *&&out;  // expected-error {{computed goto cannot leave}}
  }
out:
  return kind;
}

void nowhere(void* target) { goto *target; }  // expected-error {{the address of no label}}
const char* unclosed = R"x(text)";            // expected-error {{raw string literal is malformed}}
