// A function that may be called from out of sight keeps its signature, dead parameters too.
// RUN: -O3 --emit=ir
#define NOINLINE __attribute__((noinline))
static long (*const loop)(unsigned, void*, void*, long) = (void*)181;

NOINLINE int global(const int* p, int unused) { return *p; }
// CHECK: function @global(p: "const int *", unused: "int")
NOINLINE __attribute__((weak)) int weak(const int* p, int unused) { return *p; }
// CHECK: function @weak(p: "const int *", unused: "int")
static NOINLINE int callback(int unused, const int* p) { return *p; }
static NOINLINE __attribute__((used)) int kept(const int* p, int unused) { return *p; }
// CHECK: function @kept(p: "const int *", unused: "int")
static NOINLINE int private(const int* p, int unused, int always_four) { return *p * always_four; }

int use(int* p, int n) {
  loop(3, callback, p, 0);
  return global(p, n) + weak(p, n) + callback(n, p) + kept(p, n) + private(p, n, 4);
}
// CHECK: function @callback(unused: "int", p: "const int *")
// CHECK: function @private(p_0: "unsigned int")
