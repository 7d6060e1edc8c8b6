// RUN: -O2 --emit=ir
static void* (*const lookup)(void*, const void*) = (void*)1;
static long (*const read_kernel)(void*, unsigned, const void*) = (void*)113;
extern int map;

long total(void) {
  long sum = 0;
  for (unsigned key = 0; key < 100; key++) {
    const long* value = lookup(&map, &key);
    if (value) sum += *value;
  }
  return sum;
}
// CHECK-LABEL: function @total
// CHECK-NOT: load.i32

// This helper writes the counter.
long skipping(const void* source) {
  long rounds = 0;
  for (unsigned key = 0; key < 100; key++, rounds++) read_kernel(&key, 4, source);
  return rounds;
}
// CHECK-LABEL: function @skipping
// CHECK: call
// CHECK: load.i32
