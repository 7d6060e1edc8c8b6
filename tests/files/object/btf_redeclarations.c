// Of the typedefs that redeclarations use, BTF gives those that clang's does.
// RUN: -O2 -S
typedef int first, second, third, fourth, fifth;
typedef fourth repeated;
typedef fifth repeated;
first get(void);
second get(void);
extern third defined;
repeated defined;
enum small { one } __attribute__((mode(byte)));
_Static_assert((enum small)-1 < 0, "an enum with a mode is signed");
int f(void) { return get(); }
// CHECK: BTF_KIND_TYPEDEF{{.*}} first
// CHECK-NOT: {{BTF_KIND_TYPEDEF.* (second|third|fourth)}}
