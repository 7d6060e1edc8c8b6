// Bit-fields keep their width and sign, and leave their neighbours alone.
// targets: bpfel bpfeb
// test: call=truncated args=13 -> 497
// test: call=wrapped args=7 -> 16992
// test: call=neighbours args=-1 -> 34734079
// test: call=nine_bytes args=0x8123456789abcdef -> 1790725439
// test: call=very_wide args=0x8123456789abcdef -> -519521
#include "../run.h"

struct { u32 low : 3; s32 middle : 4; _Bool flag : 1; } small;

PROGRAM(truncated) { return (small.low = args[0]) * 100 + (small.middle = args[0]); }

PROGRAM(wrapped) {
  small.low = small.middle = args[0];
  small.flag = 0;
  const int before = small.low++;
  return before * 1000 + small.low * 100 + ++small.middle + --small.flag * 10000;
}

struct { u8 before; u32 field : 17; u8 after; } between = {1, 0, 2};

PROGRAM(neighbours) {
  between.field = args[0];
  return between.field + (between.before << 20) + (between.after << 24);
}

struct __attribute__((packed)) { u8 first : 3; s64 spread : 63; u8 last : 6; } packed = {5, 0, 33};

PROGRAM(nine_bytes) {
  packed.spread = args[0] << 6;
  return (packed.spread >> 40) + packed.spread + packed.first + packed.last;
}

struct { u8 first : 5; __int128 spread : 100; u8 last : 7; } wide = {21, 0, 77};

PROGRAM(very_wide) {
  wide.spread = (__int128)args[0] << 36 | 9;
  return ((__int128)wide.spread >> 80) + (int)wide.spread + wide.first + wide.last;
}
