// RUN: -std=gnu23 -fsyntax-only -Wall
#include <stddef.h>

static_assert(_Generic(nullptr, nullptr_t: 1, void*: 0));
static_assert(_Generic(1 ? nullptr : (int*)8, int*: 1));
static_assert(sizeof(nullptr_t) == 8 && !nullptr && nullptr == 0);

nullptr_t none = 0;
int __attribute__((address_space(1)))* in_arena = nullptr;

bool allowed(int* pointer, int (**function)(void)) {
  *function = none;
  bool is_set = none;
  return is_set || pointer == none;
}

void refused(int* pointer, int number) {
  none = pointer;            // expected-error {{assigning to 'nullptr_t'}}
  number = nullptr;          // expected-error {{from 'nullptr_t'}}
  (void)(long)nullptr;       // expected-error {{cannot cast}}
  (void)(nullptr_t)pointer;  // expected-error {{cannot cast}}
  (void)(pointer < none);    // expected-error {{invalid operands}}
  (void)(none == number);    // expected-error {{invalid operands}}
  (void)(none + 1);          // expected-error {{arithmetic on a value of type 'nullptr_t'}}
  (void)*none;               // expected-error {{indirection requires pointer}}
}

constexpr nullptr_t* address = &none;  // expected-error {{constexpr pointer must be null}}
constexpr int whole = 1.0;             // expected-error {{of floating type}}
