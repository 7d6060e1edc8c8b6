// The length of an array parameter is not evaluated, so it must have no effects.
// RUN: -fsyntax-only
int plain(int n, int array[n + 1]) { return n; }
int counts(int n, int array[n++]) { return n; }  // expected-error {{side effects in the length}}
