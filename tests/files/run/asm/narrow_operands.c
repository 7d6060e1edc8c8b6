// A cast to a short operand leaves the upper bits in the register, as the kernel's macros expect.
// test: call=wide args=0x10005 -> 0
// test: call=wide args=5 -> 1
// test: call=negative args=-70000 -> 1
// test: call=negative args=0x18000 -> 0
#include "../run.h"

#define COMPARE(x, op, y)                                                \
  ({                                                                     \
    __label__ holds;                                                     \
    int result = 1;                                                      \
    asm goto("if %0 " op " %1 goto %l2" ::"r"((short)x), "i"(y)::holds); \
    result = 0;                                                          \
  holds:                                                                 \
    result;                                                              \
  })

PROGRAM(wide) { return COMPARE(args[0], "==", 5); }

PROGRAM(negative) {
  const int number = args[0];
  return COMPARE(number, "s>", 0) ^ 1;
}
