#include "facts/range.h"

#include <algorithm>
#include <bit>

#include "ir/evaluate.h"

namespace osmia::facts {
namespace {

using ir::Condition;
using ir::Op;
using ir::Type;

constexpr int64_t two_to_32 = int64_t{1} << 32;

uint64_t bits_up_to(uint64_t value) { return low_bits(std::bit_width(value)); }

Interval all_of(Type type) {
  return type == Type::i32 ? Interval{INT32_MIN, INT32_MAX} : Interval{};
}

struct UnsignedInterval {
  uint64_t min;
  uint64_t max;
};

UnsignedInterval unsigned_interval(const Range& range, Type type) {
  const uint64_t mask = low_bits(width_of(type));
  const Interval values = range.interval(type);
  if (values.min >= 0 || values.max < 0) return {values.min & mask, values.max & mask};
  if (type == Type::i32 && range.has_zero_upper_half()) return unsigned_interval(range, Type::i64);
  return {0, range.bits() & mask};
}

template <class Bounds>
std::optional<bool> is_less(Bounds a, Bounds b) {
  if (a.max < b.min) return true;
  if (a.min >= b.max) return false;
  return std::nullopt;
}

// The interval from two exact bounds, or everything if either overflows the type.
Interval checked(Type type, __int128 min, __int128 max) {
  const Interval all = all_of(type);
  if (min < all.min || max > all.max) return all;
  return {static_cast<int64_t>(min), static_cast<int64_t>(max)};
}

Range range_of_sum(const ir::Instruction& instruction, const Range& a, const Range& b) {
  const Type type = instruction.type;
  const Interval x = a.interval(type);
  const Interval y = b.interval(type);
  const uint64_t aligned = ~low_bits(std::countr_zero(a.bits() | b.bits()));
  if (instruction.op == Op::add) {
    const bool carries = (a.bits() & b.bits()) != 0;
    return Range::between(type, checked(type, __int128{x.min} + y.min, __int128{x.max} + y.max),
                          carries ? aligned : a.bits() | b.bits());
  }
  // These may be packet pointers, loaded as 32 bits, whose difference is unknown.
  if (type != Type::i32 && a.bits() == UINT32_MAX && b.bits() == UINT32_MAX) return {};
  return Range::between(type, checked(type, __int128{x.min} - y.max, __int128{x.max} - y.min),
                        aligned);
}

// The verifier follows these operations only by a constant.
Range range_by_constant(Op op, Type type, const Range& a, uint64_t b, uint64_t bits) {
  const Interval x = a.interval(type);
  const unsigned count = b & (width_of(type) - 1);
  Interval result = all_of(type);
  switch (op) {
    case Op::mul: {
      const uint64_t limit = low_bits(width_of(type) / 2);
      if (x.min < 0 || static_cast<uint64_t>(x.max) > limit || b > limit) {
        return Range::between(type, result, ~low_bits(std::countr_zero(bits)));
      }
      result = checked(type, __int128{x.min} * b, __int128{x.max} * b);
      break;
    }
    case Op::shift_left:
      if (x.min >= 0) result = checked(type, __int128{x.min} << count, __int128{x.max} << count);
      break;
    case Op::shift_right:
      if (count > 0) {
        const UnsignedInterval values = unsigned_interval(a, type);
        result = checked(type, values.min >> count, values.max >> count);
      }
      break;
    case Op::signed_shift_right:
      result = {x.min >> count, x.max >> count};
      // Its 64-bit bounds are not rebuilt from a 32-bit one.
      if (type == Type::i32 && x.min < 0) bits = UINT32_MAX;
      break;
    case Op::bit_or:
    case Op::bit_xor: break;
    default: return {};
  }
  return Range::between(type, result, bits);
}

Range range_of_extension(const ir::Instruction& instruction, const Range& a) {
  const unsigned width = 8 * instruction.size;
  const Interval low = a.interval(Type::i32);
  if (instruction.op == Op::zero_extend) {
    if (width == 32) return Range::between(Type::i32, low, a.bits());
    const bool is_kept = low.min >= 0 && static_cast<uint64_t>(low.max) <= low_bits(width);
    return Range::between(Type::i32, is_kept ? low : all_of(Type::i32), a.bits() & low_bits(width));
  }
  // Two shifts keep the bounds only of a value that is not negative.
  if (low.min >= 0 && low.fits_signed(width)) return Range::between(Type::i32, low, a.bits());
  const int64_t half = int64_t{1} << (width - 1);
  return Range::between(instruction.type, {-half, half - 1});
}

}  // namespace

Range Range::exactly(uint64_t value) {
  Range range;
  range.bits_ = value;
  range.whole_ = {static_cast<int64_t>(value), static_cast<int64_t>(value)};
  range.low_min_ = range.low_max_ = static_cast<int32_t>(value);
  return range;
}

Range Range::within(uint64_t bits) { return between(Type::i64, {}, bits); }

Range Range::between(Type type, Interval interval, uint64_t bits) {
  Range range;
  range.bits_ = bits & low_bits(width_of(type));
  range.narrow(type, interval);
  range.tighten();
  return range;
}

// An empty intersection means that the code is dead, where any answer is right.
void Range::narrow(Type type, Interval limits) {
  const Interval old = interval(type);
  const Interval both{std::max(old.min, limits.min), std::min(old.max, limits.max)};
  if (both.min > both.max) return;
  if (type == Type::i32) {
    low_min_ = static_cast<int32_t>(both.min);
    low_max_ = static_cast<int32_t>(both.max);
  } else {
    whole_ = both;
  }
}

// Lets each of the three views sharpen the others.
void Range::tighten() {
  if (bits_ <= INT64_MAX) narrow(Type::i64, {0, static_cast<int64_t>(bits_)});
  if (whole_.min >= 0) bits_ &= bits_up_to(whole_.max);
  if (static_cast<int32_t>(bits_) >= 0) narrow(Type::i32, {0, static_cast<int32_t>(bits_)});
  if (whole_.fits_signed(32)) narrow(Type::i32, whole_);
  if (low_min_ >= 0) bits_ &= ~uint64_t{UINT32_MAX} | bits_up_to(low_max_);
  if (has_zero_upper_half()) {
    if (low_min_ >= 0) narrow(Type::i64, {low_min_, low_max_});
    if (low_max_ < 0) narrow(Type::i64, {low_min_ + two_to_32, low_max_ + two_to_32});
  }
  if (whole_.is_single()) *this = exactly(whole_.min);
}

Range Range::join(const Range& other) const {
  Range range;
  range.bits_ = bits_ | other.bits_;
  range.whole_ = {std::min(whole_.min, other.whole_.min), std::max(whole_.max, other.whole_.max)};
  range.low_min_ = std::min(low_min_, other.low_min_);
  range.low_max_ = std::max(low_max_, other.low_max_);
  return range;
}

Range Range::without_upper_half() const {
  Range range = *this;
  range.bits_ |= ~uint64_t{UINT32_MAX};
  range.whole_ = {};
  return range;
}

Range Range::given(Condition condition, Type type, uint64_t limit) const {
  const uint64_t mask = low_bits(width_of(type));
  const int64_t value = sign_extend(limit, width_of(type));
  const Interval all = all_of(type);
  // A 32-bit comparison makes the verifier forget the bounds of a wider value.
  Range range = type == Type::i32 && !has_zero_upper_half() ? without_upper_half() : *this;
  const bool is_natural = is_nonnegative(type) && value >= 0;
  switch (condition) {
    case Condition::equal: range.narrow(type, {value, value}); break;
    case Condition::not_equal:
      // Old verifiers learn nothing here. A constant is safe to know, as it replaces its uses.
      if (bits_ == 1 && value == 0) return exactly(1);
      if (bits_ == 1 && value == 1) return exactly(0);
      break;
    case Condition::less:
      if (value > 0) range.narrow(type, {0, value - 1});
      break;
    case Condition::less_equal:
      if (value >= 0) range.narrow(type, {0, value});
      break;
    case Condition::greater:
    case Condition::greater_equal: {
      const int step = condition == Condition::greater;
      if (is_natural && value < all.max) range.narrow(type, {value + step, all.max});
      // Only the negative values are large enough.
      if (value > 0 && interval(type).min < 0 && interval(type).max < value)
        range.narrow(type, {all.min, -1});
      break;
    }
    case Condition::signed_less:
      if (value > all.min) range.narrow(type, {all.min, value - 1});
      break;
    case Condition::signed_less_equal: range.narrow(type, {all.min, value}); break;
    case Condition::signed_greater:
      if (value < all.max) range.narrow(type, {value + 1, all.max});
      break;
    case Condition::signed_greater_equal: range.narrow(type, {value, all.max}); break;
    case Condition::no_bits: range.bits_ &= ~(limit & mask); break;
    case Condition::any_bits: break;
  }
  range.tighten();
  return range;
}

Range range_of(const ir::Instruction& instruction, const Range& a, const Range& b) {
  const Op op = instruction.op;
  const Type type = instruction.type;
  if (op == Op::constant) return Range::exactly(instruction.bits());
  if (op == Op::load) return Range::within(low_bits(8 * instruction.size));
  if (!is_pure(op)) return {};
  if (op == Op::compare) {
    const std::optional<bool> outcome = decide(instruction.condition, type, a, b);
    return outcome ? Range::exactly(*outcome) : Range::within(1);
  }

  const Type operand_type = is_binary(op) ? type : Type::i64;
  const std::optional<uint64_t> x = a.constant(operand_type);
  const std::optional<uint64_t> y = instruction.b ? b.constant(operand_type) : 0;
  if (instruction.a && x && y) {
    if (const auto value = evaluate(instruction, *x, *y)) return Range::exactly(*value);
  }

  if (op == Op::zero_extend || op == Op::sign_extend) return range_of_extension(instruction, a);
  if (!is_binary(op) || type == Type::ptr) return {};
  if (op == Op::add || op == Op::sub) return range_of_sum(instruction, a, b);
  if (op == Op::bit_and) {
    const uint64_t max = std::min(unsigned_interval(a, type).max, unsigned_interval(b, type).max);
    return Range::between(type, checked(type, 0, max), a.bits() & b.bits());
  }
  if (!y) return {};
  return range_by_constant(op, type, a, *y, true_bits_of(instruction, a.bits(), b.bits(), y));
}

uint64_t true_bits_of(const ir::Instruction& instruction, uint64_t a, uint64_t b,
                      std::optional<uint64_t> constant_b) {
  const unsigned width = width_of(instruction.type);
  const uint64_t all = low_bits(width);
  const uint64_t sized = low_bits(8 * instruction.size);
  if (is_binary(instruction.op)) {
    a &= all;
    b &= all;
  }
  const unsigned count = constant_b.value_or(0) & (width - 1);
  switch (instruction.op) {
    case Op::constant: return instruction.bits();
    case Op::load:
    case Op::packet_load: return sized;
    case Op::zero_extend: return a & sized;
    case Op::sign_extend: return a & sized & ~(sized >> 1) ? all : a & sized;
    case Op::byte_swap: return __builtin_bswap64(a) >> (64 - 8 * instruction.size);
    case Op::compare: return 1;
    case Op::bit_and: return a & b;
    case Op::bit_or:
    case Op::bit_xor: return a | b;
    case Op::add:
      if (instruction.type == Type::ptr) return all;
      return (a & b) == 0 ? a | b : low_bits(std::bit_width(a | b) + 1) & all;
    case Op::mul:
      return low_bits(std::bit_width(a) + std::bit_width(b)) & all &
             ~low_bits(std::countr_zero(a) + std::countr_zero(b));
    case Op::unsigned_divide: return bits_up_to(a);
    case Op::unsigned_remainder:
      return bits_up_to(constant_b.value_or(0) ? std::min(a, *constant_b - 1) : a);
    case Op::shift_left: return constant_b ? (a << count) & all : all;
    case Op::shift_right: return constant_b ? a >> count : bits_up_to(a);
    case Op::signed_shift_right:
      return constant_b ? (sign_extend(a, width) >> count) & all : bits_up_to(a);
    case Op::sub:
    case Op::negate:
    case Op::signed_divide:
    case Op::signed_remainder: return all;
    default: return is_atomic(instruction.op) ? sized : UINT64_MAX;
  }
}

std::optional<bool> decide(Condition condition, Type type, const Range& a, const Range& b) {
  const std::optional<uint64_t> x = a.constant(type);
  const std::optional<uint64_t> y = b.constant(type);
  if (x && y) return holds(condition, type, *x, *y);
  switch (condition) {
    case Condition::equal: {
      const Interval first = a.interval(type);
      const Interval second = b.interval(type);
      const bool differ = first.max < second.min || second.max < first.min ||
                          (y && (*y & ~a.bits())) || (x && (*x & ~b.bits()));
      return differ ? std::optional(false) : std::nullopt;
    }
    case Condition::any_bits:
      if (a.bits() & b.bits() & low_bits(width_of(type))) return std::nullopt;
      return false;
    case Condition::less: return is_less(unsigned_interval(a, type), unsigned_interval(b, type));
    case Condition::signed_less: return is_less(a.interval(type), b.interval(type));
    case Condition::greater:
    case Condition::signed_greater: return decide(mirrored(condition), type, b, a);
    default: {
      const std::optional<bool> opposite = decide(inverse(condition), type, a, b);
      return opposite ? std::optional(!*opposite) : std::nullopt;
    }
  }
}

}  // namespace osmia::facts
