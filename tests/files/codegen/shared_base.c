// Variables of one section are reached from one address. A weak one may be replaced when linking.
// RUN: -O2 -g0 -S
long first, second;
__attribute__((weak)) long third;

long sum(void) { return first + second + third; }
// CHECK: = first ll
// CHECK-NOT: second ll
// CHECK: = third ll
// CHECK-NOT: second ll
// CHECK: exit
