// RUN: -E -P -fmacro-prefix-map=preprocess=/mapped
__FILE__ __FILE_NAME__ __LINE__ __INCLUDE_LEVEL__
// CHECK: "/mapped/builtin_macros.c" "builtin_macros.c" 2 0
#define swapped(a, b) b a b
swapped(__COUNTER__, __COUNTER__)
// CHECK-NEXT: 0 1 0
#define here(x) x __LINE__
here(__LINE__
)
// CHECK-NEXT: 8 9
__has_include(<stddef.h>) __has_include("missing.h") __has_warning("-Wall") __has_warning("-Wnone")
// CHECK-NEXT: 1 0 1 0
#line 100 "re\\named.c"
__FILE__ __LINE__
// CHECK-NEXT: "re\\named.c" 100
