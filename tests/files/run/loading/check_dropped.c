// A check stays unless the verifier can do without it, however redundant it is in arithmetic.
#include "cases.h"

CASE(remainder) {
  const u32 index = skb->mark % 26;
  return index < 26 ? text[index] : -1;
}

CASE(quotient) {
  const u8 index = (u8)skb->mark / 26;
  return index < 10 ? squares[index] : -1;
}

CASE(ordered_difference) {
  const u32 low = skb->priority & 15, high = skb->mark & 15;
  if (low > high) return -2;
  const u32 index = high - low;
  return index < 26 ? text[index] : -1;
}

CASE(masked_after_remainder) { return squares[skb->mark % 7 & 7]; }

CASE(variable_shift) {
  const u32 index = 15 >> (skb->mark & 3);
  return index < 16 ? text[index] : -1;
}

CASE(merged_bits) {
  const u32 index = (skb->mark & 3) | (skb->priority & 4);
  return index < 8 ? squares[index] : -1;
}

CASE(product) {
  const u32 index = (skb->mark & 3) * (skb->priority & 3);
  return index < 10 ? squares[index] : -1;
}

CASE(swapped_byte) {
  const u32 index = __builtin_bswap32(skb->mark << 24 & 0x07000000);
  return index < 8 ? squares[index] : -1;
}

CASE(below_another) {
  const u32 limit = skb->priority, index = skb->mark;
  if (limit > 10 || index >= limit) return -2;
  return index < 10 ? squares[index] : -1;
}

CASE(bit_count) {
  const int index = __builtin_popcount(skb->mark & 0xff);
  return index >= 0 && index < 10 ? squares[index] : -1;
}

CASE(negated) {
  const int offset = skb->mark - 20;
  if (offset > 0 || offset < -20) return -2;
  const int index = -offset;
  return index >= 0 && index < 26 ? text[index] : -1;
}

CASE(rounded_up) {
  const u32 length = (skb->mark & 31) + 8 + 15 & ~15;
  return bpf_probe_read_kernel(buffer, length, squares) & 0;
}

// test: call=remainder mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=remainder mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 113
// test: call=quotient mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=quotient mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 1
// test: call=ordered_difference mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 102
// test: call=ordered_difference mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 106
// test: call=masked_after_remainder mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=masked_after_remainder mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=variable_shift mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 98
// test: call=variable_shift mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 100
// test: call=merged_bits mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 9
// test: call=merged_bits mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 4
// test: call=product mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 36
// test: call=product mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 4
// test: call=swapped_byte mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=swapped_byte mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 4
// test: call=below_another mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -2
// test: call=below_another mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -2
// test: call=bit_count mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 9
// test: call=bit_count mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 9
// test: call=negated mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 110
// test: call=negated mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -2
// test: call=rounded_up mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=rounded_up mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
