// RUN: -O2 -c
void fill(char*, char*);

void f(void) {      // expected-error {{'f' needs 600 bytes of stack, but the limit is 512}}
  char small[200];  // expected-note {{variable 'small' takes 200 bytes}}
  char large[400];  // expected-note {{variable 'large' takes 400 bytes}}
  fill(small, large);
}
