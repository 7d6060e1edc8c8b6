// A call that cannot be made is an error only if it is neither inlined, folded nor dead.
// RUN: -O2 -c
struct large { long words[4]; };
long elsewhere(struct large);
long here(struct large large) { return large.words[3]; }
int strcmp(const char*, const char*);

long fine(struct large* p, char* text) {
  if (sizeof *p < 8) return elsewhere(*p);
  return here(*p) + __builtin_strlen("four") + strcmp(text, text + 1);
}

long too_large(struct large* p) {
  return elsewhere(*p);  // expected-error {{of more than 16 bytes, by value}}
}
