#pragma once

#include <cstdint>
#include <optional>

#include "ir/instruction.h"
#include "support/bits.h"

namespace osmia::facts {

struct Interval {
  int64_t min = INT64_MIN;
  int64_t max = INT64_MAX;

  bool operator==(const Interval&) const = default;
  bool is_single() const { return min == max; }
  bool fits_signed(unsigned bits) const {
    return osmia::fits_signed(min, bits) && osmia::fits_signed(max, bits);
  }
};

// What the verifier of the oldest supported kernel can deduce about a register. Nothing more may
// be known here: a check or a mask is removed when this shows it to be redundant, and the verifier
// must then be able to do without it.
class Range {
 public:
  Range() = default;
  static Range exactly(uint64_t value);
  // Any value that has no other bits than these.
  static Range within(uint64_t bits);
  // For i32, the interval is that of the low half, and the upper half is zero.
  static Range between(ir::Type type, Interval interval, uint64_t bits = UINT64_MAX);

  bool operator==(const Range&) const = default;

  uint64_t bits() const { return bits_; }
  // As a signed number of the type's width.
  Interval interval(ir::Type type) const {
    return type == ir::Type::i32 ? Interval{low_min_, low_max_} : whole_;
  }
  bool is_nonnegative(ir::Type type) const { return interval(type).min >= 0; }
  bool has_zero_upper_half() const { return bits_ <= UINT32_MAX; }
  // Zero-extended from the type's width.
  std::optional<uint64_t> constant(ir::Type type = ir::Type::i64) const {
    const Interval values = interval(type);
    if (!values.is_single()) return std::nullopt;
    return values.min & low_bits(width_of(type));
  }

  // Covers both.
  Range join(const Range& other) const;
  // What is known once `this condition limit` is found to hold.
  Range given(ir::Condition condition, ir::Type type, uint64_t limit) const;
  Range without_upper_half() const;

 private:
  void narrow(ir::Type type, Interval interval);
  void tighten();

  uint64_t bits_ = UINT64_MAX;  // those that may be set
  Interval whole_;
  int32_t low_min_ = INT32_MIN;
  int32_t low_max_ = INT32_MAX;
};

// The range of an instruction's value, from those of its operands.
Range range_of(const ir::Instruction& instruction, const Range& a, const Range& b);

// The bits that an instruction's value can truly have, from those of its operands. The verifier
// may know less.
uint64_t true_bits_of(const ir::Instruction& instruction, uint64_t a, uint64_t b,
                      std::optional<uint64_t> constant_b);

// The outcome of a comparison, if the ranges decide it.
std::optional<bool> decide(ir::Condition condition, ir::Type type, const Range& a, const Range& b);

}  // namespace osmia::facts
