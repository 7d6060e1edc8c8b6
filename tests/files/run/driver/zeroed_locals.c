// flags: -ftrivial-auto-var-init=zero
// test: args=3 -> 0
#include "../run.h"

PROGRAM(sum_of_fresh_locals) {
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
    volatile int numbers[4];
    int scalar;
    sum += numbers[args[0] & 3] + scalar;
    numbers[3] = scalar = 7;
  }
  return sum;
}
