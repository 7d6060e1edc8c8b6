// Atomic operations give the old or the new value, at every memory order.
// cpus: v3 v4
// test: call=updates args=6 -> 1254
// test: call=swaps args=6 -> 168
// test: call=swaps args=7 -> 66
// test: call=ordered args=9 -> 10
// test: call=qualified args=4 -> 433
#include "../run.h"

u32 word;
u64 long_word;

PROGRAM(updates) {
  word = 12;
  const u32 old = __atomic_fetch_sub(&word, args[0], __ATOMIC_RELAXED);
  const u32 new = __sync_xor_and_fetch(&word, 3);
  return old * 100 + new * 10 + __atomic_and_fetch(&word, 4, __ATOMIC_SEQ_CST);
}

PROGRAM(swaps) {
  long_word = 6;
  u64 expected = args[0];
  const int swapped =
      __atomic_compare_exchange_n(&long_word, &expected, 8, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return swapped * 100 + expected * 10 + __sync_val_compare_and_swap(&long_word, 8, 1);
}

PROGRAM(ordered) {
  __atomic_store_n(&word, args[0], __ATOMIC_RELEASE);
  __sync_synchronize();
  __atomic_store_n(&long_word, __atomic_load_n(&word, __ATOMIC_ACQUIRE) + 1, __ATOMIC_SEQ_CST);
  return __atomic_load_n(&long_word, __ATOMIC_RELAXED);
}

_Atomic int counter;

PROGRAM(qualified) {
  counter = args[0];
  const int before = counter++;
  return before * 100 + (counter -= 2) * 10 + counter;
}
