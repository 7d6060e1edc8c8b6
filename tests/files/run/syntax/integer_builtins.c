// Builtins that the checker writes out in operators.
// test: call=round_up args=17,8 -> 24
// test: call=round_up args=16,8 -> 16
// test: call=round_narrow args=0xf9,8 -> 0xf8
// test: call=round_negative args=-5 -> 1
// test: call=round_pointer args=0x1003 -> 0x1010
// test: call=evaluated_once args=9 -> 1610
// test: call=wide_sum args=-1,1,0 -> 10
// test: call=wide_sum args=-1,0,1 -> 10
// test: call=wide_sum args=2,3,1 -> 6
// test: call=byte_difference args=1,1,1 -> 0x1ff
// test: call=byte_difference args=1,2,0 -> 0x1ff
// test: call=byte_difference args=5,2,1 -> 2
// test: call=clamp args=-7 -> 0
// test: call=clamp args=70 -> 64
// test: call=clamp args=9 -> 9
// test: call=saturate args=100,100 -> 0x7f00c800
// test: call=saturate args=-100,100 -> 0x0080ff38
// test: call=saturate args=100,-100 -> 0x007fff00
// test: call=saturate args=-100,-100 -> 0x8000ff00
// test: call=any_width args=0x8001 -> 0x01800002
// test: call=float_bits args=0x3f800000 -> 0x3f800000
// test: call=address_bytes args=0x0a0b0b0a -> 21
// test: call=array_bits args=7 -> 0x07000007
// targets: bpfel bpfeb
#include "../run.h"

_Static_assert(__builtin_align_up(sizeof(char[9]), 8) == 16, "");
_Static_assert(__builtin_is_aligned(24, 8) && !__builtin_is_aligned(20, 8), "");
_Static_assert(_Generic(__builtin_align_down((u8)9, 4), u8: 1), "");
_Static_assert(__builtin_elementwise_add_sat(0x7fffffff, 1) == 0x7fffffff, "");
_Static_assert(__builtin_bit_cast(u32, 1.0f) == 0x3f800000, "");

PROGRAM(round_up) { return __builtin_align_up(args[0], args[1]); }

PROGRAM(round_narrow) {
  u8 byte = args[0];
  return __builtin_align_up(byte, args[1]) << 8 | __builtin_align_down(byte, args[1]);
}

PROGRAM(round_negative) {
  int x = args[0];
  return __builtin_align_up(x, 4) == -4 && __builtin_align_down(x, 4) == -8;
}

PROGRAM(round_pointer) { return (long)__builtin_align_up((u32*)args[0], 16); }

PROGRAM(evaluated_once) {
  int x = args[0];
  int rounded = __builtin_align_up(x++, 8);
  return rounded * 100 + x;
}

PROGRAM(wide_sum) {
  u64 carry = args[2];
  u64 sum = __builtin_addcll(args[0], args[1], carry, &carry);
  return carry * 10 + sum;
}

PROGRAM(byte_difference) {
  u8 borrow;
  u8 difference = __builtin_subcb(args[0], args[1], args[2], &borrow);
  return borrow << 8 | difference;
}

PROGRAM(clamp) { return __builtin_elementwise_min(__builtin_elementwise_max((int)args[0], 0), 64); }

PROGRAM(saturate) {
  s8 a = args[0], b = args[1];
  return (u32)(u8)__builtin_elementwise_add_sat(a, b) << 24 |
         (u8)__builtin_elementwise_sub_sat(a, b) << 16 |
         __builtin_elementwise_add_sat((u8)a, (u8)b) << 8 |
         __builtin_elementwise_sub_sat((u8)a, (u8)b);
}

PROGRAM(any_width) {
  s16 x = args[0];
  return __builtin_bswapg(x) << 16 | __builtin_elementwise_popcount(x);
}

PROGRAM(float_bits) { return __builtin_bit_cast(u32, __builtin_bit_cast(float, (u32)args[0])); }

PROGRAM(address_bytes) {
  struct address { u8 bytes[4]; };
  struct address address = __builtin_bit_cast(struct address, (u32)args[0]);
  return address.bytes[0] + address.bytes[1];
}

PROGRAM(array_bits) {
  u8 bytes[4] = {args[0], 0, 0, args[0]};
  return __builtin_bit_cast(u32, bytes);
}
