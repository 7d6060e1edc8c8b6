// RUN: -E -P -std=gnu23
#define SPLIT\
(x) [x]
#define LINES(a) a /* goes
on */ + "/*" \
  + '"'
#define DIGITS 1'000 /* goes
on */ + 2
#define KEPT 1
#pragma push_macro("KEPT")
#undef KEPT
#define KEPT 2
SPLIT(1) LINES(b) DIGITS KEPT
#pragma pop_macro("KEPT")
KEPT
// CHECK: [1] b + "/*" + '"' 1'000 + 2 2
// CHECK: 1
