// Warnings that come at the end of a file or a scope obey the pragmas at their own place.
// RUN: -fsyntax-only -Wall
#define QUIETLY(declaration) \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused\"") \
  declaration _Pragma("GCC diagnostic pop")

static void before(void) {}  // expected-warning {{unused function 'before'}}
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
static void within(void) {}
#pragma GCC diagnostic pop
QUIETLY(static void in_macro(void) {})
static void after(void) {}  // expected-warning {{unused function 'after'}}
