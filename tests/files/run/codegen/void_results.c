// A function that returns nothing leaves no stack pointer in r0.
// test: args=5 -> 12
#include "../run.h"

static NOINLINE void set(volatile u64* target, u64 value) {
  register volatile u64* pointer asm("r0") = target;
  asm("" : "+r"(pointer));
  *pointer = value;
}

PROGRAM(main) {
  volatile u64 first, second;
  set(&first, args[0]);
  set(&second, 7);
  return first + second;
}
