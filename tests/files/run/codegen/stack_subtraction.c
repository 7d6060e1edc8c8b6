// The verifier refuses a subtraction from a stack pointer.
// test: args=0 -> 4
// test: args=3 -> 1
#include "../run.h"

PROGRAM(from_the_end) {
  volatile u8 bytes[4] = {1, 2, 3, 4};
  const volatile u8* last = &bytes[3];
  return *(last - (args[0] & 3));
}
