// Conditions become branches on the operands as written. A truth value is made only where needed.
// RUN: --emit=lowered-ir
int in_range(int x) {
  if (x < 1 || !(x <= 9)) return 0;
  return 1;
}
// CHECK-LABEL: @in_range
// CHECK: branch.i32 signed_less %{{[0-9]+}}, 1 ->
// CHECK: branch.i32 signed_less_equal %{{[0-9]+}}, 9 ->
// CHECK-NOT: compare

int expected(unsigned long x) { return __builtin_expect(!!(x > 4), 0) ? 1 : 2; }
// CHECK-LABEL: @expected
// CHECK-NOT: compare
// CHECK: branch.i64 greater %{{[0-9]+}}, 4 ->

int both(void* p, int x) { return p && x; }
// CHECK-LABEL: @both
// CHECK: branch.ptr not_equal
// CHECK: compare.i32 not_equal
