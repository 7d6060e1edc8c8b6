// The register that is compared is the one that is used, however the source converts it.
#include "cases.h"

CASE(narrowed_twice) {
  const u64 wide = (u64)skb->mark << 32 | skb->priority;
  if ((u8)wide >= 26) return -1;
  return text[(u8)wide];
}

CASE(short_index) {
  const s16 index = skb->mark - 3;
  if (index < 0 || index >= 10) return -1;
  return squares[index];
}

CASE(char_index) {
  const signed char letter = skb->mark + 'a';
  if (letter < 'a' || letter > 'z') return -1;
  return text[letter - 'a'];
}

CASE(checked_as_unsigned) {
  const int index = skb->mark - skb->priority;
  if ((unsigned)index >= 10) return -1;
  return squares[index];
}

CASE(checked_as_long) {
  const int index = skb->mark - skb->priority;
  if (index >= sizeof text) return -1;
  return text[index];
}

CASE(checked_wide_used_narrow) {
  const long length = (long)skb->mark - skb->priority;
  if (length < 1 || length > 26) return -1;
  return bpf_probe_read_kernel(buffer, (int)length, text) + buffer[(u16)length - 1];
}

CASE(helper_result) {
  const int length = bpf_probe_read_kernel_str(buffer, 10, text);
  if (length <= 0 || length > 20) return -1;
  return buffer[length - 1] + length;
}

static NOINLINE int difference(u32 a, u32 b) { return a - b; }
CASE(function_result) {
  const int index = difference(skb->mark, skb->priority);
  return index >= 0 && index < 26 ? text[index] : -1;
}

CASE(copied_before_the_check) {
  const u32 index = skb->mark;
  const u64 copy = index;
  bpf_ktime_get_ns();
  if (index >= 10) return -1;
  return squares[copy];
}

CASE(swapped) {
  const u16 port = skb->mark << 8;
  if (bpf_ntohs(port) >= 26) return -1;
  return text[bpf_ntohs(port)];
}

CASE(sum_checked) {
  if (skb->mark + skb->priority >= 26) return -1;
  return text[skb->mark + skb->priority];
}

CASE(bit_field) {
  struct { u32 low : 3, index : 5, rest : 24; } word;
  __builtin_memcpy(&word, &(u32){skb->mark * 9}, 4);
  return word.index < 26 ? text[word.index] : -1;
}

enum colour { red, green, blue, colours };
CASE(enumerator) {
  const enum colour colour = skb->mark;
  return colour < colours ? squares[colour + 7] : -1;
}

// test: call=narrowed_twice mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 99
// test: call=narrowed_twice mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 98
// test: call=short_index mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 16
// test: call=short_index mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=char_index mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=char_index mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=checked_as_unsigned mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 25
// test: call=checked_as_unsigned mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=checked_as_long mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 102
// test: call=checked_as_long mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=checked_wide_used_narrow mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 101
// test: call=checked_wide_used_narrow mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=helper_result mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 10
// test: call=helper_result mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 10
// test: call=function_result mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 102
// test: call=function_result mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=copied_before_the_check mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=copied_before_the_check mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=swapped mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=swapped mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=sum_checked mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 106
// test: call=sum_checked mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=bit_field mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=bit_field mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 112
// test: call=enumerator mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -1
// test: call=enumerator mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
