// Skeletons expose variables by section, so each goes where clang puts it.
// RUN: -O2 -S -g0
int zero = 0;
int one = 1;
const int constant = 0;
int named __attribute__((section(".bss.named")));
int __attribute__((address_space(1))) arena = 0;
extern int other_name __attribute__((alias("one")));
const char* text(void) { return "text"; }
// CHECK: .section .bss,"aw",@nobits
// CHECK: zero:
// CHECK: .section .data,"aw",@progbits
// CHECK: one:
// CHECK: .size other_name, 4
// CHECK: .section .rodata,"a",@progbits
// CHECK: constant:
// CHECK: .section .addr_space.1,"aw",@progbits
// CHECK: .section .rodata.str1.1,"aMS",@progbits,1
// CHECK: .section .bss.named,"aw",@nobits
// CHECK-NOT: .BTF
