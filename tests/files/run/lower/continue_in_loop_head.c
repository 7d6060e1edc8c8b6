// A `continue` in a statement expression in a loop's step or test runs that part again.
// only: interpreter
// test: call=in_step args=3 -> 13
// test: call=in_test args=3 -> 13
#include "../run.h"

PROGRAM(in_step) {
  int steps = 0, bodies = 0;
  for (; steps == 0; ({ if (++steps < args[0]) continue; })) ++bodies;
  return 10 * bodies + steps;
}

PROGRAM(in_test) {
  int tests = 0, bodies = 0;
  do ++bodies;
  while (({ if (++tests < args[0]) continue; 0; }));
  return 10 * bodies + tests;
}
