// Variables of every kind are found at their own address, and keep their values between runs.
// targets: bpfel bpfeb
// test: args=0 -> 1234
// test: args=1 -> 11245
// test: args=2 -> 21356
#include "../run.h"

u32 zeroed;
char padding = 1;
u64 initialized = 4;
static volatile u16 private_counter = 30;
const volatile u32 setting = 1000;
static const u32 table[] = {200, 200, 300, 0};
u32 custom SEC(".data.custom") = 0;
u32 custom_zeros[2] SEC(".bss.custom");

PROGRAM(sum) {
  u32 result = zeroed + initialized + private_counter + setting + table[args[0] & 3];
  result += custom + custom_zeros[1];
  zeroed += padding;
  private_counter += 10;
  custom += 4000;
  custom_zeros[1] += 6000;
  return result;
}
