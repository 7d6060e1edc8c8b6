// RUN: -E
#define                  // expected-error {{macro name missing}}
#define 1                // expected-error {{macro name must be an identifier}}
#define defined          // expected-error {{cannot be used as a macro name}}
#define twice(a, a)      // expected-error {{duplicate macro parameter name 'a'}}
#define open(a           // expected-error {{missing ')'}}
#define text(a) #b       // expected-error {{'#' is not followed by a macro parameter}}
#define edge a ##        // expected-error {{'##' cannot appear at end}}
#define opt(...) __VA_OPT__  // expected-error {{parenthesized list}}
#nonsense                // expected-error {{invalid preprocessing directive}}
#include nothing         // expected-error {{expected "FILENAME" or <FILENAME>}}
#line many               // expected-error {{requires a positive integer}}
#else                    // expected-error {{#else without #if}}
#if 1 +                  // expected-error {{expected value in expression}}
#elif 1 / 0              // expected-error {{division by zero}}
#elif 1.5                // expected-error {{floating point literal}}
#elif (1                 // expected-error {{expected ')'}}
#elif unknown(1)         // expected-error {{function-like macro 'unknown' is not defined}}
#else
#else                    // expected-error {{#else after #else}}
#endif
#error it's over         // expected-error {{it's over}}
#pragma GCC error "stop" // expected-error {{stop}}
#pragma GCC poison banned
banned                   // expected-error {{poisoned identifier}}
#define two(a, b) a ## b // expected-note {{macro 'two' defined here}}
two(1)                   // expected-error {{too few arguments}}
two(1, 2, 3)             // expected-error {{too many arguments}}
two(/, /)                // expected-error {{pasting formed '//'}}
#if 1                    // expected-error {{unterminated conditional directive}}
two(1,                   // expected-error {{unterminated function-like macro invocation}}
