// More checked lengths than registers stay checked across calls.
// test: args=1,2,3,4,5,6 -> 21
// test: args=1,2,3,4,5,21 -> -1
#include "../run.h"

static long (*const read_kernel)(void*, u32, const void*) = (void*)113;
static u32 (*const random_number)(void) = (void*)7;
char source[20], fields[6][20];

#define TAKE(index, length) read_kernel(fields[index], length, source)

PROGRAM(split) {
  u64 a = args[0], b = args[1], c = args[2], d = args[3], e = args[4], f = args[5];
  random_number();
  if (a > 20 || b > 20 || c > 20 || d > 20 || e > 20 || f > 20) return -1;
  if (TAKE(0, a) || TAKE(1, b) || TAKE(2, c) || TAKE(3, d) || TAKE(4, e) || TAKE(5, f)) return -2;
  return a + b + c + d + e + f;
}
