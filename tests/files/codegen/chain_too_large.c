// Clang compiles this, so -Werror must not make it fail.
// RUN: -O2 -Wall -Werror -c
void fill(char*);

__attribute__((noinline)) void inner(void) {  // expected-note {{'inner' takes 304 bytes}}
  char line[300];                             // expected-note {{variable 'line' takes 300 bytes}}
  fill(line);
}

void outer(void) {  // expected-warning {{a chain of calls from 'outer' needs 560 bytes of stack}}
  char name[256];
  fill(name);
  inner();  // expected-note {{it calls 'inner' here}}
}
