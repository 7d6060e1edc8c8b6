// A body is read when its macro is first used. Faults in it are still found at once.
// RUN: -E -P
#define LONE(x) #y     // expected-error {{'#' is not followed by a macro parameter}}
#define TWICE(x, x) x  // expected-error {{duplicate macro parameter name 'x'}}
#define EDGE a %:%:    // expected-error {{'##' cannot appear at end}}
#define OPTION(...) __VA_OPT__ x  // expected-error {{__VA_OPT__ must be followed}}
#define SAME 1
#define SAME /* but for this */ 1
#define OTHER 1
#define OTHER 2  // expected-warning {{'OTHER' macro redefined}}
