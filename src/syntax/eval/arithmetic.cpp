#include "syntax/eval/arithmetic.h"

#include <bit>
#include <cmath>

namespace osmia::syntax {

using types::Type;

namespace {

template <class T>
bool compare(BinaryOp op, T a, T b) {
  switch (op) {
    case BinaryOp::equal: return a == b;
    case BinaryOp::not_equal: return a != b;
    case BinaryOp::less: return a < b;
    case BinaryOp::less_equal: return a <= b;
    case BinaryOp::greater: return a > b;
    default: return a >= b;
  }
}

UInt128 magnitude(UInt128 value, const Type* type) {
  return is_negative(value, type) ? -value : value;
}

UInt128 reverse_groups(UInt128 x, unsigned bits, unsigned group) {
  UInt128 result = 0;
  for (unsigned done = 0; done < bits; done += group, x >>= group) {
    result = result << group | (x & ((1U << group) - 1));
  }
  return result;
}

UInt128 rotate_left(UInt128 x, unsigned count, unsigned bits) {
  return count == 0 ? x : x << count | x >> (bits - count);
}

}  // namespace

UInt128 extend(UInt128 value, unsigned bits, bool is_signed) {
  const unsigned spare = 128 - bits;
  value <<= spare;
  return is_signed ? static_cast<UInt128>(static_cast<Int128>(value) >> spare) : value >> spare;
}

UInt128 wrap(UInt128 value, const Type* type) {
  if (type->size() == 1 && type->is_bool()) return value != 0;
  return extend(value, 8 * type->size(), type->is_signed());
}

bool is_representable(UInt128 value, const Type* from, const Type* to) {
  return wrap(value, to) == value && is_negative(value, from) == is_negative(value, to);
}

std::string to_decimal(UInt128 value, const Type* type) {
  return is_negative(value, type) ? format("{}", static_cast<Int128>(value)) : format("{}", value);
}

std::optional<UInt128> apply(BinaryOp op, UInt128 a, UInt128 b, const Type* type) {
  switch (op) {
    case BinaryOp::add: return wrap(a + b, type);
    case BinaryOp::subtract: return wrap(a - b, type);
    case BinaryOp::multiply: return wrap(a * b, type);
    case BinaryOp::bit_and: return a & b;
    case BinaryOp::bit_or: return a | b;
    case BinaryOp::bit_xor: return a ^ b;
    case BinaryOp::divide: {
      if (b == 0) return {};
      const UInt128 quotient = magnitude(a, type) / magnitude(b, type);
      return wrap(is_negative(a ^ b, type) ? -quotient : quotient, type);
    }
    case BinaryOp::remainder: {
      if (b == 0) return {};
      const UInt128 remainder = magnitude(a, type) % magnitude(b, type);
      return is_negative(a, type) ? -remainder : remainder;
    }
    case BinaryOp::shift_left:
      if (b >= 8 * type->size()) return {};
      return wrap(a << b, type);
    case BinaryOp::shift_right:
      if (b >= 8 * type->size()) return {};
      return type->is_signed() ? static_cast<UInt128>(static_cast<Int128>(a) >> b) : a >> b;
    default: return type->is_signed() ? compare<Int128>(op, a, b) : compare(op, a, b);
  }
}

double apply(BinaryOp op, double a, double b) {
  switch (op) {
    case BinaryOp::add: return a + b;
    case BinaryOp::subtract: return a - b;
    case BinaryOp::multiply: return a * b;
    case BinaryOp::divide: return a / b;
    default: return compare(op, a, b);
  }
}

std::optional<UInt128> apply(Builtin builtin, UInt128 x, UInt128 count, const Type* type) {
  const unsigned bits = 8 * type->size();
  const UInt128 raw = extend(x, bits, false);
  switch (builtin) {
    case Builtin::byte_swap: return reverse_groups(raw, bits, 8);
    case Builtin::bit_reverse: return reverse_groups(raw, bits, 1);
    case Builtin::rotate_left: return rotate_left(raw, count % bits, bits);
    case Builtin::rotate_right: return rotate_left(raw, -count % bits, bits);
    case Builtin::absolute: return magnitude(x, type);
    case Builtin::count_leading_zeros: return bits - std::bit_width(raw);
    case Builtin::count_trailing_zeros: return raw ? std::countr_zero(raw) : bits;
    case Builtin::count_sign_bits: return bits - 1 - std::bit_width(is_negative(x, type) ? ~x : x);
    case Builtin::find_first_set: return raw ? std::countr_zero(raw) + 1 : 0;
    case Builtin::population_count: return std::popcount(raw);
    case Builtin::parity: return std::popcount(raw) % 2;
    default: return {};
  }
}

double round_to(double value, const Type* type) {
  return type->size() == sizeof(float) ? static_cast<float>(value) : value;
}

double to_floating(UInt128 value, const Type* from, const Type* to) {
  const UInt128 size = magnitude(value, from);
  const double result =
      to->size() == sizeof(float) ? static_cast<float>(size) : static_cast<double>(size);
  return is_negative(value, from) ? -result : result;
}

UInt128 to_integer(double value, const Type* to) {
  if (to->is_bool()) return value != 0;
  if (std::isnan(value)) return 0;
  const int bits = static_cast<int>(8 * to->size()) - (to->is_signed() ? 1 : 0);
  const UInt128 largest = extend(~UInt128{0}, bits, false);
  const double limit = std::ldexp(1.0, bits);
  if (value >= limit) return largest;
  if (value >= 0) return static_cast<UInt128>(value);
  if (!to->is_signed()) return 0;
  return value <= -limit ? ~largest : -static_cast<UInt128>(-value);
}

}  // namespace osmia::syntax
