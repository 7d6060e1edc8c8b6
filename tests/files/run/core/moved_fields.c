// Member accesses follow the target's layout. Each byte of the record holds its own offset.
// core-target: -DTARGET
// test: call=plain -> 20
// test: call=nested -> 9
// test: call=subscript -> 14
// test: call=anonymous -> 2
// test: call=second_record -> 44
// test: call=address -> 20
// test: call=store -> 99
#include "../run.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
#ifdef TARGET
struct inner { u8 added, y, x; };
struct sample {
  u8 added[2];
  union { u8 either; u8 other; };
  u8 more[5];
  struct inner inner;
  u8 row[9];
  u8 first;
  u8 tail[3];
};
#else
struct inner { u8 x, y; };
struct sample {
  u8 first;
  struct inner inner;
  u8 row[4];
  union { u8 other; u8 either; };
};
#endif
#pragma clang attribute pop

u8 bytes[64];

static struct sample* numbered(void) {
  for (int i = 0; i < 64; ++i) ((volatile u8*)bytes)[i] = i;
  return (struct sample*)bytes;
}

PROGRAM(plain) { return numbered()->first; }
PROGRAM(nested) { return numbered()->inner.y; }
PROGRAM(subscript) { return numbered()->row[3]; }
PROGRAM(anonymous) { return numbered()->either; }
PROGRAM(second_record) {
  const struct sample* samples = numbered();
  return samples[1].first;
}
PROGRAM(address) { return (long)&((struct sample*)0)->first; }

PROGRAM(store) {
  numbered()->first = 99;
  return ((volatile u8*)bytes)[20];
}
