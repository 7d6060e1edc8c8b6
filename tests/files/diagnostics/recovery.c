// Each mistake gets one message, and the next is still found.
// RUN: -fsyntax-only
struct pair {
  int first  // expected-error {{expected ';'}}
  int second;
};

int sum(struct pair *pair) {
  int total = pair->first  // expected-error {{expected ';'}}
  total += ;               // expected-error {{expected expression}}
  if (total > ) {          // expected-error {{expected expression}}
    total = 0;
  }
  for (int i = ; i < 2; i++) total++;  // expected-error {{expected expression}}
  int list[] = {1, , 2};   // expected-error {{expected expression}}
  total = (1 + 2;          // expected-error {{expected ')'}}
  return total + pair->second + missing;  // expected-error {{undeclared identifier 'missing'}}
}
}  // expected-error {{extraneous closing brace}}

int unfinished(void) {
  if (1) {  // expected-error {{expected '}'}}
