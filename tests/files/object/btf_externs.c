// Only the externs that are still referenced appear, and their sections exist only in BTF.
// RUN: -O2 -S
extern int version __attribute__((section(".kconfig")));
extern const void untyped __attribute__((section(".ksyms"), weak));
extern void kfunc(int named) __attribute__((section(".ksyms")));
extern void dead(void) __attribute__((section(".ksyms")));
long f(void) {
  if (0) dead();
  kfunc(version);
  return (long)&untyped;
}
// CHECK-NOT: .globl dead
// CHECK: .weak untyped
// CHECK-NOT: .section .ksyms
// CHECK: BTF_KIND_DATASEC{{.*}} .kconfig
// CHECK-NEXT: version, 4
// CHECK-NEXT: BTF_KIND_DATASEC{{.*}} .ksyms
// CHECK-NEXT: kfunc, 0
// CHECK-NEXT: untyped, 0
// CHECK-NOT: "named"
