// A packet pointer is made once, and is only compared with the end or subtracted from it.
#include "cases.h"

CASE(offset_in_check_and_access) {
  const u32 offset = skb->mark & 63;
  if (DATA + offset + 2 > END) return -1;
  return DATA[offset] + DATA[offset + 1];
}

CASE(constant_added_to_the_offset) {
  const u8* data = DATA;
  const u32 offset = (skb->mark & 15) * 4 + 14;
  if (data + offset + 4 > END) return -1;
  return *(u16*)(data + offset + 2) + data[offset + 1];
}

CASE(sum_of_offsets) {
  const u8* data = DATA;
  if (data + 16 > END) return -1;
  const u32 first = data[14] & 15, second = data[15] & 15;
  if (data + 16 + first + second + 1 > END) return -2;
  return data[16 + first + second];
}

CASE(offset_sum_in_parentheses) {
  const u8* data = DATA;
  const u16 offset = skb->mark & 0xff;
  if (data + (offset + sizeof(u32)) > END) return -1;
  return *(u8*)(data + offset + 3);
}

CASE(as_integers) {
  const u64 data = skb->data, end = skb->data_end;
  const u64 offset = skb->mark & 31;
  if (data + offset + 2 > end) return -1;
  return *(u8*)(data + offset + 1);
}

CASE(element_of_an_array) {
  const u16* words = (u16*)DATA;
  const u32 index = skb->mark;
  if (index > 20 || (u8*)&words[index + 1] > END) return -1;
  return words[index];
}

CASE(at_or_past_the_end) {
  const u8* at = DATA + (skb->mark & 63);
  return at + 1 > END ? -1 : *at;
}

CASE(last_byte) {
  const u8* data = DATA;
  const u32 last = END - data - 1;
  if (last > 1500 || data + last + 1 > END) return -1;
  return data[last];
}

CASE(remaining_length) {
  const u8* payload = DATA + 14;
  const u32 header = skb->mark & 7;
  return END - payload - header + 1;
}

CASE(length_from_integers) { return skb->data_end - skb->data - 14 + skb->mark; }

struct cursor { u8 *at, *end; };
static NOINLINE u8* take(struct cursor* cursor, u32 size) {
  u8* start = cursor->at;
  if (start + size > cursor->end) return 0;
  cursor->at += size;
  return start;
}
CASE(cursor_in_memory) {
  struct cursor cursor = {DATA, END};
  const u8* link = take(&cursor, 14);
  const u8* option = link ? take(&cursor, 2) : 0;
  return option ? link[13] + option[1] : -1;
}

CASE(read_again_after_a_store) {
  u8* data = DATA;
  const u32 offset = skb->mark & 15;
  if (data + offset + 2 > END) return -1;
  data[offset] = 1;
  bpf_ktime_get_ns();
  return DATA[offset + 1];
}

CASE(checked_then_either_way) {
  const u8* data = DATA;
  u32 offset = 14;
  if (skb->mark & 1) offset += skb->priority & 7;
  if (data + offset + 4 > END) return -1;
  return skb->mark & 2 ? data[offset] : data[offset + 3];
}

// test: call=offset_in_check_and_access mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=offset_in_check_and_access mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=constant_added_to_the_offset mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -1
// test: call=constant_added_to_the_offset mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=sum_of_offsets mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 9
// test: call=sum_of_offsets mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 9
// test: call=offset_sum_in_parentheses mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=offset_sum_in_parentheses mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=as_integers mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=as_integers mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=element_of_an_array mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 1283
// test: call=element_of_an_array mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=at_or_past_the_end mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=at_or_past_the_end mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -1
// test: call=last_byte mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 9
// test: call=last_byte mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 9
// test: call=remaining_length mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 20
// test: call=remaining_length mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 25
// test: call=length_from_integers mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 33
// test: call=length_from_integers mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 68
// test: call=cursor_in_memory mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 186
// test: call=cursor_in_memory mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 186
// test: call=read_again_after_a_store mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 0
// test: call=read_again_after_a_store mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=checked_then_either_way mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 9
// test: call=checked_then_either_way mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 3
