// 128-bit integers are computed in line, and passed in two registers.
// targets: bpfel bpfeb
// test: call=carry args=-1,1 -> -5
// test: call=product args=0xfedcba9876543210,0x123456789abcdef1 -> 1652406474
// test: call=shifts args=0x8000000000000001,0 -> 54
// test: call=shifts args=0x8000000000000001,63 -> -1073741811
// test: call=shifts args=0x8000000000000001,64 -> 2147483625
// test: call=shifts args=0x8000000000000001,127 -> 2147483605
// test: call=quotient args=0,77,5 -> 21
// test: call=quotient args=-3,77,5 -> -1717986964
// test: call=quotient args=0x7000000000000000,1,-0x123456789 -> -2007748684
// test: call=ordered args=-1,1 -> 1010
// test: call=ordered args=4,4 -> 1110
#include "../run.h"

typedef __int128 s128;
typedef unsigned __int128 u128;

static NOINLINE int digest(u128 x) { return (x >> 96) * 7 + (x >> 64) * 5 + (x >> 32) * 3 + x; }
static NOINLINE s128 join(u64 high, u64 low) { return (u128)high << 64 | low; }

PROGRAM(carry) { return digest((u128)args[0] + args[1]) + digest((u128)args[1] - args[0]); }
PROGRAM(product) { return digest((s128)(s64)args[0] * args[1]); }

PROGRAM(shifts) {
  const s128 x = join(args[0], args[0]);
  const int count = args[1] & 127;
  return digest((u128)x << count) + digest(x >> count) * 3 + digest((u128)x >> count) * 5;
}

PROGRAM(quotient) {
  const s128 x = join(args[0], args[1]);
  return digest(x / (s64)args[2]) + digest(x % (s64)args[2]) * 3;
}

PROGRAM(ordered) {
  const s128 a = join(args[0], 1), b = join(args[1], -1);
  return (a < b) * 1000 + ((u128)a <= (u128)b) * 100 + (a != b) * 10 + !a;
}
