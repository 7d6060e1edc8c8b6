// The string builtins are expanded, in line or as loops, and stop at a terminator.
// test: call=with_literal args=0x6f6c -> 0
// test: call=with_literal args=0x6c -> -1
// test: call=with_literal args=0x776f6c -> 1
// test: call=with_length args=0x7700006f6c,0x3300006f6c -> 0
// test: call=with_length args=0x016f6c,0xf06f6c -> -1
// test: call=with_length args=0x01414141414141,0x02414141414141 -> 0
// test: call=unbounded args=0x616263,0x616263 -> 30
// test: call=unbounded args=0x6162,0x616263 -> 19
#include "../run.h"

static int sign(int x) { return (x > 0) - (x < 0); }

PROGRAM(with_literal) {
  const u64 text = args[0];
  return sign(__builtin_strcmp((const char*)&text, "lo"));
}

PROGRAM(with_length) {
  const u64 first = args[0], second = args[1];
  return sign(__builtin_strncmp((const char*)&first, (const char*)&second, 6));
}

PROGRAM(unbounded) {
  const char first[4] = {args[0], args[0] >> 8, args[0] >> 16};
  const char second[4] = {args[1], args[1] >> 8, args[1] >> 16};
  return __builtin_strlen(first) * 10 + sign(__builtin_strcmp(first, second));
}
