// Rules of C that the checker makes explicit.
// test: call=bit_field_promotion args=1 -> 2
// test: call=compound_narrowing args=200 -> 100
// test: call=omitted_middle args=4 -> 41
// test: call=selections args=4 -> 1
// test: call=old_style args=300 -> 44
// test: call=local_labels args=2 -> 21
// test: call=variable_sizeof args=3 -> 25
// test: call=counted_once args=0 -> 10
// test: call=counted_once args=8 -> 4
// test: call=transparent args=6 -> 6
// flags: -w
#include "../run.h"

PROGRAM(bit_field_promotion) {
  struct { unsigned narrow : 5, full : 32; } bits = {args[0], args[0]};
  return (bits.narrow - 2 < 0) * 2 + (bits.full - 2 < 0);
}

PROGRAM(compound_narrowing) {
  u8 byte = args[0];
  byte /= -2;
  return (u8)-byte;
}

PROGRAM(omitted_middle) {
  int calls = 0;
  long value = (calls++, (s8)args[0]) ?: 9;
  return value * 10 + calls;
}

PROGRAM(selections) {
  int value = 0;
  _Generic(value++ + args[0], u64: value, default: args)++;
  __builtin_choose_expr(sizeof(value++) == 4, (void)0, value++);
  return value;
}

static NOINLINE int narrowed(byte) u8 byte; { return byte; }
PROGRAM(old_style) { return narrowed((int)args[0]); }

#define FIRST_OVER(limit) ({ __label__ again; int n = 0; again: if (++n < limit) goto again; n; })
PROGRAM(local_labels) { return FIRST_OVER((args[0] & 3)) * 10 + FIRST_OVER(1); }

PROGRAM(variable_sizeof) {
  int length = args[0];
  int size = sizeof(int[length++][2]);
  return size + length - args[0];
}

PROGRAM(counted_once) {
  unsigned value = args[0];
  int zeros = __builtin_ctzg(value++, 9);
  return zeros + value - args[0];
}

typedef union { const u64* wide; const char* narrow; } either __attribute__((transparent_union));
static NOINLINE int first(either pointer) { return *pointer.wide; }
PROGRAM(transparent) {
  u64 value = args[0];
  return first(&value);
}
