// RUN: -E -Werror
#pragma GCC diagnostic push
#pragma clang diagnostic warning "-Wundef"
#if first   // expected-warning {{'first' is not defined}}
#endif
#pragma GCC diagnostic error "-Wundef"
#if second  // expected-error {{'second' is not defined}}
#endif
#pragma GCC diagnostic pop
#if third
#endif
#define SAME ( 1 )
#define SAME (  1 /* spaced alike */ )
_Pragma("GCC diagnostic ignored \"-Wmacro-redefined\"")
#define SAME 2
