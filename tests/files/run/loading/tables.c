// Loaders do not relocate pointers in data, so a constant table of them becomes a choice.
#include "cases.h"

static const char* const names[] = {"zero", "one", "two", "three"};
CASE(strings) { return names[skb->mark & 3][1]; }

CASE(checked_index) { return skb->mark < 4 ? names[skb->mark][2] : -1; }

static const char* never_written[] = {"north", "east", "south"};
CASE(not_declared_const) { return skb->mark < 3 ? never_written[skb->mark][0] : -1; }

CASE(local_table) {
  const char* local[] = {"red", "green", "blue", 0};
  const char* name = local[skb->mark & 3];
  return name ? name[2] : -1;
}

static const struct service { u16 port; const char* name; } services[] = {{3, "ssh"}, {7, "echo"}, {9, "discard"}};
CASE(searched_records) {
  for (int i = 0; i < 3; i++) {
    if (services[i].port == skb->mark) return services[i].name[1];
  }
  return -1;
}

CASE(indexed_records) {
  const u32 index = skb->priority;
  if (index >= 3) return -1;
  const struct service* service = &services[index];
  return service->port * 256 + service->name[2];
}

static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
static NOINLINE int multiply(int a, int b) { return a * b; }
static int (*const operations[])(int, int) = {add, subtract, multiply, add};
CASE(functions) { return operations[skb->priority & 3](skb->mark, 5); }

CASE(chosen_function) {
  int (*operation)(int, int) = skb->mark & 1 ? add : multiply;
  bpf_ktime_get_ns();
  if (skb->priority > 100) return -1;
  return operation(skb->mark, 4);
}

static const struct operations { int (*first)(int, int), (*second)(int, int); } pair = {add, multiply};
static int apply(const struct operations* use, int value) { return use->second(use->first(value, 1), 3); }
CASE(record_of_functions) { return apply(&pair, skb->mark); }

ENTRIES(others);
static void* const maps[] = {&entries, &others};
CASE(maps_by_index) {
  u32 key = 2;
  struct entry* entry = bpf_map_lookup_elem(maps[skb->mark & 1], &key);
  return entry ? ++entry->count : -1;
}

static u32 hits, misses;
static u32* const counters[] = {&hits, &misses};
CASE(variables) { return ++*counters[skb->mark > 4]; }

static const char* const grid[2][2] = {{"aa", "ab"}, {"ba", "bb"}};
CASE(two_dimensions) {
  const char* cell = grid[skb->mark & 1][skb->priority & 1];
  return cell[0] * 256 + cell[1];
}

CASE(walked_to_its_end) {
  static const char* const list[] = {"a", "bc", "def", 0};
  u32 sum = 0;
  for (const char* const* name = list; *name; name++) sum = sum * 3 + (*name)[0] + skb->mark;
  return sum;
}

static const char* greeting = "hello";
CASE(single_pointer) { return greeting[skb->mark & 3]; }

// test: call=strings mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=strings mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 119
// test: call=checked_index mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -1
// test: call=checked_index mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=not_declared_const mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -1
// test: call=not_declared_const mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=local_table mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -1
// test: call=local_table mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 117
// test: call=searched_records mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 99
// test: call=searched_records mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=indexed_records mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 2419
// test: call=indexed_records mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 1896
// test: call=functions mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 35
// test: call=functions mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 37
// test: call=chosen_function mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 11
// test: call=chosen_function mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 168
// test: call=record_of_functions mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 24
// test: call=record_of_functions mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 129
// test: call=maps_by_index mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 1
// test: call=maps_by_index mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 1
// test: call=variables mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 1
// test: call=variables mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 2
// test: call=two_dimensions mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 25185
// test: call=two_dimensions mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 24930
// test: call=walked_to_its_end mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 1358
// test: call=walked_to_its_end mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 1813
// test: call=single_pointer mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 108
// test: call=single_pointer mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 108
