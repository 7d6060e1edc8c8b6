// Without 32-bit jumps, the verifier loses the bound of a counter that passes zero.
// cpus: v3 v4
#include "cases.h"

CASE(backwards_from_a_length) {
  const int length = skb->mark;
  u32 sum = 0;
  if (length > 26) return -1;
  for (int i = length - 1; i >= 0; i--) sum = sum * 3 + text[i];
  return sum;
}

CASE(post_decrement) {
  u32 left = skb->mark, sum = 0;
  if (left > 10) return -1;
  while (left--) sum = sum * 3 + squares[left];
  return sum;
}

// test: call=backwards_from_a_length mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 112036
// test: call=backwards_from_a_length mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=post_decrement mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 33897
// test: call=post_decrement mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
