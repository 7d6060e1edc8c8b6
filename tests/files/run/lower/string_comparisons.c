// A comparison that a literal or a constant length bounds is expanded, and stops at a terminator.
// test: call=with_literal args=0x6f6c -> 0
// test: call=with_literal args=0x6c -> -1
// test: call=with_literal args=0x776f6c -> 1
// test: call=with_length args=0x7700006f6c,0x3300006f6c -> 0
// test: call=with_length args=0x016f6c,0xf06f6c -> -1
// test: call=with_length args=0x01414141414141,0x02414141414141 -> 0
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
