// What a call may write is read again after it.
#include "cases.h"

static long accumulate(u32 index, u32* sum) {
  *sum += index;
  return 0;
}
CASE(callback_writes_its_context) {
  u32 sum = 5;
  bpf_loop(skb->mark & 15, accumulate, &sum, 0);
  return sum;
}

struct nested { u32* target; };
static long accumulate_through(u32 index, struct nested* context) {
  *context->target += 2;
  return 0;
}
CASE(callback_writes_through_a_pointer) {
  u32 sum = 1;
  struct nested context = {&sum};
  bpf_loop(skb->mark & 15, accumulate_through, &context, 0);
  return sum;
}

// The helper's number says what it writes, not the prototype.
static long (*const read_with_const)(const void*, u32, const void*) = (void*)BPF_FUNC_probe_read_kernel;
CASE(prototype_says_const) {
  u32 value = 1;
  read_with_const(&value, 4, squares + (skb->mark & 7));
  return value;
}

CASE(update_changes_a_found_value) {
  static struct entry fresh = {.count = 9};
  u32 key = 1;
  struct entry* entry = find(1);
  if (!entry) return -1;
  entry->count = 4;
  bpf_map_update_elem(&entries, &key, &fresh, BPF_ANY);
  return entry->count;
}

CASE(two_lookups_of_one_value) {
  struct entry *first = find(skb->mark & 1), *second = find(skb->priority & 1);
  if (!first || !second) return -1;
  first->count = 1;
  second->count = 2;
  return first->count;
}

CASE(partial_output) {
  u8 bytes[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  bpf_probe_read_kernel_str(bytes, sizeof bytes, "ab");
  return bytes[skb->mark & 7];
}

static NOINLINE void keep(u32** place, u32* pointer) { *place = pointer; }
CASE(pointer_kept_by_a_function) {
  u32* counter;
  keep(&counter, squares);
  squares[0] = 3;
  *counter += skb->mark;
  const int result = squares[0];
  squares[0] = 0;
  return result;
}

// test: call=callback_writes_its_context mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 26
// test: call=callback_writes_its_context mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 50
// test: call=callback_writes_through_a_pointer mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 15
// test: call=callback_writes_through_a_pointer mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 21
// test: call=prototype_says_const mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=prototype_says_const mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 4
// test: call=update_changes_a_found_value mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 9
// test: call=update_changes_a_found_value mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 9
// test: call=two_lookups_of_one_value mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 1
// test: call=two_lookups_of_one_value mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 1
// test: call=partial_output mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 8
// test: call=partial_output mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=pointer_kept_by_a_function mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 10
// test: call=pointer_kept_by_a_function mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 45
