// The loader invalidates the address of a map that it does not create, so no branch is passed.
// RUN: -O2 -g0 -S
static void* (*const lookup)(void*, const void*) = (void*)1;
struct {
  int (*type)[2];
} table __attribute__((section(".maps")));
const volatile int has_table;

long find(const int* key) {
  long found = 0;
  if (has_table) found += !lookup(&table, key);
  if (has_table) found += !lookup(&table, key + 1);
  if (has_table) found += !lookup(&table, key + 2);
  if (has_table) found += !lookup(&table, key + 3);
  return found;
}
// CHECK: find:
// CHECK-NOT: = table ll
// CHECK: if
// CHECK-COUNT-4: = table ll
