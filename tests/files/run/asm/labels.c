// Asm text jumps to its own labels and to C's, and names variables and functions by itself.
// test: call=count_down args=4 -> 10
// test: call=choose args=0 -> 1
// test: call=choose args=9 -> 2
// test: call=by_name -> 42
#include "../run.h"

u64 named_only_in_text = 21;

__attribute__((used)) static NOINLINE u64 double_it(u64 x) { return 2 * x; }

PROGRAM(count_down) {
  u64 sum = 0, left = args[0] & 7;
  asm volatile("1: if %1 == 0 goto done%=; %0 += %1; %1 -= 1; goto 1b; done%=:"
               : "+r"(sum), "+r"(left));
  return sum;
}

PROGRAM(choose) {
  asm goto("if %0 > 5 goto %l[large]" : : "r"(args[0]) : : large);
  return 1;
large:
  return 2;
}

SEC("raw_tp") __attribute__((naked)) int by_name(void) {
  asm volatile("r1 = named_only_in_text ll; r1 = *(u64 *)(r1 + 0); call double_it; exit");
}
