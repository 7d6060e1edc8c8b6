// A truth value that is only a number takes no branch, so the paths do not multiply.
#include "cases.h"

CASE(mask_of_matches) {
  u32 mask = 0;
  for (int i = 0; i < 26; i++) mask |= (text[i] > 'a' + skb->mark) << i;
  return squares[mask & 7] + mask;
}

CASE(count_of_matches) {
  u32 count = 0;
  for (int i = 0; i < 48; i++) count = count * 2 + (buffer[i] == skb->priority);
  return count < 26 ? text[count] : count;
}

CASE(negated) {
  u64 mask = 0;
  for (int i = 0; i < 48; i++) mask = mask << 1 | !(buffer[i] & skb->mark);
  return text[mask >> 44 & 15];
}

CASE(signs) {
  u32 hash = 0;
  for (int i = 0; i < 26; i++) {
    const long difference = (long)text[i] - 'a' - skb->mark;
    hash = hash * 3 + (difference > 0) - (difference < 0);
  }
  return text[hash & 15];
}

CASE(conditional_expression) {
  u32 mask = 0;
  for (int i = 0; i < 26; i++) mask |= (text[i] & skb->mark ? 1 : 0) << i;
  return squares[mask & 7] + mask;
}

CASE(chosen_bit) {
  u32 mask = 0;
  for (int i = 0; i < 26; i++) mask |= text[i] & skb->mark ? 1U << i : 0;
  return squares[mask & 7] + mask;
}

CASE(conjunction) {
  u32 mask = 0;
  for (int i = 0; i < 26; i++) mask = mask << 1 | (text[i] >= 'a' + skb->priority & text[i] <= 'a' + skb->mark);
  return squares[mask & 7] + mask;
}

static __always_inline _Bool is_vowel_like(u8 letter, u32 bits) { return letter & bits; }
CASE(through_a_predicate) {
  u32 mask = 0;
  for (int i = 0; i < 26; i++) mask = mask * 2 + is_vowel_like(text[i], skb->mark);
  return squares[mask >> 3 & 7] + mask;
}

// test: call=mask_of_matches mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 67108608
// test: call=mask_of_matches mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=count_of_matches mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 97
// test: call=count_of_matches mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 97
// test: call=negated mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=negated mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 112
// test: call=signs mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 110
// test: call=signs mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 109
// test: call=conditional_expression mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 58687408
// test: call=conditional_expression mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 67108912
// test: call=chosen_bit mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 58687408
// test: call=chosen_bit mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 67108912
// test: call=conjunction mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 16515072
// test: call=conjunction mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 33554480
// test: call=through_a_predicate mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 66845740
// test: call=through_a_predicate mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 67108912
