// There is no C library to call, and types say nothing about what overlaps.
#include "cases.h"

u8 page[3000], other_page[3000];
CASE(large_copy_and_fill) {
  __builtin_memset(page, skb->mark, sizeof page);
  __builtin_memcpy(other_page + 1, page, sizeof page - 1);
  return other_page[2999] + other_page[0];
}

struct block { u64 words[300]; } first_block, second_block;
CASE(large_assignment) {
  first_block.words[299] = skb->mark;
  second_block = first_block;
  first_block = (struct block){};
  return second_block.words[299] + first_block.words[299];
}

CASE(variable_length) {
  const u32 length = skb->mark;
  if (length > 26) return -1;
  __builtin_memset(buffer, 0, sizeof buffer);
  __builtin_memcpy(buffer, text, length);
  return buffer[2] + buffer[8];
}

CASE(overlapping) {
  __builtin_memcpy(buffer, text, 26);
  __builtin_memmove(buffer + 3, buffer, 20);
  return buffer[skb->mark & 31];
}

CASE(compared) {
  u8 name[12] __attribute__((aligned(8))) = "abcdefghijk";
  name[skb->mark & 7] += skb->priority - 1;
  const int order = __builtin_memcmp(name, "abcdefghijk", 11);
  return (order > 0) - (order < 0);
}

CASE(checksum_of_a_local_header) {
  struct { u32 source, destination; u8 zero, protocol; u16 length; } header = {skb->mark, skb->priority, 0, 17, 8};
  u32 sum = 0;
  for (int i = 0; i < 6; i++) sum += ((u16*)&header)[i];
  return sum;
}

CASE(rewritten_as_words) {
  u8* data = DATA;
  if (data + 20 > END) return -1;
  u32* address = (u32*)(data + 16);
  u16* halves = (u16*)(data + 16);
  const u16 before = halves[1];
  *address = skb->mark << 16;
  return before + halves[1];
}

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8);
  __type(key, struct padded { u8 kind; u64 id; u16 port; });
  __type(value, u32);
} padded_keys SEC(".maps");
CASE(padding_is_zero) {
  u8 noise[24];
  bpf_probe_read_kernel(noise, 24, text);
  const u32 value = noise[skb->mark & 15];
  bpf_map_update_elem(&padded_keys, &(struct padded){1, 2, 3}, &value, BPF_ANY);
  struct padded key;
  __builtin_memset(&key, 0, sizeof key);
  key.kind = 1, key.id = 2, key.port = 3;
  const u32* found = bpf_map_lookup_elem(&padded_keys, &key);
  return found ? *found : -1;
}

// test: call=large_copy_and_fill mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 7
// test: call=large_copy_and_fill mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 42
// test: call=large_assignment mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 7
// test: call=large_assignment mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 42
// test: call=variable_length mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 99
// test: call=variable_length mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=overlapping mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 101
// test: call=overlapping mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 104
// test: call=compared mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 1
// test: call=compared mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=checksum_of_a_local_header mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 4369
// test: call=checksum_of_a_local_header mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 4403
// test: call=rewritten_as_words mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 2320
// test: call=rewritten_as_words mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 2355
// test: call=padding_is_zero mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=padding_is_zero mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 107
