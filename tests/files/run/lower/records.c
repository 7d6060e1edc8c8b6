// Records are values: they are copied when passed, returned, chosen and assigned.
// targets: bpfel bpfeb
// test: call=odd_sizes args=1,2 -> 1234
// test: call=callee_gets_a_copy args=3 -> 13103
// test: call=result_overwrites_argument args=3,4 -> 43
// test: call=chosen args=0 -> 562
// test: call=chosen args=1 -> 212
// test: call=literal_reads_target args=5,6 -> 65
// test: call=padding_is_zero args=255 -> 255
// test: call=text args=6 -> 116
#include "../run.h"

struct three { u8 bytes[3]; };
struct eleven { u8 bytes[11]; };
struct pair { u64 first, second; };
struct large { u64 words[4]; };
struct empty {};

static NOINLINE int ends(struct three a, struct empty none, struct eleven b) {
  return a.bytes[0] * 1000 + a.bytes[2] * 100 + b.bytes[0] * 10 + b.bytes[10];
}

PROGRAM(odd_sizes) {
  const struct three a = {{args[0], 0, args[1]}};
  return ends(a, (struct empty){}, (struct eleven){{3, [10] = 4}});
}

static NOINLINE u64 spoil(struct large copy, struct large* original) {
  copy.words[3] += 10;
  original->words[3] += 100;
  return copy.words[3];
}

PROGRAM(callee_gets_a_copy) {
  struct large value = {{[3] = args[0]}};
  const u64 seen = spoil(value, &value);
  return seen * 1000 + value.words[3];
}

static NOINLINE struct pair swapped(const struct pair* pair) {
  return (struct pair){pair->second, pair->first};
}

PROGRAM(result_overwrites_argument) {
  struct pair pair = {args[0], args[1]};
  pair = swapped(&pair);
  return pair.first * 10 + pair.second;
}

PROGRAM(chosen) {
  struct pair a = {1, 2}, b, c;
  c = b = args[0] ? swapped(&a) : ({
    struct pair local = {5, 6};
    local;
  });
  return b.first * 100 + c.second * 10 + swapped(&a).first;
}

PROGRAM(literal_reads_target) {
  struct pair pair = {args[0], args[1]};
  pair = (struct pair){pair.second, pair.first};
  return pair.first * 10 + pair.second;
}

PROGRAM(padding_is_zero) {
  const struct { u8 small; u32 large; } key = {args[0], 0};
  const u8* bytes = (const u8*)&key;
  return bytes[0] + bytes[1] + bytes[2] + bytes[3];
}

PROGRAM(text) {
  const char text[12] = "relocate";
  const u64 index = args[0];
  return index < sizeof text ? text[index] + text[11] : -1;
}
