// A loop keeps its own variable and its own exit test.
#include "cases.h"

CASE(above_zero) {
  u32 sum = 0;
  if (skb->mark > 10) return -1;
  for (u32 i = skb->mark; i > 0; i--) sum = sum * 3 + squares[i - 1];
  return sum;
}

CASE(below_a_checked_count) {
  const u32 count = skb->mark;
  u32 sum = 0;
  if (count > 26) return -1;
  for (u32 i = 0; i < count; i++) sum = sum * 3 + text[i];
  return sum;
}

CASE(from_an_unknown_start) {
  u32 sum = 0;
  for (u32 i = skb->mark; i < 26; i += 3) sum = sum * 3 + text[i];
  return sum;
}

CASE(two_variables) {
  u32 sum = 0;
  for (int low = 0, high = 25; low < high; low++, high--) sum = sum * 3 + text[low] - text[high];
  return sum;
}

CASE(walking_pointer) {
  u32 sum = 0;
  for (const u32* at = squares; at < squares + 10; at++) sum = sum * 3 + *at + skb->mark;
  return sum;
}

CASE(walking_pointer_to_the_end) {
  u32 sum = 0;
  for (const u8* at = text; at != text + sizeof text; at++) sum = sum * 3 + (*at ^ skb->mark);
  return sum;
}

CASE(binary_search) {
  u32 low = 0, high = 10;
  for (int step = 0; step < 4 && low < high; step++) {
    const u32 middle = (low + high) / 2;
    if (middle >= 10) return -1;
    if (squares[middle] < skb->mark) low = middle + 1; else high = middle;
  }
  return low;
}

CASE(nested) {
  struct entry* entry = find(0);
  if (!entry) return -1;
  for (u8 row = 0; row < 10; row++) {
    for (u8 column = 0; column <= row; column++) entry->bytes[row * 10 + column] += skb->mark;
  }
  return entry->bytes[99];
}

CASE(over_the_packet) {
  const u8* data = DATA;
  u32 sum = 0;
  for (int i = 0; i < 200 && data + i + 1 <= END; i++) sum = sum * 3 + data[i];
  return sum;
}

// test: call=above_zero mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 33897
// test: call=above_zero mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=below_a_checked_count mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 106564
// test: call=below_a_checked_count mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=from_an_unknown_start mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 115301
// test: call=from_an_unknown_start mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=two_variables mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -19131877
// test: call=two_variables mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -19131877
// test: call=walking_pointer mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 236137
// test: call=walking_pointer mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 1269477
// test: call=walking_pointer_to_the_end mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 1057626811
// test: call=walking_pointer_to_the_end mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 457812341
// test: call=binary_search mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 3
// test: call=binary_search mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 7
// test: call=nested mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 7
// test: call=nested mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 49
// test: call=over_the_packet mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 64202579
// test: call=over_the_packet mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 64202579
