// Pointers are only added to and compared, and not before their test for null.
#include "cases.h"

CASE(either_missing) {
  const struct entry *first = find(skb->mark), *second = find(skb->priority);
  if (!first | !second) return -1;
  return first->count + second->count;
}

CASE(counted) {
  const struct entry *first = find(skb->mark), *second = find(skb->priority);
  return !!first + (second != 0) * 2;
}

CASE(same_entry) { return find(skb->mark & 3) == find(skb->priority & 3); }

CASE(present_as_a_flag) {
  struct entry* entry = find(skb->mark);
  const int is_known = entry != 0;
  bpf_ktime_get_ns();
  if (is_known) entry->words[1] = 5;
  return is_known;
}

CASE(aligned_local) {
  u8 bytes[16] __attribute__((aligned(8))) = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  bpf_probe_read_kernel(bytes + 4, 2, text);
  return bytes[skb->mark & 7] + *(bytes + 8 + (skb->priority & 1));
}

CASE(down_from_the_end_of_a_local) {
  u8 digits[12] = {};
  u8* at = digits + sizeof digits;
  for (u32 value = skb->mark + 100, i = 0; i < 3; i++, value /= 10) *--at = '0' + value % 10;
  return *(digits + 11 - (skb->priority & 1));
}

CASE(member_in_a_loop) {
  struct entry* entry = find(skb->mark);
  u32 sum = 0;
  for (int i = 0; i < 30; i++) {
    if (entry) sum += bpf_probe_read_kernel(entry->bytes, 4, text) + entry->bytes[1];
  }
  return sum;
}

CASE(member_address_before_the_test) {
  struct entry* entry = find(skb->mark);
  u32* words = entry->words;
  if (!entry) return -1;
  bpf_probe_read_kernel(words, 4, squares + 3);
  return words[0];
}

CASE(member_address_or_null) {
  struct entry* entry = find(skb->mark);
  const u8* bytes = entry ? entry->bytes : 0;
  return bytes ? bytes[3] : -1;
}

CASE(map_or_default) {
  const struct entry fallback = {.count = 7};
  const struct entry* entry = find(skb->mark) ?: &fallback;
  return entry->count;
}

// test: call=either_missing mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -1
// test: call=either_missing mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=counted mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 2
// test: call=counted mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 2
// test: call=same_entry mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=same_entry mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=present_as_a_flag mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=present_as_a_flag mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=aligned_local mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 17
// test: call=aligned_local mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 3
// test: call=down_from_the_end_of_a_local mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 55
// test: call=down_from_the_end_of_a_local mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 52
// test: call=member_in_a_loop mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=member_in_a_loop mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=member_address_before_the_test mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -1
// test: call=member_address_before_the_test mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=member_address_or_null mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -1
// test: call=member_address_or_null mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=map_or_default mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 7
// test: call=map_or_default mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 7
