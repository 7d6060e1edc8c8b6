// Every kind of asm operand, with values that must survive the clobbers.
// test: args=5,7 -> 137
// test: args=50,7 -> 1
#include "../run.h"

PROGRAM(operands) {
  u64 a = args[0], b = args[1], sum, stored = 3;
  asm goto("if %0 > 10 goto %l[large]" : : "r"(a) : : large);
  asm("%0 = %1; %0 += %2; %0 += %3" : "=&r"(sum) : "r"(a), "r"(b), "i"(100));
  asm volatile("r1 = *(u64 *)%0; r1 += 10; *(u64 *)%0 = r1" : "+m"(stored) : : "r1");
  asm volatile("call 7; r6 = 0" : : : "r0", "r1", "r2", "r3", "r4", "r5", "r6");
  return sum + stored + a + b;
large:
  return 1;
}
