// A member four bytes into its record cannot be a four-byte variable. An element at `p + 1` can.
// RUN: -O3 --emit=ir
#define NOINLINE static __attribute__((noinline))
struct plain { int first, second; };
int counter;

NOINLINE int member(const struct plain* p) { return p->second; }
NOINLINE int arithmetic(const int* p) { return p[1]; }

int use_member(struct plain* p) {
  p->second = 7;
  counter = 1;
  return member(p);
}
// CHECK-LABEL: function @use_member
// CHECK-NOT: load
// CHECK: call.i32 @member(i64 7)

int use_arithmetic(int* p) {
  p[1] = 7;
  counter = 1;
  return arithmetic(p);
}
// CHECK-LABEL: function @use_arithmetic
// CHECK: load
