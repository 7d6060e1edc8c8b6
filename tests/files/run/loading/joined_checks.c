// The check and the use are on either side of a join, so only the verifier, which follows each
// path, knows the range at the use.
#include "cases.h"

#define IF_LISTED(n)                         \
  switch (n) {                               \
    case 2: case 7: case 9: return squares[n]; \
  }                                          \
  return -1

CASE(listed_byte) {
  const s8 n = skb->mark;
  IF_LISTED(n);
}

CASE(listed_difference) {
  const s32 n = ((u64)skb->mark & 127) - 5;
  IF_LISTED(n);
}

CASE(listed_and_extended) {
  const u64 n = (s32)skb->mark;
  IF_LISTED(n);
}

static __always_inline _Bool is_letter(s16 n) { return n >= 0 && n < 26; }
CASE(checked_by_a_function) {
  const s16 n = (skb->mark & 127) - 20;
  return is_letter(n) ? text[n] : -1;
}

CASE(clamped_half) {
  s16 n = (u64)skb->priority << 32 | skb->mark;
  if (n < 0) n = 0;
  if (n > 25) n = 25;
  return text[n];
}

CASE(in_steps_of_two) {
  const u32 count = skb->mark;
  u32 sum = 0;
  if (count > 10) return -1;
  for (u32 i = 0; i < count; i += 2) sum = sum * 3 + squares[i];
  return sum;
}

// test: call=listed_byte mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=listed_byte mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=listed_difference mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 4
// test: call=listed_difference mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=listed_and_extended mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=listed_and_extended mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=checked_by_a_function mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -1
// test: call=checked_by_a_function mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 119
// test: call=clamped_half mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=clamped_half mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 122
// test: call=in_steps_of_two mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 120
// test: call=in_steps_of_two mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
