#include <bit>

#include "opt/build/rewrites.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

// An index, as `scale * operand + offset` with a positive offset and no overflow.
struct Index {
  Value operand;
  int64_t offset;
};

// Takes the constant out of `(x + c)` or `(x + c) << k`, where the verifier has bounds for x.
std::optional<Index> split_index(Builder& builder, Value value) {
  const ir::Instruction outer = builder[value];
  const bool is_scaled = (outer.op == Op::shift_left || outer.op == Op::mul) &&
                         builder.constant_of(outer.b) && builder.can_bypass(value);
  const Value inner_value = is_scaled ? outer.a : value;
  const ir::Instruction inner = builder[inner_value];
  if (inner.op != Op::add || !builder.can_bypass(inner_value)) {
    return std::nullopt;
  }
  const uint64_t offset = builder.constant_of(inner.b).value_or(0);
  const facts::Interval values = builder.range(inner.a).interval(Type::i64);
  if (offset == 0 || offset > INT16_MAX || values.min < 0 || values.max > UINT16_MAX) {
    return std::nullopt;
  }
  if (!is_scaled) return Index{inner.a, static_cast<int64_t>(offset)};

  const uint64_t amount = *builder.constant_of(outer.b);
  const uint64_t scale = outer.op == Op::mul ? amount : uint64_t{1} << amount;
  if (scale > 4096 || scale * offset > INT16_MAX) return std::nullopt;
  return Index{builder.binary(outer.op, outer.type, inner.a, outer.b),
               static_cast<int64_t>(scale * offset)};
}

// Constants are added to a pointer last. They then end up in the access, and pointers that differ
// by a constant come from one sum, whose checked range they share.
Value rewrite_pointer_sum(Builder& builder, const ir::Instruction& instruction) {
  if (const Value checked = builder.from_checked_pointer(instruction.a, instruction.b))
    return checked;
  const auto sum = [&](Value a, Value b) { return builder.binary(Op::add, Type::ptr, a, b); };
  const auto [base, offset] = facts::displacement_of(builder.function(), instruction.a);
  // A negative index may be in bounds only together with the constant.
  if (offset > 0 && builder.range(instruction.b).is_nonnegative(Type::i64)) {
    return sum(sum(base, instruction.b), builder.constant(offset));
  }
  if (const auto index = split_index(builder, instruction.b)) {
    return sum(sum(instruction.a, index->operand), builder.constant(index->offset));
  }
  return {};
}

Value rewrite_difference(Builder& builder, const ir::Instruction& instruction) {
  const auto& [a, b] = std::pair(instruction.a, instruction.b);
  const Type type = instruction.type;
  if (const auto amount = builder.constant_of(b)) {
    const bool is_negatable = (*amount << (64 - width_of(type))) != uint64_t{1} << 63;
    return builder.add({.op = Op::add,
                        .type = type,
                        .flags = is_negatable ? instruction.flags : ir::Flags(),
                        .a = a,
                        .b = builder.constant(-*amount)});
  }
  if (a == b) return builder.constant(0);

  if (const ir::Instruction inner = builder[b];
      builder.constant_of(a) && inner.op == Op::sub && inner.type == type &&
      builder.constant_of(inner.a) && builder.can_bypass(b)) {
    return builder.binary(Op::add, type, inner.b,
                          *builder.constant_of(a) - *builder.constant_of(inner.a));
  }
  const ir::Instruction sum = builder[a];
  if (sum.op == Op::add && sum.a == b && width_of(sum.type) >= width_of(type)) {
    return unchanged(builder, type, sum.b);
  }
  const facts::Displacement first = facts::displacement_of(builder.function(), a);
  const facts::Displacement second = facts::displacement_of(builder.function(), b);
  if (first.base == second.base) {
    return builder.constant((first.offset - second.offset) & low_bits(width_of(type)));
  }
  // The verifier lets nothing be subtracted from a pointer to the stack.
  if (type == Type::ptr && builder.provenance().region(a) != facts::Region::packet) {
    return builder.binary(Op::add, type, a,
                          builder.binary(Op::sub, Type::i64, builder.constant(0), b));
  }
  return {};
}

// Works on magnitudes, and puts the sign back.
Value expand_signed_division(Builder& builder, const ir::Instruction& instruction) {
  const Type type = instruction.type;
  const auto sign_of = [&](Value value) {
    return builder.binary(Op::signed_shift_right, type, value, width_of(type) - 1);
  };
  const auto with_sign = [&](Value value, Value sign) {
    return builder.binary(Op::sub, type, builder.binary(Op::bit_xor, type, value, sign), sign);
  };
  const Value sign_a = sign_of(instruction.a);
  const Value sign_b = sign_of(instruction.b);
  const Value a = with_sign(instruction.a, sign_a);
  const Value b = with_sign(instruction.b, sign_b);
  if (instruction.op == Op::signed_remainder) {
    return with_sign(builder.binary(Op::unsigned_remainder, type, a, b), sign_a);
  }
  const Value quotient = builder.binary(Op::unsigned_divide, type, a, b);
  return with_sign(quotient, builder.binary(Op::bit_xor, type, sign_a, sign_b));
}

Value rewrite_signed_division(Builder& builder, const ir::Instruction& instruction) {
  const Type type = instruction.type;
  const unsigned width = width_of(type);
  const bool is_quotient = instruction.op == Op::signed_divide;
  const uint64_t signs = builder.true_bits(instruction.a) | builder.true_bits(instruction.b);
  const std::optional<uint64_t> divisor = builder.constant_of(instruction.b);
  if (!(signs >> (width - 1) & 1) || divisor == 0 || divisor == 1) {
    return builder.binary(is_quotient ? Op::unsigned_divide : Op::unsigned_remainder, type,
                          instruction.a, instruction.b);
  }
  if (builder.target().has_signed_division()) return {};

  if (is_quotient && divisor && std::has_single_bit(*divisor) && !(*divisor >> (width - 1))) {
    const unsigned shift = std::countr_zero(*divisor);
    Value dividend = instruction.a;
    if (builder.true_bits(dividend) & (*divisor - 1)) {
      const Value sign = builder.binary(Op::signed_shift_right, type, dividend, width - 1);
      const Value bias = builder.binary(Op::shift_right, type, sign, width - shift);
      dividend = builder.binary(Op::add, type, dividend, bias);
    }
    return builder.binary(Op::signed_shift_right, type, dividend, shift);
  }
  return expand_signed_division(builder, instruction);
}

}  // namespace

Value rewrite_sum(Builder& builder, ir::Instruction& instruction) {
  if (instruction.op == Op::sub) return rewrite_difference(builder, instruction);
  const Type type = instruction.type;
  const std::optional<uint64_t> amount = builder.constant_of(instruction.b);
  if (!amount) return type == Type::ptr ? rewrite_pointer_sum(builder, instruction) : Value();

  if (*amount == 0) return unchanged(builder, type, instruction.a);
  if (const auto inner = match(builder, instruction.a, Op::add, type)) {
    return builder.binary(Op::add, type, inner->operand, inner->constant + *amount);
  }
  return {};
}

Value rewrite_product(Builder& builder, ir::Instruction& instruction) {
  const Op op = instruction.op;
  const Type type = instruction.type;
  const Value a = instruction.a;
  if (op == Op::signed_divide || op == Op::signed_remainder) {
    return rewrite_signed_division(builder, instruction);
  }
  const std::optional<uint64_t> b = builder.constant_of(instruction.b);
  if (!b) return {};
  if (*b == 0) return op == Op::unsigned_remainder ? unchanged(builder, type, a) : instruction.b;
  if (std::has_single_bit(*b)) {
    if (op == Op::unsigned_remainder) return builder.binary(Op::bit_and, type, a, *b - 1);
    return builder.binary(op == Op::mul ? Op::shift_left : Op::shift_right, type, a,
                          std::countr_zero(*b));
  }
  if (op == Op::mul) {
    if (const auto inner = match(builder, a, Op::mul, type)) {
      return builder.binary(Op::mul, type, inner->operand, inner->constant * *b);
    }
  }
  return {};
}

}  // namespace osmia::opt
