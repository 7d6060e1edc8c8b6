// RUN: -fsyntax-only -ferror-limit=0
struct once { int a; };
struct once { int a; };  // expected-error {{redefinition of 'once'}}
union once *wrong;       // expected-error {{tag type that does not match}}
once forgot_keyword;     // expected-error {{must use a tag keyword}}

struct members {
  int same;
  union { int same; };   // expected-error {{duplicate member 'same'}}
  struct members inner;  // expected-error {{field has incomplete type}}
  int method(void);      // expected-error {{declared as a function}}
  int wide : 33;         // expected-error {{exceeds the width of its type}}
  int empty : 0;         // expected-error {{has zero width}}
  int below : -1;        // expected-error {{negative width}}
  int *pointer : 3;      // expected-error {{non-integral type}}
};
struct early { int rest[]; int last; };  // expected-error {{not at the end}}

enum { red, red };                    // expected-error {{redefinition of 'red'}}
enum none {};                         // expected-error {{empty enum}}
enum narrow : char { large = 1000 };  // expected-error {{not representable}}
int runtime;
enum { unknown = runtime };           // expected-error {{not an integer constant expression}}
