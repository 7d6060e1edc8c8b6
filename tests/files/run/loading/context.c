// The context is accessed at constant offsets, at the widths written, by instructions of its own.
#include "cases.h"

CASE(chosen_field) {
  switch (skb->mark & 3) {
    case 0: return skb->priority;
    case 1: return skb->len;
    case 2: return skb->cb[1];
    default: return skb->mark;
  }
}

CASE(chosen_store) {
  if (skb->mark & 1) skb->cb[0] = skb->len; else skb->cb[3] = skb->len;
  return skb->cb[0] + 2 * skb->cb[3];
}

CASE(context_or_map) {
  const struct entry* entry = find(skb->mark);
  return entry ? entry->count : skb->len;
}

CASE(context_or_packet) {
  const u32* words = (u32*)DATA;
  return (u8*)(words + 3) <= END && skb->mark & 2 ? words[2] : skb->mark;
}

CASE(context_or_stack_store) {
  u32 key = 0;
  if (skb->mark & 1) key = 3; else skb->mark = 3;
  return !bpf_map_lookup_elem(&entries, &key) + skb->mark;
}

CASE(neighbouring_stores) {
  skb->cb[0] = 0;
  skb->cb[1] = 0;
  skb->cb[2] = 7;
  skb->mark = skb->priority = 0;
  return skb->cb[2];
}

CASE(neighbouring_loads) { return ((u64)skb->cb[0] | (u64)skb->cb[1] << 32) % 1000 + (u8)skb->mark; }

CASE(loop_over_fields) {
  u32 sum = 0;
  for (int i = 0; i < 5; i++) sum = sum * 3 + (skb->cb[i] += i);
  return sum;
}

static NOINLINE u32 sum_of_fields(const struct __sk_buff* skb) {
  u32 sum = 0;
  for (int i = 0; i < 5; i++) sum += skb->cb[i] * bpf_ktime_get_ns() * 0 + skb->cb[i] % 7 * text[i];
  return sum;
}
CASE(loop_over_fields_in_a_function) { return sum_of_fields(skb); }

static void bump(u32* counter) { ++*counter; }
CASE(address_of_a_field) {
  bump(&skb->mark);
  bump(&skb->cb[2]);
  return skb->mark + skb->cb[2];
}

CASE(address_of_either_field) {
  const u32* field = skb->mark & 1 ? &skb->priority : &skb->len;
  return *field;
}

CASE(record_in_the_control_block) {
  struct state { u32 seen, next; } *state = (void*)skb->cb;
  *state = (struct state){skb->mark, 5};
  return state->seen + state->next;
}

CASE(cleared_control_block) {
  __builtin_memset(skb->cb, 0, sizeof skb->cb);
  return skb->cb[1];
}

// test: call=chosen_field mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 7
// test: call=chosen_field mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 11
// test: call=chosen_store mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 40
// test: call=chosen_store mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 80
// test: call=context_or_map mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 40
// test: call=context_or_map mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 40
// test: call=context_or_packet mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 0
// test: call=context_or_packet mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 0
// test: call=context_or_stack_store mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 7
// test: call=context_or_stack_store mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 3
// test: call=neighbouring_stores mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 7
// test: call=neighbouring_stores mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 7
// test: call=neighbouring_loads mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 263
// test: call=neighbouring_loads mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 298
// test: call=loop_over_fields mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 355
// test: call=loop_over_fields mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 355
// test: call=loop_over_fields_in_a_function mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 392
// test: call=loop_over_fields_in_a_function mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 392
// test: call=address_of_a_field mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 9
// test: call=address_of_a_field mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 44
// test: call=address_of_either_field mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 2
// test: call=address_of_either_field mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 40
// test: call=record_in_the_control_block mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 12
// test: call=record_in_the_control_block mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 47
// test: call=cleared_control_block mark=7 priority=2 cb1=11 packet=00*12,88b5,0305,09*24 -> 0
// test: call=cleared_control_block mark=42 priority=1 cb1=11 packet=00*12,88b5,0305,09*24 -> 0
