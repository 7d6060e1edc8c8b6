// RUN: -fsyntax-only -Wall
// The short way through simple members and parameters misses nothing that the long way finds.
typedef int old __attribute__((deprecated));
typedef void nothing(void);
typedef int row[4];
struct later;
union both { int a; };
struct all {
  int first;
  old aged;              // expected-warning {{deprecated}}
  struct later early;    // expected-error {{incomplete type}}
  struct later many[2];  // expected-error {{incomplete}}
  struct both *wrong;    // expected-error {{does not match}}
  nothing call;          // expected-error {{declared as a function}}
  long char odd;         // expected-error {{invalid combination}}
  char wide : 9;         // expected-error {{exceeds the width}}
  const int first;       // expected-error {{duplicate member}}
};
struct fine { unsigned long a; int const *b, c; char d[010]; int e : 1 + 1; int (*f)(row, nothing, ...); };
_Static_assert(sizeof(struct fine) == 40, "");
_Static_assert(__builtin_types_compatible_p(int(int, row, char), int(int, int *, char)), "");
int extra(int, void);  // expected-error {{'void' must be the only parameter}}
