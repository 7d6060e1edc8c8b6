// A loop's test is in its header, which carries its pragma. `do ... while (0)` is no loop.
// RUN: --emit=lowered-ir
void work(void);

void counted(int n) {
#pragma unroll 4
  for (int i = 0; i < n; ++i) work();
}
// CHECK-LABEL: @counted
// CHECK: b1: unroll_by 4
// CHECK: branch.i32 signed_less
// CHECK: call @work()
// CHECK: jump b1

void once(void) {
  do work(); while (0);
}
// CHECK-LABEL: @once
// CHECK-NEXT: b0:
// CHECK-NEXT: call @work()
// CHECK-NEXT: return
