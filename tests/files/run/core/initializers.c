// An initializer with run-time values puts each where the target keeps that member.
// core-target: -DTARGET
// test: call=members args=7 -> 0x090700
// test: call=nested args=7 -> 0x0807
// test: call=string args=7 -> 0x6507
#include "../run.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
#ifdef TARGET
struct pair { u8 unset, first, second, fourth; } pair;
struct outer { union { u8 either; }; struct { u8 x; } inner; } outer;
struct label { u8 number; char text[3]; } label;
#else
struct pair { u8 second, first, fourth, unset; };
struct outer { struct { u8 x; } inner; union { u8 either; }; };
struct label { char text[3]; u8 number; };
#endif
#pragma clang attribute pop

#ifndef TARGET
PROGRAM(members) {
  const struct pair pair = {.first = args[0], .second = 9};
  u32 bytes;
  __builtin_memcpy(&bytes, &pair, sizeof bytes);
  return bytes;
}

PROGRAM(nested) {
  const struct outer outer = {.inner.x = 8, .either = args[0]};
  u16 bytes;
  __builtin_memcpy(&bytes, &outer, sizeof bytes);
  return bytes;
}

PROGRAM(string) {
  const struct label label = {.text = "e", .number = args[0]};
  u32 bytes;
  __builtin_memcpy(&bytes, &label, sizeof bytes);
  return bytes;
}
#endif
