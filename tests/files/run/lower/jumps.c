// Code that nothing falls into is kept if a jump enters it, and cleanups run on every way out.
// test: call=into_dead_arm args=1 -> 7
// test: call=into_dead_arm args=0 -> 3
// test: call=into_dead_loop args=1 -> 231
// test: call=cleanups args=0 -> 546439
// test: call=cleanups args=1 -> 5419
// test: call=cleanups args=2 -> 541
// test: call=value_before_cleanup args=5 -> 6
// test: call=out_of_expression args=0 -> -1
// test: call=out_of_expression args=4 -> 104
#include "../run.h"

PROGRAM(into_dead_arm) {
  if (args[0]) goto inside;
  if (0) {
  inside:
    return 7;
  }
  return 3;
}

PROGRAM(into_dead_loop) {
  int i = 0, sum = args[0];
  goto inside;
  for (; i < 3; ++i) {
    sum += 100;
  inside:
    sum += 10;
  }
  return sum;
}

int trace;
static void note(int* digit) { trace = trace * 10 + *digit; }
#define NOTED __attribute__((cleanup(note)))

PROGRAM(cleanups) {
  trace = 0;
  for (int i NOTED = 1; i < 3; ++i) {
    int first NOTED = 4, second NOTED = 5;
    if (args[0] == 1) break;
    if (args[0] == 2) goto out;
    if (i == 1) continue;
    second = 6;
  }
  trace = trace * 10 + 9;
out:
  return trace;
}

static void clear(int* value) { *value = 0; }

PROGRAM(value_before_cleanup) {
  int outer __attribute__((cleanup(clear))) = ({
    int inner __attribute__((cleanup(clear))) = args[0];
    inner + 1;
  });
  return outer;
}

PROGRAM(out_of_expression) {
  return 100 + ({
           if (args[0] == 0) return -1;
           (int)args[0] ?: 9;
         });
}
