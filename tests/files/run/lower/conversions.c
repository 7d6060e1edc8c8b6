// Narrow values are extended as their types ask, wherever they come from.
// test: call=narrowed args=0x1234fff0 -> 65728
// test: call=widened args=0x1fffffff0 -> -99
// test: call=results args=0x1ff -> 254
// test: call=compound args=200 -> 43972
// test: call=to_bool args=0x100000000 -> 10
// test: call=old_style args=0x1ff -> 255
// test: call=distance args=5 -> -4
#include "../run.h"

PROGRAM(narrowed) { return (s8)args[0] + (u8)args[0] + (u16)(s8)args[0] + (s16)args[0]; }
PROGRAM(widened) { return ((s64)(s32)args[0] >> 40) * 100 + ((u64)(u32)args[0] >> 31); }

static NOINLINE s8 as_signed(u64 x) { return x; }
static NOINLINE u8 as_unsigned(s8 x) { return x; }
PROGRAM(results) { return as_signed(args[0]) + as_unsigned(args[0]); }

PROGRAM(compound) {
  u8 byte = args[0];
  s8 small = args[0];
  return (byte += 100) * 1000 + (small /= 2u);
}

PROGRAM(to_bool) { return (_Bool)args[0] * 10 + (_Bool)(u32)args[0]; }

static NOINLINE int narrow_parameter(x) u8 x; { return x; }
PROGRAM(old_style) { return narrow_parameter((int)args[0]); }

struct triple { int parts[3]; } triples[8];
PROGRAM(distance) { return &triples[1] - &triples[args[0] & 7]; }
