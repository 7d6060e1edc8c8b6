#include "lower/wide.h"

#include "support/fatal.h"

namespace osmia::lower {
namespace {

constexpr ir::Type i64 = ir::Type::i64;

// The bits that cross between the halves move in two steps, so that a count of zero moves none.
Wide shift_left(const Wide& value, Word count) {
  const Word within = count & 63;
  const Word low = value.low << within;
  const Word high = (value.high << within) | ((value.low >> 1) >> (within ^ 63));
  const Word is_long = -((count >> 6) & 1);
  return {low & ~is_long, is_long.select(low, high)};
}

Wide shift_right(const Wide& value, Word count, bool is_signed) {
  const Word within = count & 63;
  const Word high = value.high.shift_right(is_signed, within);
  const Word low = (value.low >> within) | ((value.high << 1) << (within ^ 63));
  const Word is_long = -((count >> 6) & 1);
  return {is_long.select(high, low),
          is_signed ? is_long.select(value.high.sign(), high) : high & ~is_long};
}

Wide add_parameters(Builder& builder, BlockId block) {
  const Value low = builder.function().add_parameter(block, i64);
  return {builder, {low, builder.function().add_parameter(block, i64)}};
}

// Long division, one bit a round. A round has no branch, so that the verifier walks one path.
Wide divide_bitwise(Builder& builder, const Wide& dividend, const Wide& divisor,
                    bool wants_remainder) {
  const BlockId header = builder.add_block();
  const BlockId body = builder.add_block();
  const BlockId done = builder.add_block();
  const Word zero = dividend.low.constant(0);
  // The dividend's bits leave `quotient` at the top as the answer's bits enter at the bottom.
  const Wide quotient = add_parameters(builder, header);
  const Wide rest = add_parameters(builder, header);
  const Word round(builder, i64, builder.function().add_parameter(header, i64));
  builder.function()[header].unrolling = {ir::Unrolling::Kind::never, 0, builder.location()};
  builder.jump(header, {dividend.low, dividend.high, zero, zero, zero});
  builder.begin(header);
  builder.branch({Condition::less, i64, round, zero.constant(128)}, body, done);

  builder.begin(body);
  const Wide doubled{(rest.low << 1) | (quotient.high >> 63), (rest.high << 1) | (rest.low >> 63)};
  const Word borrow = doubled.is_below(divisor);
  const Word mask = borrow - 1;
  const Wide reduced = doubled - Wide{divisor.low & mask, divisor.high & mask};
  builder.jump(header,
               {(quotient.low << 1) | (borrow ^ 1), (quotient.high << 1) | (quotient.low >> 63),
                reduced.low, reduced.high, round + 1});
  builder.begin(done);
  return wants_remainder ? rest : quotient;
}

Wide divide_unsigned(Builder& builder, const Wide& dividend, const Wide& divisor,
                     bool wants_remainder) {
  const BlockId narrow = builder.add_block();
  const BlockId wide = builder.add_block();
  const BlockId done = builder.add_block();
  const Wide result = add_parameters(builder, done);
  const Word zero = dividend.low.constant(0);
  builder.branch({Condition::equal, i64, dividend.high | divisor.high, zero}, narrow, wide);
  builder.begin(narrow);
  const Op op = wants_remainder ? Op::unsigned_remainder : Op::unsigned_divide;
  builder.jump(done, {builder.binary(op, i64, dividend.low, divisor.low), zero});
  builder.begin(wide);
  const Wide answer = divide_bitwise(builder, dividend, divisor, wants_remainder);
  builder.jump(done, {answer.low, answer.high});
  builder.begin(done);
  return result;
}

Wide divide_signed(Builder& builder, const Wide& dividend, const Wide& divisor,
                   bool wants_remainder) {
  const Word dividend_sign = dividend.high.sign();
  const Word divisor_sign = divisor.high.sign();
  const Wide numerator = dividend.negated_if(dividend_sign);
  const Wide denominator = divisor.negated_if(divisor_sign);
  const Wide magnitude = divide_unsigned(builder, numerator, denominator, wants_remainder);
  return magnitude.negated_if(wants_remainder ? dividend_sign : dividend_sign ^ divisor_sign);
}

}  // namespace

Wide Wide::operator+(const Wide& other) const {
  const Word sum = low + other.low;
  const Word carry = sum.is(Condition::less, low);
  return {sum, high + other.high + carry};
}

Wide Wide::operator-(const Wide& other) const {
  const Word borrow = low.is(Condition::less, other.low);
  return {low - other.low, high - other.high - borrow};
}

Wide Wide::operator*(const Wide& other) const {
  const Word carried = multiply_high(low, other.low);
  const Word partial = carried + low * other.high;
  return {low * other.low, partial + high * other.low};
}

Wide Wide::operator-() const { return Wide{low.constant(0), low.constant(0)} - *this; }

Wide Wide::negated_if(Word mask) const { return Wide{low ^ mask, high ^ mask} - Wide{mask, mask}; }

Word Wide::is_below(const Wide& other, bool is_signed) const {
  const Word by_high = high.is(is_signed ? Condition::signed_less : Condition::less, other.high);
  const Word is_tied = high.is(Condition::equal, other.high);
  return by_high | (is_tied & low.is(Condition::less, other.low));
}

Word multiply_high(Word a, Word b) {
  const Word a_low = a & UINT32_MAX;
  const Word b_low = b & UINT32_MAX;
  const Word a_high = a >> 32;
  const Word b_high = b >> 32;
  const Word bottom = (a_low * b_low) >> 32;
  const Word first = a_high * b_low + bottom;
  const Word first_low = first & UINT32_MAX;
  const Word second = (a_low * b_high + first_low) >> 32;
  const Word top = a_high * b_high + second;
  return top + (first >> 32);
}

Wide wide_binary(Builder& builder, Op op, Scalar left, Scalar right) {
  const Wide a(builder, left);
  const Wide b(builder, right);
  switch (op) {
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::unsigned_divide: return divide_unsigned(builder, a, b, false);
    case Op::unsigned_remainder: return divide_unsigned(builder, a, b, true);
    case Op::signed_divide: return divide_signed(builder, a, b, false);
    case Op::signed_remainder: return divide_signed(builder, a, b, true);
    case Op::bit_and: return {a.low & b.low, a.high & b.high};
    case Op::bit_or: return {a.low | b.low, a.high | b.high};
    case Op::bit_xor: return {a.low ^ b.low, a.high ^ b.high};
    case Op::shift_left: return shift_left(a, b.low);
    case Op::shift_right: return shift_right(a, b.low, false);
    case Op::signed_shift_right: return shift_right(a, b.low, true);
    default: internal_error("not a binary operation");
  }
}

Test wide_compare(Builder& builder, Condition condition, Scalar left, Scalar right) {
  using enum Condition;
  const Wide a(builder, left);
  const Wide b(builder, right);
  const Value zero = a.low.constant(0);
  switch (condition) {
    case equal:
    case not_equal: {
      const Word low = a.low ^ b.low;
      return {condition, i64, low | (a.high ^ b.high), zero};
    }
    case less:
    case signed_less: return {not_equal, i64, a.is_below(b, condition == signed_less), zero};
    case greater_equal:
    case signed_greater_equal:
      return wide_compare(builder, ir::inverse(condition), left, right).inverse();
    default: return wide_compare(builder, ir::mirrored(condition), right, left);
  }
}

}  // namespace osmia::lower
