// RUN: -fsyntax-only -ferror-limit=0
void release(int *);

int check(int x, int *pointer) {
  break;     // expected-error {{not in loop or switch}}
  continue;  // expected-error {{not in loop}}
  case 1:;   // expected-error {{not in switch}}
  switch (pointer) {}  // expected-error {{integer type}}
  switch (x) {
    case 1 ... 5:
    case 3:  // expected-error {{duplicate case value '3'}}
    case x:  // expected-error {{not an integer constant}}
    default:
    default:;  // expected-error {{multiple default labels}}
  }
again:
again:           // expected-error {{redefinition of label 'again'}}
  goto nowhere;  // expected-error {{undeclared label 'nowhere'}}
  goto inside;   // expected-error {{cannot jump}}
  x = ({ inside: 1; });
  goto past;     // expected-error {{cannot jump}}
  int held __attribute__((cleanup(release)));
past:
  return;  // expected-error {{should return a value}}
}

void nothing(void) { return 1; }  // expected-error {{should not return a value}}
