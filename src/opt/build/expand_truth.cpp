#include <bit>

#include "opt/build/expand.h"

namespace osmia::opt {
namespace {

using ir::Condition;
using ir::Op;
using ir::Type;
using ir::Value;

// Computes comparisons from the sign of a difference.
class Arithmetic {
 public:
  explicit Arithmetic(Builder& builder) : builder_(builder) {}

  Value compare(Comparison comparison);

 private:
  Value apply(Op op, Value a, Value b) { return builder_.binary(op, Type::i64, a, b); }
  Value sign_of(Value value) { return builder_.binary(Op::shift_right, Type::i64, value, 63); }
  bool are_natural(Value a, Value b) const {
    return (builder_.true_bits(a) | builder_.true_bits(b)) >> 63 == 0;
  }
  Value is_nonzero(Value value);
  Value is_less(Value a, Value b, bool is_signed);

  Builder& builder_;
};

Value Arithmetic::is_nonzero(Value value) {
  const Value negated = builder_.add({.op = Op::negate, .type = Type::i64, .a = value});
  return sign_of(builder_.true_bits(value) >> 63 ? apply(Op::bit_or, negated, value) : negated);
}

Value Arithmetic::is_less(Value a, Value b, bool is_signed) {
  if (is_signed && builder_.constant_of(b) == 0) return sign_of(a);
  const auto is_small = [&](Value value) {
    return builder_.range(value).interval(Type::i64).fits_signed(62);
  };
  const Value difference = apply(Op::sub, a, b);
  if (are_natural(a, b) || (is_signed && is_small(a) && is_small(b))) {
    return sign_of(difference);
  }
  // Where the top bits differ, one of them is the answer; elsewhere the difference cannot overflow.
  const Value decisive = is_signed ? a : b;
  const Value correction =
      apply(Op::bit_and, apply(Op::bit_xor, a, b), apply(Op::bit_xor, difference, decisive));
  return sign_of(apply(Op::bit_xor, difference, correction));
}

Value Arithmetic::compare(Comparison comparison) {
  auto& [condition, type, a, b] = comparison;
  if (type == Type::i32) {
    // The last shift bounds the result, whatever the verifier knows of these.
    builder_.set_unobserved(true);
    for (Value* side : {&a, &b}) {
      *side =
          is_signed(condition) ? builder_.sign_extend(*side, 4) : builder_.zero_extend(*side, 4);
    }
    builder_.set_unobserved(false);
  }
  if (are_natural(a, b)) {
    const auto before = [&](Value value) { return builder_.binary(Op::add, Type::i64, value, -1); };
    switch (condition) {
      case Condition::equal: return sign_of(before(apply(Op::bit_xor, a, b)));
      case Condition::less_equal:
      case Condition::signed_less_equal: return sign_of(before(apply(Op::sub, a, b)));
      case Condition::greater_equal:
      case Condition::signed_greater_equal: return sign_of(apply(Op::sub, before(b), a));
      default: break;
    }
  }
  switch (condition) {
    case Condition::not_equal: return is_nonzero(apply(Op::bit_xor, a, b));

    case Condition::any_bits: {
      const Value common = apply(Op::bit_and, a, b);
      const uint64_t bits = builder_.true_bits(common);
      if (!std::has_single_bit(bits)) return is_nonzero(common);
      return builder_.binary(Op::shift_right, Type::i64, common, std::countr_zero(bits));
    }
    case Condition::less:
    case Condition::signed_less: return is_less(a, b, is_signed(condition));
    case Condition::greater:
    case Condition::signed_greater: return is_less(b, a, is_signed(condition));
    default:
      return builder_.binary(Op::bit_xor, Type::i64, compare({inverse(condition), Type::i64, a, b}),
                             1);
  }
}

// An integer may hold a pointer, on which the verifier allows no such arithmetic.
bool may_be_pointer(const Builder& builder, Value value) {
  const ir::Instruction root = builder[builder.provenance().root(value)];
  return builder[value].type == Type::ptr || root.type == Type::ptr;
}

}  // namespace

Value expand_truth_value(Builder& builder, const ir::Instruction& compare, bool is_number) {
  Comparison comparison{compare.condition, compare.type, compare.a, compare.b};
  if (const auto outcome = builder.decide(comparison)) return builder.constant(*outcome);
  const bool is_bit =
      builder.constant_of(comparison.b) == 0 && builder.true_bits(comparison.a) == 1;
  if (is_bit && comparison.condition == Condition::not_equal) return comparison.a;
  if (is_bit && comparison.condition == Condition::equal) {
    return builder.binary(Op::bit_xor, Type::i64, comparison.a, 1);
  }
  if (is_number && comparison.type != Type::ptr && !may_be_pointer(builder, comparison.a) &&
      !may_be_pointer(builder, comparison.b)) {
    return Arithmetic(builder).compare(comparison);
  }
  auto [holds, fails] = builder.fork(comparison);
  Arrival ends[] = {{std::move(holds), {builder.constant(1)}},
                    {std::move(fails), {builder.constant(0)}}};
  const Type type = Type::i64;
  return builder.join(ends, {&type, 1})[0];
}

}  // namespace osmia::opt
