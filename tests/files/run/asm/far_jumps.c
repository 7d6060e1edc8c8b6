// Branches and a loop reach across more code than 16 bits span, on every instruction set.
// levels: -O2
// test: args=0,1 -> 0
// test: args=1,1 -> 80000
// test: args=1,2 -> 160000
#include "../run.h"

#define ADD_10000(x) asm volatile(".rept 10000; %0 += 1; .endr" : "+r"(x))
#define ADD_40000(x) ADD_10000(x); ADD_10000(x); ADD_10000(x); ADD_10000(x)

PROGRAM(far) {
  u64 sum = 0;
  for (int round = 0; round < 2; ++round) {
    if (args[0] == 0) break;
    ADD_40000(sum);
    ADD_40000(sum);
    if (args[1] == 1) break;
  }
  return sum;
}
