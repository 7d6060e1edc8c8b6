// RUN: -E -P
#define join(a, b) a ## b
#define join3(a, b, c) a ## b ## c
#define one 1
#define one2 found
join(one, 2) join(, one) join(one, ) [join(, )]
// CHECK: found 1 1 []
join(<, <=) join(-, >) join(1e, +) join(L, "wide") join(a b, c d)
// CHECK-NEXT: <<= -> 1e+ L"wide" a bc d
join3(1, , 3) join3(, , 3) [join3(, , )]
// CHECK-NEXT: 13 3 []
#define hashes # ## #
#define text(x) #x
#define expanded(x) text(x)
expanded(a hashes b)
// CHECK-NEXT: "a ## b"
