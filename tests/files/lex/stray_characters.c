// RUN: -fsyntax-only
#define UNUSED don't @
int a; @  // expected-error {{unexpected character '@'}}
// expected-error@+1 {{missing terminating " character}}
"open
int b；;  // expected-error {{unexpected character <U+FF1B>}}
