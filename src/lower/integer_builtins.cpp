#include "lower/integer_builtins.h"

#include <algorithm>

#include "lower/wide.h"
#include "support/fatal.h"

namespace osmia::lower {
namespace {

using syntax::Builtin;

constexpr uint64_t every_byte = 0x0101010101010101;

// `width` is 8, 16, 32 or 64 below, and a word has no bits above it.
Word count_ones(Word x, unsigned width) {
  x = x - ((x >> 1) & (0x55 * every_byte));
  const Word pairs = x & (0x33 * every_byte);
  x = pairs + ((x >> 2) & (0x33 * every_byte));
  x = (x + (x >> 4)) & (0x0f * every_byte);
  return (x * every_byte) >> (std::max(width, 32U) - 8);
}

Word count_leading_zeros(Word x, unsigned width) {
  for (unsigned distance = 1; distance < width; distance *= 2) x = x | (x >> distance);
  return count_ones(x ^ low_bits(width), width);
}

Word count_trailing_zeros(Word x, unsigned width) {
  const Word below = x - 1;
  return count_ones(below & (x ^ low_bits(width)), width);
}

Word swap_bytes(Builder& builder, Word x, unsigned width) {
  if (width == 8) return x;
  const auto size = static_cast<uint8_t>(width / 8);
  const ir::Type type = integer_type(size);
  return {builder, type, builder.append({.op = Op::byte_swap, .type = type, .size = size, .a = x})};
}

Word reverse_bits(Builder& builder, Word x, unsigned width) {
  for (const auto& [distance, byte] : {std::pair{1, 0x55}, {2, 0x33}, {4, 0x0f}}) {
    const Word down = (x >> distance) & (byte * every_byte);
    x = down | ((x & (byte * every_byte)) << distance);
  }
  return swap_bytes(builder, x, width);
}

Word rotate_left(Word x, Word count, unsigned width) {
  const Word up = x << (count & (width - 1));
  return up | (x >> (-count & (width - 1)));
}

Scalar compute_narrow(Builder& builder, Builtin builtin, const Type* type, Value value,
                      Value count) {
  const unsigned width = 8 * type->size();
  const ir::Type word_type = register_type(type);
  const Word extended(builder, word_type, value);
  const Word x = width < 32 && type->is_signed() ? extended & low_bits(width) : extended;
  const auto of_type = [&](Word word) { return Scalar{normalize(builder, type, word)}; };
  switch (builtin) {
    case Builtin::byte_swap: return of_type(swap_bytes(builder, x, width));
    case Builtin::bit_reverse: return of_type(reverse_bits(builder, x, width));
    case Builtin::rotate_left: return of_type(rotate_left(x, {builder, word_type, count}, width));
    case Builtin::rotate_right:
      return of_type(rotate_left(x, -Word(builder, word_type, count), width));
    case Builtin::absolute: {
      if (type->is_floating()) return {x & low_bits(width - 1)};
      const Word sign = extended.sign();
      return of_type((extended ^ sign) - sign);
    }
    case Builtin::count_leading_zeros: return {count_leading_zeros(x, width)};
    case Builtin::count_trailing_zeros: return {count_trailing_zeros(x, width)};
    case Builtin::count_sign_bits:
      return {count_leading_zeros(extended ^ extended.sign(), width) - 1};
    case Builtin::find_first_set: {
      const Word position = count_trailing_zeros(x, width) + 1;
      return {position & -x.is(Condition::not_equal, 0)};
    }
    case Builtin::population_count: return {count_ones(x, width)};
    case Builtin::parity: return {count_ones(x, width) & 1};
    default: internal_error("not a builtin on bits");
  }
}

// The second half counts only if the first is all zeros.
Word continue_count(Word first, Word second) { return first + (second & -(first >> 6)); }

Scalar compute_wide(Builder& builder, Builtin builtin, const Wide& x, Value count) {
  switch (builtin) {
    case Builtin::byte_swap:
      return {swap_bytes(builder, x.high, 64), swap_bytes(builder, x.low, 64)};
    case Builtin::bit_reverse:
      return {reverse_bits(builder, x.high, 64), reverse_bits(builder, x.low, 64)};
    case Builtin::rotate_left:
    case Builtin::rotate_right: {
      const Word given(builder, ir::Type::i64, count);
      const Word left = builtin == Builtin::rotate_left ? given : -given;
      const Wide up = wide_binary(builder, Op::shift_left, x, {left, left});
      const Wide down = wide_binary(builder, Op::shift_right, x, {-left, left});
      return wide_binary(builder, Op::bit_or, up, down);
    }
    case Builtin::absolute: return x.negated_if(x.high.sign());
    case Builtin::count_leading_zeros: {
      const Word first = count_leading_zeros(x.high, 64);
      return {continue_count(first, count_leading_zeros(x.low, 64))};
    }
    case Builtin::count_trailing_zeros: {
      const Word first = count_trailing_zeros(x.low, 64);
      return {continue_count(first, count_trailing_zeros(x.high, 64))};
    }
    case Builtin::population_count: {
      const Word first = count_ones(x.low, 64);
      return {first + count_ones(x.high, 64)};
    }
    case Builtin::parity: return {count_ones(x.low ^ x.high, 64) & 1};
    default: internal_error("this builtin has no 128-bit form");
  }
}

// Both operands and the result have one type, of 64 bits.
Checked add_checked(Builder& builder, bool adds, bool is_signed, Value left, Value right) {
  const Word a(builder, ir::Type::i64, left);
  const Word b(builder, ir::Type::i64, right);
  const Word sum = adds ? a + b : a - b;
  if (!is_signed) return {{sum}, adds ? sum.is(Condition::less, a) : a.is(Condition::less, b)};
  const Word changed = sum ^ a;
  return {{sum}, (changed & (adds ? sum ^ b : a ^ b)) >> 63};
}

// Whether the product of two unsigned numbers needs more than 128 bits.
Word product_overflows(const Wide& a, const Wide& b) {
  const Word a_is_long = a.high.is(Condition::not_equal, 0);
  Word lost = a_is_long & b.high.is(Condition::not_equal, 0);
  lost = lost | multiply_high(a.high, b.low);
  lost = lost | multiply_high(a.low, b.high);
  const Word first = a.high * b.low;
  const Word cross = first + a.low * b.high;
  return lost | (cross + multiply_high(a.low, b.low)).is(Condition::less, cross);
}

// Works with a third word, which holds the sign.
Checked compute_checked_wide(Builder& builder, const Type* wide_type, BinaryOp op, TypedScalar left,
                             TypedScalar right, const Type* result) {
  const Wide a(builder, convert(builder, left.value, left.type, wide_type));
  const Wide b(builder, convert(builder, right.value, right.type, wide_type));
  const Word zero = a.low.constant(0);
  const Word a_top = left.type->is_signed() ? a.high.sign() : zero;
  const Word b_top = right.type->is_signed() ? b.high.sign() : zero;
  const Wide exact(builder, arithmetic(builder, op, wide_type, a, b));
  Word top = zero;
  Word lost = zero;
  if (op == BinaryOp::add) {
    top = a_top + b_top;
    top = top + exact.is_below(a);
  } else if (op == BinaryOp::subtract) {
    top = a_top - b_top;
    top = top - a.is_below(b);
  } else {
    const Wide magnitude = a.negated_if(a_top);
    lost = product_overflows(magnitude, b.negated_if(b_top));
    top = a_top ^ b_top;
    top = top & -(exact.low | exact.high).is(Condition::not_equal, 0);
  }
  const Scalar wrapped = convert(builder, exact, wide_type, result);
  const Wide kept(builder, convert(builder, wrapped, result, wide_type));
  lost = lost | (top ^ (result->is_signed() ? kept.high.sign() : zero));
  lost = lost | (kept.low ^ exact.low);
  lost = lost | (kept.high ^ exact.high);
  return {wrapped, lost.is(Condition::not_equal, 0)};
}

}  // namespace

Scalar compute_bits(Builder& builder, Builtin builtin, TypedScalar operand, Value count) {
  if (is_wide(operand.type)) return compute_wide(builder, builtin, {builder, operand.value}, count);
  return compute_narrow(builder, builtin, operand.type, operand.value.low, count);
}

Checked compute_checked(Builder& builder, const types::TypeTable& types, BinaryOp op,
                        TypedScalar left, TypedScalar right, const Type* result) {
  const uint64_t size = std::max({left.type->size(), right.type->size(), result->size()});
  if (size == 16) {
    return compute_checked_wide(builder, types.integer_of_size(16, false), op, left, right, result);
  }
  const auto matches_result = [&](const Type* type) {
    return type->size() == result->size() && type->is_signed() == result->is_signed();
  };
  if (size == 8 && op != BinaryOp::multiply && matches_result(left.type) &&
      matches_result(right.type)) {
    return add_checked(builder, op == BinaryOp::add, result->is_signed(), left.value.low,
                       right.value.low);
  }
  // At twice the width, no answer that overflows has the bits of one that does not.
  const Type* doubled = types.integer_of_size(size == 8 ? 16 : 8, false);
  const Scalar a = convert(builder, left.value, left.type, doubled);
  const Scalar b = convert(builder, right.value, right.type, doubled);
  const Scalar exact = arithmetic(builder, op, doubled, a, b);
  const Scalar wrapped = convert(builder, exact, doubled, result);
  const Scalar kept = convert(builder, wrapped, result, doubled);
  return {wrapped, builder.truth(compare(builder, BinaryOp::not_equal, doubled, kept, exact))};
}

}  // namespace osmia::lower
