// RUN: -fsyntax-only -ferror-limit=0
struct event { int length; unsigned flag : 1; const int id; };
struct opaque;
int takes(int *, int);
typedef unsigned u32;

void check(struct event *event, struct event copy, struct opaque *opaque, const int fixed, u32 *words) {
  int counter = 0, array[2], *pointer;
  countr++;           // expected-error {{use of undeclared identifier 'countr'; did you mean 'counter'?}}
  event->lenght = 1;  // expected-error {{no member named 'lenght' in 'struct event'; did you mean 'length'?}}
  event.length = 1;   // expected-error {{did you mean to use '->'?}}
  copy->length = 1;   // expected-error {{did you mean to use '.'?}}
  opaque->x = 1;      // expected-error {{incomplete type 'struct opaque'}}
  opaque++;           // expected-error {{arithmetic on a pointer to incomplete type}}
  fixed = 1;          // expected-error {{cannot assign to variable 'fixed'}}
  *event = copy;      // expected-error {{has a const member}}
  array = pointer;    // expected-error {{array type 'int[2]' is not assignable}}
  counter + 1 = 2;    // expected-error {{not assignable}}
  pointer = &1;       // expected-error {{address of an rvalue}}
  words = &copy.flag;  // expected-error {{address of bit-field}}
  counter = *counter;  // expected-error {{indirection requires pointer operand}}
  counter = counter[1];  // expected-error {{not an array or a pointer}}
  counter = copy + 1;    // expected-error {{invalid operands}}
  counter = pointer * 2;  // expected-error {{invalid operands}}
  counter = 1.5 % 2;      // expected-error {{invalid operands}}
  counter = copy;         // expected-error {{incompatible types}}
  counter = (int)copy;    // expected-error {{cannot cast}}
  counter = sizeof(struct opaque);  // expected-error {{incomplete type}}
  counter = words - pointer;        // expected-error {{not pointers to compatible types}}
  counter = counter ? copy : 1;     // expected-error {{incompatible operand types}}
  counter = _Generic(1L, int: 1);   // expected-error {{not compatible with any generic association}}
  if (copy) {}           // expected-error {{a scalar is needed}}
  counter();             // expected-error {{not a function}}
  takes(pointer);        // expected-error {{too few arguments to function call, expected 2, have 1}}
  takes(pointer, 1, 2);  // expected-error {{too many arguments}}
  takes(counter, 1);     // expected-error {{integer to pointer conversion}}
  takes(&opaque, 1);     // expected-error {{incompatible pointer types}}
  counter = words;       // expected-error {{from 'u32 *' (aka 'unsigned int *')}}
  undeclared(1);         // expected-error {{call to undeclared function 'undeclared'}}
  int __attribute__((address_space(1))) *arena = pointer;  // expected-error {{changes the address space}}
}
