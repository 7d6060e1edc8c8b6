// RUN: -O2 -S -ftrap-function=give_up
// CHECK: call give_up
// CHECK-NOT: .ksyms
void check(int x) {
  if (x) __builtin_trap();
}
