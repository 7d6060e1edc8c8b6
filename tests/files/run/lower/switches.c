// A switch finds its case by linear or binary search, with ranges, and falls through.
// test: call=sparse args=-2147483648 -> 1
// test: call=sparse args=-5 -> 2
// test: call=sparse args=-4 -> 1100
// test: call=sparse args=2 -> 1110
// test: call=sparse args=4 -> 1100
// test: call=sparse args=10 -> 1000
// test: call=sparse args=19 -> 1000
// test: call=sparse args=20 -> 3
// test: call=sparse args=1000 -> 4
// test: call=sparse args=2147483647 -> 5
// test: call=wide args=0x100000001 -> 2
// test: call=wide args=1 -> 1
// test: call=wide args=-1 -> 3
// test: call=into_loop args=7 -> 322
// test: call=into_loop args=9 -> 333
// test: call=constant args=3 -> 1103
#include "../run.h"

PROGRAM(sparse) {
  int result = 0;
  switch ((int)args[0]) {
    case -2147483647 - 1: return 1;
    case -9 ... -5: return 2;
    case 1:
    case 2:
    case 3: result += 10;
    default: result += 100;
    case 10 ... 19: result += 1000; break;
    case 20: return 3;
    case 1000: return 4;
    case 2147483647: return 5;
  }
  return result;
}

PROGRAM(wide) {
  switch (args[0]) {
    case 1: return 1;
    case 0x100000001: return 2;
    case -3ull ... -1ull: return 3;
  }
  return 0;
}

PROGRAM(into_loop) {
  int count = args[0] & 15, steps = 0;
  int rounds = (count + 2) / 3;
  if (rounds < 1 || rounds > 5) return -1;
  switch (count % 3) {
    case 0:
      do {
        steps += 1;
        case 2: steps += 10;
        case 1: steps += 100;
      } while (--rounds > 0);
  }
  return steps;
}

PROGRAM(constant) {
  int result = args[0];
  switch (2) {
    case 1: result += 10;
    case 2: result += 100;
    case 3: result += 1000; break;
    case 4: result = 0;
  }
  return result;
}
