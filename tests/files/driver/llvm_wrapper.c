// RUN: -target bpf -O2 -S -emit-llvm
// CHECK: target triple = "bpfel"
// CHECK: module asm "one:"
// CHECK: module asm "\09exit"
int one(void) { return 1; }
