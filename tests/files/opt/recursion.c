// RUN: -O2 -S
// Inlining a function that calls itself twice would double the calls at every level.
static int tree(int n) { return n < 2 ? n : tree(n - 1) + tree(n - 2); }
int unknown(int n) { return tree(n); }
int known(void) { return tree(6); }
// CHECK: unknown:
// CHECK: call tree
// CHECK-NOT: call
// CHECK: exit
// CHECK: known:
// CHECK-NOT: call
// CHECK: {{[rw]0}} = 8
