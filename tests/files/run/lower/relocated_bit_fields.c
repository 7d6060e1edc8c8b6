// A plain read or write of a relocatable bit-field follows it to another unit, width or kind.
// core-target: -DTARGET
// test: call=read_moved args=0x0000123400000000 -> 0x23
// test: call=read_signed args=0x0000e00000000000 -> -2
// test: call=read_no_longer_bits args=0xbeef -> 0xbeef
// test: call=write_moved args=-1,0x5a -> 0xfffff5af
// test: call=increment_signed args=0x0000700000000000 -> 0x8000
// test: call=assigned_value args=0x15a -> 0x5a
#include "../run.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
#ifdef TARGET
struct flags { u16 whole, added; u32 low : 4, kind : 8; s32 delta : 4; } flags;
#else
struct flags { u8 kind : 3; s8 delta : 5; u32 whole : 9; };

u64 word;

static struct flags* holding(u64 value) {
  word = value;
  return (struct flags*)&word;
}

PROGRAM(read_moved) { return holding(args[0])->kind; }
PROGRAM(read_signed) { return holding(args[0])->delta; }
PROGRAM(read_no_longer_bits) { return holding(args[0])->whole; }

PROGRAM(write_moved) {
  holding(args[0])->kind = args[1];
  return word >> 32;
}

PROGRAM(assigned_value) { return holding(0)->kind = args[0]; }

PROGRAM(increment_signed) {
  holding(args[0])->delta++;
  return word >> 32;
}
#endif
#pragma clang attribute pop
