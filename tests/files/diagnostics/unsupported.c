// RUN: -fsyntax-only
typedef int quad __attribute__((vector_size(16)));
_Thread_local int per_thread;                  // expected-error {{thread-local storage is not supported}}
_BitInt(7) odd;                                // expected-error {{'_BitInt' is not supported}}
__attribute__((constructor)) void early(void);  // expected-error {{'constructor' attribute is not supported}}

void check(quad *vector, _Complex float *number) {
  *vector += *vector;  // expected-error {{16-byte vector of int}}
  *number = 1;         // expected-error {{_Complex float}}
  int inner(void) { return 1; }  // expected-error {{nested functions are not supported}}
}

void* where_am_i(void) {
here:
  return &&here;  // expected-error {{only in a function with a computed goto}}
}
