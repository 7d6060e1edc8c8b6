// RUN: -E -P
#define value 1
#pragma push_macro("value")
#undef value
#define value 2
_Pragma("push_macro(\"other\")")
#define other 3
value other
#pragma pop_macro("value")
#pragma pop_macro("other")
value other
// CHECK: 2 3
// CHECK-NEXT: 1 other
