// Merged and unmerged calls, shared tails, and calls that are merged before they are inlined.
// test: call=merged args=1 -> 10
// test: call=merged args=0 -> 30
// test: call=not_merged args=1 -> 60
// test: call=not_merged args=0 -> 80
// test: call=inlined_once args=1,4,9 -> 84
// test: call=inlined_once args=0,4,9 -> 93
// test: call=shared_region args=1,5,0 -> 93
// test: call=shared_region args=0,0,5 -> 98
// test: call=shared_region args=1,2,0 -> 100
#include "../run.h"

int total;
static NOINLINE int put(int n) { return total += n; }

PROGRAM(merged) {
  if (args[0]) put(10); else put(20);
  return total;
}

PROGRAM(not_merged) {
  [[clang::nomerge]] if (args[0]) put(30); else put(20);
  return total;
}

static inline __attribute__((always_inline)) int add(u64 n) { return total += n; }
PROGRAM(inlined_once) { return args[0] ? add(args[1]) : add(args[2]); }

PROGRAM(shared_region) {
  if (args[0]) {
    if (args[1] > 4) return total;
    put(args[1]);
  } else {
    if (args[2] > 5) return total;
    put(args[2]);
  }
  return total;
}
