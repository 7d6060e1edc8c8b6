// RUN: -E -P
#define text(...) #__VA_ARGS__
#define expanded(...) text(__VA_ARGS__)
#define nothing
#define pair(a, b) [a b]
text(  a   +/* comment */b  ,c
 d )
// CHECK: "a + b ,c d"
text("q\n" '\'' '"' \n)
// CHECK-NEXT: "\"q\\n\" '\\'' '\"' \n"
text()
// CHECK-NEXT: ""
text(nothing) expanded(a nothing-b) expanded(pair(,)) expanded(pair(1,))
// CHECK-NEXT: "nothing" "a -b" "[ ]" "[1 ]"
text(<: %> %:%:)
// CHECK-NEXT: "<: %> %:%:"
