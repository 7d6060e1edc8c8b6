// Static functions take any number of arguments, and pass and return records of any size.
// test: call=twelve args=1,2,3,4,5,6,7,8,9,10,11,12 -> 650
// test: call=checked_index_in_the_surplus args=3 -> 9
// test: call=checked_index_in_the_surplus args=4 -> -1
// test: call=records args=2,5 -> 7025
#include "../run.h"

static NOINLINE long weigh(char a, short b, int c, long d, u8 e, u16 f, u32 g, u64 h, char i, short j, int k, long l) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l;
}
PROGRAM(twelve) {
  return weigh(args[0], args[1], args[2], args[3], args[4], args[5], args[6], args[7], args[8], args[9], args[10], args[11]);
}

static NOINLINE int pick(long a, long b, long c, long d, long e, const int* table, u32 index) {
  return table[index] + (a + b + c + d + e == 1);
}
PROGRAM(checked_index_in_the_surplus) {
  const int table[4] = {0, 1, 4, args[0] * 3};
  const u32 index = args[0];
  return index < 4 ? pick(args[1], args[2], args[3], args[4], args[5], table, index) : -1;
}

struct small { u8 low, high; };
struct pair { long first, second; };
struct large { long words[5]; };
static NOINLINE struct small make_small(int n) { return (struct small){n, n + 1}; }
static NOINLINE struct pair make_pair(struct small small, long n) { return (struct pair){small.low, n}; }
static NOINLINE struct large make_large(struct pair pair) {
  return (struct large){{pair.first, pair.second, 0, 0, pair.first + pair.second}};
}
static NOINLINE long digits(struct large large) { return large.words[4] * 1000 + large.words[0] * 10 + large.words[1]; }
PROGRAM(records) { return digits(make_large(make_pair(make_small(args[0]), args[1]))); }
