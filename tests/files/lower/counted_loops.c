// A short loop counts its rounds in a register, and adds that once.
// RUN: -O2 -g -fprofile-fields --emit=ir
struct cell {
  int value;
} cells[200];

int sum(void) {
  int total = 0;
  for (int i = 0; i < 200; i++) total += cells[i].value;
  return total;
}
// CHECK: load.i32
// CHECK-NOT: atomic_add
// CHECK: jump
// CHECK: atomic_add.i64 {{.*}}, %
