// A skeleton's `kconfig` fields do not depend on whether equal branches are merged.
// RUN: -O2 -S
extern _Bool wrapped __attribute__((section(".kconfig")));
extern _Bool never_read __attribute__((section(".kconfig"), used));
static long (*const helper)(void) = (void*)14;
long f(void) { return wrapped ? helper() : helper(); }
// CHECK-NOT: never_read
// CHECK: BTF_KIND_DATASEC{{.*}} .kconfig
// CHECK-NEXT: wrapped, 1
// CHECK-NOT: never_read
