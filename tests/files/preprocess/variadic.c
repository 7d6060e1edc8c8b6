// RUN: -E -P
#define call(f, ...) f(0, ## __VA_ARGS__)
#define named(args...) g(0, ##args)
call(f) call(f,) call(f, 1, 2) named() named(3)
// CHECK: f(0) f(0,) f(0, 1, 2) g(0) g(0,3)

#define nothing
#define optional(a, ...) [a __VA_OPT__(, __VA_ARGS__)]
optional(1) optional(1, nothing) optional(1, 2, 3)
// CHECK-NEXT: [1 ] [1 ] [1 , 2, 3]
#define glued(a, ...) a ## __VA_OPT__(x y) ## z #__VA_OPT__(a ## a)
glued(p) glued(p, 1)
// CHECK-NEXT: pz "" px yz "pp"

#define third(a, b, c, ...) c
#define count(...) third(_, ##__VA_ARGS__, 1, 0)
count() count(x)
// CHECK-NEXT: 0 1
