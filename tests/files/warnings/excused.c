// RUN: -fsyntax-only -Wall -Wextra -fno-crash-diagnostics
// Each of these would be reported, but for something near it.
typedef int old_id __attribute__((deprecated));
old_id old_lookup(old_id) __attribute__((deprecated));
old_id current;  // expected-warning {{'old_id' is deprecated}}

struct with_constants {
  enum { SLOTS = 4 };
  int slots[SLOTS];
};

struct __attribute__((lockable)) lock { int word; };
void take(struct lock* lock) __attribute__((exclusive_lock_function(lock)));

enum verdict { PASS, DROP, VERDICT_COUNT __attribute__((unused)) };

int covered(enum verdict verdict) {
  __builtin_assume(verdict != VERDICT_COUNT);
  switch (verdict) {
    case PASS: return 1;
    case DROP: return 0;
  }
}

int set_by_assembly(void) {
  int slot;
  asm volatile("*(u32 *)%0 = r1" ::"m"(slot));
  return slot;
}

int dead_ends(int x) {
  if (x > 2) {
    __builtin_trap();
    return x / 0;
  }
  if (x > 1) {
    for (;;) continue;
    return x / 0;
  }
  if (x) return 1; else return 2;
  return x << 40;
}

int live_again(int x) {
  while (1) {
    if (x) break;
  }
  return x / 0;  // expected-warning {{division by zero}}
}
