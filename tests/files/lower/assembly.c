// Operands are renumbered after matching inputs join their outputs. An int arrives zero-extended.
// RUN: --emit=lowered-ir
long matched(int x, long* p) {
  long y;
  asm("%0 += %[k]; %1 = %2 %% %=" : "=&r"(y), "=m"(*p) : "0"(x), [k] "i"(-1) : "r1");
  return y;
}
// CHECK-LABEL: @matched
// CHECK: zero_extend.i64 %{{[0-9]+}} size 4
// CHECK: assembly "%{0} += %{2}; %{1} = %{0} %% %=" (register64 early_clobber in
// CHECK-NEXT: store.i64

int jumps(int x) {
  asm goto("if %0 > 3 goto %l[large]" : : "w"(x) : : large);
  return 0;
large:
  return 1;
}
// CHECK-LABEL: @jumps
// CHECK-NOT: zero_extend
// CHECK: assembly_goto "if %{0} > 3 goto %l{0}" (register32 in %{{[0-9]+}}) has_effects -> b
