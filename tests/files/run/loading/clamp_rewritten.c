// A clamp is a comparison and an assignment on one register.
#include "cases.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

CASE(minimum) { return squares[MIN(skb->mark, 9)]; }

CASE(both_ends) {
  const int offset = skb->mark - 10;
  return text[MIN(MAX(offset, -5), 20) + 5];
}

CASE(signed_then_scaled) {
  int level = skb->mark - 8;
  if (level < -4) level = -4;
  if (level > 5) level = 5;
  return squares[level + 4];
}

CASE(minimum_with_sizeof) {
  const int length = skb->mark;
  return bpf_probe_read_kernel(buffer, MIN(length, sizeof text), text) + buffer[0];
}

static __always_inline long clamp(long value, long low, long high) {
  return value < low ? low : value > high ? high : value;
}
CASE(in_a_function) { return text[clamp((long)skb->mark - skb->priority, 0, 25)]; }

CASE(in_memory) {
  struct entry* entry = find(1);
  if (!entry) return -1;
  entry->length = skb->mark - 4;
  if (entry->length < 0) entry->length = 0;
  if (entry->length > 25) entry->length = 25;
  return text[entry->length];
}

CASE(wrapped) {
  struct entry* entry = find(2);
  if (!entry) return -1;
  if (++entry->count >= 10) entry->count = 0;
  return squares[entry->count];
}

CASE(statement_expression) {
  return squares[({
    u16 index = skb->mark * 3;
    index > 9 ? 9 : index;
  })];
}

CASE(room_left) {
  u32 used = skb->priority & 15, length = skb->mark;
  if (length > 26) length = 26;
  return bpf_probe_read_kernel(buffer + used, length, text) + buffer[15];
}

// test: call=minimum mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=minimum mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 81
// test: call=both_ends mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 99
// test: call=both_ends mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 122
// test: call=signed_then_scaled mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 9
// test: call=signed_then_scaled mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 81
// test: call=minimum_with_sizeof mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 97
// test: call=minimum_with_sizeof mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 97
// test: call=in_a_function mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 102
// test: call=in_a_function mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 122
// test: call=in_memory mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 100
// test: call=in_memory mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 122
// test: call=wrapped mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 1
// test: call=wrapped mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 4
// test: call=statement_expression mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 81
// test: call=statement_expression mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 81
// test: call=room_left mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 112
// test: call=room_left mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 111
