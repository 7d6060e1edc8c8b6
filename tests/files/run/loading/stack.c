// Variables that are not in use at once share their bytes, also along a chain of calls.
#include "cases.h"

#define FILL(name) bpf_probe_read_kernel(name, 26, text)

CASE(one_after_the_other) {
  u8 first[300] = {}, second[300] = {};
  FILL(first);
  const int sum = first[skb->mark & 255];
  FILL(second + 1);
  return sum + second[skb->priority & 255];
}

CASE(one_or_the_other) {
  u8 first[400] = {}, second[400] = {};
  if (skb->mark & 1) return FILL(first) + first[skb->priority & 63];
  return FILL(second + 2) + second[skb->priority & 63];
}

static int with_line(u32 index) {
  u8 line[320] = {};
  FILL(line);
  return line[index & 31];
}
static NOINLINE int with_own_line(u32 index) {
  u8 line[320] = {};
  FILL(line + 1);
  return line[index & 31];
}
CASE(callees_side_by_side) { return with_line(skb->mark) + with_own_line(skb->priority); }

static int with_name(u32 index) {
  u8 name[288] = {};
  FILL(name);
  for (int i = 0; i < 20; i++) name[i + 30] = name[i] * index + (name[i + 1] ^ index >> 3) + squares[i / 2];
  return name[index & 63];
}
CASE(callee_after_a_dead_buffer) {
  u8 path[288] = {};
  FILL(path);
  const u32 first = path[skb->mark & 31];
  return with_name(first) + with_name(skb->priority);
}

struct large { u32 words[50]; };
static struct large make(u32 seed) {
  struct large large = {};
  bpf_probe_read_kernel(large.words, sizeof squares, squares);
  large.words[0] = seed;
  return large;
}
CASE(returned_records) {
  const u32 first = make(1).words[skb->mark & 7];
  const u32 second = make(2).words[skb->priority & 7];
  const struct large third = make(3);
  return first + second + third.words[skb->mark & 3];
}

#define LEVEL(name, next) static int name(u32 value) { \
    for (int i = 0; i < 26; i++) value = (value * 33 ^ text[i]) % 1000003 + (value >> 3) * (value & 5) + (value ^ 77) / 13 + squares[i & 7] * (value | 9) - value / 7 * (i ^ 3) + (value % 11 << 3); \
    return value & 64 ? next(value) : next(value + 1) + 1; }
static int level0(u32 value) { return value; }
LEVEL(level1, level0) LEVEL(level2, level1) LEVEL(level3, level2)
#undef LEVEL
#define LEVEL(name, next) static NOINLINE int name(u32 value) { return next(value + 1) + 1; }
LEVEL(level4, level3) LEVEL(level5, level4) LEVEL(level6, level5) LEVEL(level7, level6) LEVEL(level8, level7)
CASE(more_than_eight_levels) { return level8(skb->mark); }

// test: call=one_after_the_other mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 202
// test: call=one_after_the_other mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 97
// test: call=one_or_the_other mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 99
// test: call=one_or_the_other mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=callees_side_by_side mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 202
// test: call=callees_side_by_side mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 204
// test: call=callee_after_a_dead_buffer mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 341
// test: call=callee_after_a_dead_buffer mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 226
// test: call=returned_records mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 62
// test: call=returned_records mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 9
// test: call=more_than_eight_levels mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 1332884714
// test: call=more_than_eight_levels mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> -543882462
