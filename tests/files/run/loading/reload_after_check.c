// A checked value is kept, unless something may really have written it.
#include "cases.h"

CASE(after_a_helper) {
  u32 index = 0;
  bpf_probe_read_kernel(&index, 1, text + (skb->mark & 15));
  index -= 'a';
  if (index >= 10) return -1;
  bpf_ktime_get_ns();
  return squares[index];
}

CASE(after_use_as_a_key) {
  u32 key = skb->mark;
  if (key >= 10) return -1;
  const struct entry* entry = bpf_map_lookup_elem(&entries, &key);
  return squares[key] + !entry;
}

CASE(member_of_a_header) {
  struct { u8 type, length; } header;
  if (bpf_skb_load_bytes(skb, 14, &header, sizeof header)) return -2;
  if (header.length < 1 || header.length > sizeof buffer) return -1;
  if (bpf_skb_load_bytes(skb, 16, buffer, header.length)) return -3;
  return buffer[header.length - 1] + header.type;
}

CASE(member_of_a_map_value) {
  struct entry* entry = find(0);
  if (!entry) return -2;
  entry->count += skb->mark;
  if (entry->count >= 100) return entry->count = 0;
  entry->words[0] = bpf_get_smp_processor_id() & 0;
  entry->bytes[entry->count] = 7;
  return entry->bytes[entry->count];
}

CASE(beside_a_read_into_the_same_value) {
  struct entry* entry = find(3);
  if (!entry) return -2;
  entry->length = skb->mark;
  if (entry->length < 0 || entry->length > 26) return -1;
  bpf_probe_read_kernel(entry->bytes, entry->length, text);
  return entry->bytes[entry->length];
}

u32 position;
CASE(global) {
  position += skb->mark;
  if (position >= 26) return position = 0;
  buffer[position] = 1;
  return text[position];
}

static NOINLINE int twice(const u32* value) { return *value * 2; }
static NOINLINE void fetch(struct __sk_buff* skb, u32* value) { *value = skb->mark; }
CASE(after_a_function_that_reads_it) {
  u32 index;
  fetch(skb, &index);
  if (index >= 10) return -1;
  const int doubled = twice(&index);
  return squares[index] + doubled;
}

static NOINLINE int log_event(u32 code) { return bpf_ktime_get_ns() == code; }
CASE(after_a_function_that_cannot_see_it) {
  u32 index;
  fetch(skb, &index);
  if (index >= 26) return -1;
  log_event(skb->priority);
  return text[index];
}

CASE(in_the_packet) {
  const u8* data = DATA;
  if (data + 16 > END || data[15] >= 10) return -1;
  buffer[0] = 2;
  return squares[data[15]];
}

CASE(in_the_context) {
  if (skb->mark >= 10) return -1;
  bpf_ktime_get_ns();
  return squares[skb->mark];
}

CASE(after_an_update_of_another_map) {
  static struct entry fresh;
  struct { u32 key, index; } local;
  bpf_skb_load_bytes(skb, 14, &local, sizeof local);
  local.key = 3;
  local.index &= 0xff;
  if (local.index >= 26) return -1;
  bpf_map_update_elem(&entries, &local.key, &fresh, BPF_ANY);
  return text[local.index];
}

// test: call=after_a_helper mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=after_a_helper mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=after_use_as_a_key mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 50
// test: call=after_use_as_a_key mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=member_of_a_header mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 12
// test: call=member_of_a_header mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 12
// test: call=member_of_a_map_value mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 7
// test: call=member_of_a_map_value mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 7
// test: call=beside_a_read_into_the_same_value mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=beside_a_read_into_the_same_value mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=global mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=global mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=after_a_function_that_reads_it mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 63
// test: call=after_a_function_that_reads_it mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=after_a_function_that_cannot_see_it mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 104
// test: call=after_a_function_that_cannot_see_it mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=in_the_packet mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 25
// test: call=in_the_packet mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 25
// test: call=in_the_context mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 49
// test: call=in_the_context mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=after_an_update_of_another_map mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 106
// test: call=after_an_update_of_another_map mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 106
