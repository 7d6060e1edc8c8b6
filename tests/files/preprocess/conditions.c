// RUN: -E -P
#if -1 < 0u || (1 ? -1 : 0u) < 0 || -1 >> 63 != -1 || 1 << 2 + 1 != 8
wrong
#elif 0 && 1 / 0 || (1 || 1 % 0) && (-9223372036854775807 - 1) / -1 && 'a' == 97 && '\xff' < 0
first
#elif 1 / 0
#else
wrong
#endif
// CHECK-NOT: wrong
// CHECK: first

#define is_on defined(is_on)
#if is_on && !defined missing && 0xffffffffffffffff > 0 && 0b101 == 5 && 010 == 8
second
#endif
// CHECK-NEXT: second

#ifdef missing
  don't lex "this /* as a comment
# bad directive
  /*
#else
  */
# if 1
# else
# endif
#elifndef missing
third
#elifdef is_on
wrong
#endif
// CHECK-NEXT: third
// CHECK-NOT: wrong
