// RUN[ms]: -fsyntax-only -fms-extensions -Wno-microsoft-anon-tag -DSIZE=8
// RUN[plain]: -fsyntax-only -DSIZE=4
struct inner { int a; };
struct outer {
  struct inner;  // expected-warning[plain] {{does not declare anything}}
  int b;
};
_Static_assert(sizeof(struct outer) == SIZE, "");
