// Variables come in clang's order, which decides their offsets: each where it is defined or first
// needed, tentative definitions last, and what only static functions need after that.
// RUN: --emit=lowered-ir
static int needed_late = 1;
int tentative;
int first = 2;
extern int defined_later;

static int helper(void) { return needed_late++; }

int program(void) {
  static int own = 3;
  { static int own = 4; own++; }
  return helper() + defined_later + own++;
}
int second = 5;
int defined_later = 6;
int inner;
int* outer = &inner;
// CHECK: variable @first
// CHECK: variable @program.own "int"
// CHECK: variable @program.own.1 "int"
// CHECK: variable @defined_later
// CHECK: variable @second
// CHECK: variable @inner
// CHECK: variable @outer
// CHECK: variable @tentative
// CHECK: variable @needed_late
