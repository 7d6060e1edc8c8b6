// An attribute that has no effect where it stands is reported: a relocation or a section would be lost.
// RUN: -std=gnu23 -fsyntax-only
#define RELOCATABLE __attribute__((preserve_access_index))
RELOCATABLE struct before { int a; };  // expected-warning {{place it after 'struct'}}
struct after { int a; } [[clang::preserve_access_index]];  // expected-error {{cannot be applied to types}} expected-warning {{is ignored here}}
struct RELOCATABLE before;  // expected-warning {{must precede the definition}}
struct [[gnu::packed]] RELOCATABLE mixed { char a; int b; };
struct RELOCATABLE mixed;
static_assert(sizeof(struct mixed) == 5);

int placed = 1;
extern int placed __attribute__((section("late")));  // expected-warning {{must precede the definition}}
int seen __attribute__((visibility("hidden")));
int seen __attribute__((visibility("default")));  // expected-error {{visibility does not match}}

int field(struct mixed* all, int* plain) {
  [[fallthrough]];  // expected-error {{inside a switch}}
  return __builtin_preserve_field_info(all[1], 0) +
         __builtin_preserve_field_info(plain[1], 0);  // expected-error {{must be a member}}
}

constexpr unsigned char inexact = 300;  // expected-error {{not exactly representable}} expected-warning {{changes value}}
constexpr volatile int changing = 1;  // expected-error {{cannot have type}}

// expected-error@+1 {{unterminated '#pragma clang attribute push'}}
#pragma clang attribute push(RELOCATABLE, apply_to = record(unless(is_union)))
