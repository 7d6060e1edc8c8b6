// RUN: -fsyntax-only
#pragma clang section data = "x"  // expected-error {{'#pragma clang section' is not supported}}
#pragma message("one " "two")     // expected-warning {{one two}}
#pragma GCC diagnostic pop        // expected-warning {{no matching push}}
#pragma once                      // expected-warning {{#pragma once in main file}}
_Pragma(1)                        // expected-error {{_Pragma takes a parenthesized string literal}}
#define DROP(argument)
DROP(_Pragma("GCC error \"never reached\""))
int a;
