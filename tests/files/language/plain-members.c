// The forms that a generated header is made of.
// RUN: -fsyntax-only -Wall
typedef int row[2];
enum colour { red = 1, green = 20, blue = 010, black = 4294967295, };
struct table {
  char first;
  long : 56;
  int (*none)(void);
  const char *(*two)(struct table *, enum colour);
  void (*decays)(row);
  int (*open)(int, ...);
  int : 0;
  char last;
};
#define HAS(member, type) _Generic(((struct table *)0)->member, type: 1, default: 0)
_Static_assert(HAS(none, int (*)(void)) && !HAS(none, int (*)(int)), "");
_Static_assert(HAS(two, const char *(*)(struct table *, enum colour)), "");
_Static_assert(HAS(decays, void (*)(int *)) && HAS(open, int (*)(int, ...)), "");
_Static_assert(__builtin_offsetof(struct table, last) == 40, "");
_Static_assert(green == 20 && blue == 8 && black > 0, "");

struct wrong {
  row (*array)(int);     // expected-error {{cannot return}}
  int (*voids)(void, int);  // expected-error {{'void' must be the only parameter}}
  char : 9;              // expected-error {{exceeds the width}}
};
enum twice { one = 1, one = 2, };  // expected-error {{redefinition}}
