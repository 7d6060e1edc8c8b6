// The verifier knows nothing of a quotient, and one copy of a value learns nothing from another.
#include "cases.h"

CASE(clamped_remainder) {
  s32 n = skb->mark % 13;
  if (n < 0) n = 0;
  if (n > 9) n = 9;
  return squares[n];
}

CASE(checked_shift) {
  const s32 n = 0x16800000 >> (skb->mark & 31);
  if (n < 0 || n >= 7) return -1;
  return squares[n + 3];
}

static __always_inline _Bool is_small(s32 n) { return n >= 5 && n <= 14; }

CASE(checked_then_lowered) {
  const s32 n = skb->mark / 3;
  return is_small(n) ? squares[n - 5] : -1;
}

#define IF_LISTED(n)                             \
  switch (n) {                                   \
    case 3: case 5: case 6: case 7: return squares[n]; \
  }                                              \
  return -1

CASE(listed_wide_quotient) {
  const u64 n = skb->mark / 3;
  IF_LISTED(n);
}

CASE(listed_difference) {
  const s32 n = skb->mark - skb->priority;
  IF_LISTED(n);
}

CASE(up_to_a_signed_byte) {
  const s8 n = skb->mark - skb->priority;
  u32 sum = 0;
  if (n < 0 || n > 10) return -1;
  for (u64 i = 0; i < n; i += 2) sum += squares[i];
  return sum;
}

// test: call=clamped_remainder mark=25 packet=00*14 -> 81
// test: call=clamped_remainder mark=16 packet=00*14 -> 9
// test: call=checked_shift mark=27 packet=00*14 -> 25
// test: call=checked_shift mark=3 packet=00*14 -> -1
// test: call=checked_then_lowered mark=21 packet=00*14 -> 4
// test: call=checked_then_lowered mark=14 packet=00*14 -> -1
// test: call=listed_wide_quotient mark=10 packet=00*14 -> 9
// test: call=listed_wide_quotient mark=12 packet=00*14 -> -1
// test: call=listed_wide_quotient mark=23 packet=00*14 -> 49
// test: call=listed_difference mark=9 priority=3 packet=00*14 -> 36
// test: call=listed_difference mark=3 priority=9 packet=00*14 -> -1
// test: call=up_to_a_signed_byte mark=9 priority=2 packet=00*14 -> 56
