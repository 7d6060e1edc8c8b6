// The keys and values of maps, inner ones too, are complete. Initial values enlarge the symbol.
// RUN: -O2 -S
struct inner_value { int a; };
struct inner { struct inner_value* value; };
extern struct inner first;
struct { int (*type)[12]; struct inner* values[]; } outer __attribute__((section(".maps"))) = {.values = {0, &first}};
// CHECK: .size outer, 24
// CHECK: .quad first
// CHECK: BTF_KIND_STRUCT{{.*}} inner_value
// CHECK: BTF_KIND_DATASEC{{.*}} .maps
// CHECK-NEXT: outer, 24
