// Both limits are tested on the variable itself, and a size of at least one is seen as such.
#include "cases.h"

CASE(between) {
  const u32 index = skb->mark;
  if (index < 4 || index > 9) return -1;
  return squares[index];
}

CASE(one_or_more) {
  const u32 length = skb->mark;
  if (length < 1 || length > sizeof buffer) return -1;
  return bpf_skb_load_bytes(skb, 0, buffer, length) ? -2 : buffer[length - 1];
}

CASE(not_zero) {
  const u32 length = skb->mark;
  if (length == 0 || length > sizeof buffer) return -1;
  return bpf_skb_load_bytes(skb, 0, buffer, length) ? -2 : buffer[0];
}

CASE(tested_for_truth) {
  const u32 length = skb->mark & 31;
  if (!length) return -1;
  return bpf_skb_load_bytes(skb, 0, buffer, length) ? -2 : buffer[0];
}

CASE(above_zero) {
  const u64 length = skb->mark;
  return length > 0 && length <= 48 ? bpf_skb_load_bytes(skb, 1, buffer, length) : -1;
}

CASE(power_of_two) {
  const u64 index = skb->mark;
  return index < 8 && skb->priority < 8 ? squares[index] + text[skb->priority] : -1;
}

CASE(without_short_circuit) {
  const int index = skb->mark - 2;
  if ((index < 0) | (index >= 10)) return -1;
  return squares[index];
}

CASE(kept_in_a_variable) {
  const int index = skb->mark - 2;
  const _Bool is_valid = index >= 0 && index < 26;
  bpf_ktime_get_ns();
  return is_valid ? text[index] : -1;
}

CASE(expected) {
  const u32 index = skb->mark;
  if (__builtin_expect(!!(index >= 26), 0)) return -1;
  return text[index];
}

CASE(case_range) {
  const int digit = skb->mark + '0';
  switch (digit) {
    case '0' ... '9': return squares[digit - '0'];
    case 'a' ... 'z': return text[digit - 'a'];
    default: return -1;
  }
}

CASE(high_bits_clear) {
  const u32 index = skb->mark;
  if (index & ~7U) return -1;
  return squares[index];
}

// test: call=between mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=between mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=one_or_more mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=one_or_more mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -2
// test: call=not_zero mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=not_zero mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -2
// test: call=tested_for_truth mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=tested_for_truth mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=above_zero mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=above_zero mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -14
// test: call=power_of_two mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 148
// test: call=power_of_two mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=without_short_circuit mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 25
// test: call=without_short_circuit mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=kept_in_a_variable mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 102
// test: call=kept_in_a_variable mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=expected mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=expected mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=case_range mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=case_range mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=high_bits_clear mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=high_bits_clear mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
