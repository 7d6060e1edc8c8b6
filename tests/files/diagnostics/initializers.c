// RUN: -fsyntax-only -ferror-limit=0
struct point { int x, y; };
int runtime, compute(void);

int copied = runtime;                // expected-error {{not a compile-time constant}}
int called = compute();              // expected-error {{not a compile-time constant}}
short cut = (short)(long)&runtime;   // expected-error {{not a compile-time constant}}
struct point unknown = {.z = 1};     // expected-error {{no member named 'z'}}
struct point indexed = {[0] = 1};    // expected-error {{cannot initialize non-array type}}
int membered[2] = {.x = 1};          // expected-error {{cannot initialize a non-struct}}
int beyond[2] = {[2] = 1};           // expected-error {{exceeds array bounds}}
int unbraced[2] = 1;                 // expected-error {{must be an initializer list}}
int excess[1] = {1, 2};              // expected-warning {{excess elements}}
char text[2] = "abc";                // expected-warning {{too long}}

void locals(void) {
  int local;
  static int *escapes = &local;  // expected-error {{not a compile-time constant}}
  struct { int n, rest[]; } flexible = {1, {2}};  // expected-error {{flexible array}}
}
