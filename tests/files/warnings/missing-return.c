// RUN: -fsyntax-only -Wall
enum side { left, right };

int never(void) {}  // expected-warning {{does not return a value}}
int sometimes(int x) {
  if (x) return 1;
}  // expected-warning {{in all control paths}}
_Noreturn void comes_back(void) {}  // expected-warning {{should not return}}

int endless(void) { while (1) {} }
int trapped(void) { __builtin_trap(); }
int covered(enum side side) {
  switch (side) {
    case left: return 1;
    case right: return 2;
  }
}
void uncovered(enum side side) {
  switch (side) {  // expected-warning {{'right' not handled}}
    case left: break;
  }
}
