// A named record behind a member's pointer is only declared, unless something else needs it whole.
// RUN: -O2 -S
struct declared { int a; };
struct needed_later { int a; };
struct tagged { int a; };
struct parameter { int a; };
struct never_reached { int a; };
struct root {
  const struct declared* declared;
  struct needed_later* later;
  struct tagged __attribute__((btf_type_tag("kptr"))) * tagged;
  struct { int a; }* unnamed;
} root;
struct needed_later whole;
int get(struct parameter* p) {
  struct never_reached local = {p->a};
  return local.a;
}
// CHECK: BTF_KIND_STRUCT{{.*}} parameter
// CHECK: BTF_KIND_STRUCT{{.*}} root
// CHECK: BTF_KIND_TYPE_TAG{{.*}} kptr
// CHECK-NEXT: BTF_KIND_STRUCT{{.*}} tagged
// CHECK: BTF_KIND_STRUCT{{.*}} needed_later
// CHECK: BTF_KIND_FWD{{.*}} declared
// CHECK-NOT: BTF_KIND_{{.*}} never_reached
