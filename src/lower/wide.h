#pragma once

// 128-bit arithmetic, in line: BPF has no runtime library.

#include "lower/scalar.h"

namespace osmia::lower {

struct Wide {
  Word low, high;

  Wide(Word low_half, Word high_half) : low(low_half), high(high_half) {}
  Wide(Builder& builder, Scalar value)
      : low(builder, ir::Type::i64, value.low), high(builder, ir::Type::i64, value.high) {}

  operator Scalar() const { return {low, high}; }

  Wide operator+(const Wide& other) const;
  Wide operator-(const Wide& other) const;
  Wide operator*(const Wide& other) const;
  Wide operator-() const;
  // `mask` is all ones or none.
  Wide negated_if(Word mask) const;
  // One or zero.
  Word is_below(const Wide& other, bool is_signed = false) const;
};

// The upper half of the unsigned product of two 64-bit words.
Word multiply_high(Word a, Word b);

// For an operation that ir::is_binary().
Wide wide_binary(Builder& builder, Op op, Scalar left, Scalar right);
Test wide_compare(Builder& builder, Condition condition, Scalar left, Scalar right);

}  // namespace osmia::lower
