// A definition's parameters all get names, and tags point at the right one.
// RUN: -O2 -S -std=gnu23
#define TAG(text) __attribute__((btf_decl_tag(text)))
TAG("whole") int f(int, int x TAG("arg:ctx")) { return x; }
// CHECK: BTF_KIND_FUNC_PROTO(id = 2)
// CHECK-NEXT: # arg0
// CHECK-NEXT: # x
// CHECK-NEXT: BTF_KIND_FUNC(id = 3) f
// CHECK-NEXT: , 3, 1 # BTF_KIND_DECL_TAG(id = 4) arg:ctx
// CHECK-NEXT: , 3, 4294967295 # BTF_KIND_DECL_TAG(id = 5) whole
