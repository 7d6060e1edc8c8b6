#include "opt/build/rewrites.h"

#include <algorithm>
#include <bit>

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

Type narrowest_type(const Builder& builder) {
  return builder.target().has_alu32() ? Type::i32 : Type::i64;
}

// Without 32-bit instructions, the operation is done in 64 bits. That leaves the upper half of the
// result undefined, which is all that lowering relies on.
Value widen(Builder& builder, const ir::Instruction& instruction) {
  Value a = instruction.a;
  Value b = instruction.b;
  switch (instruction.op) {
    case Op::unsigned_divide:
    case Op::unsigned_remainder:
      a = builder.zero_extend(a, 4);
      b = builder.zero_extend(b, 4);
      break;
    case Op::signed_divide:
    case Op::signed_remainder:
      a = builder.sign_extend(a, 4);
      b = builder.sign_extend(b, 4);
      break;
    case Op::shift_right: a = builder.zero_extend(a, 4); break;
    case Op::signed_shift_right: a = builder.sign_extend(a, 4); break;
    default: break;
  }
  const bool is_shift =
      instruction.op >= Op::shift_left && instruction.op <= Op::signed_shift_right;
  if (const auto count = is_shift ? builder.constant_of(b) : std::nullopt) {
    b = builder.constant(*count & 31);
  }
  const Value result = builder.add({.op = instruction.op, .type = Type::i64, .a = a, .b = b});
  // The verifier knows nothing of these results, and needs to be shown that they are not negative.
  const bool is_opaque =
      is_shift ? !builder.constant_of(b)
               : instruction.op >= Op::unsigned_divide && instruction.op <= Op::signed_remainder;
  return is_opaque && builder.true_bits(result) <= UINT32_MAX ? builder.zero_extend(result, 4)
                                                              : result;
}

// A value with the same low half. A widened `x + c` is made again if an extension of x has been
// checked since, as a 32-bit one would be.
Value checked_low_half(Builder& builder, Value value) {
  value = builder.low_half(value);
  const ir::Instruction sum = builder[value];
  if (builder.target().has_alu32() || sum.op != Op::add || sum.type != Type::i64 ||
      !builder.constant_of(sum.b) || !builder.can_bypass(value) ||
      builder.knowledge().is_pinned(value))
    return value;
  const Value checked = builder.low_half(sum.a);
  return checked != sum.a && builder.knowledge().was_tested(checked)
             ? builder.binary(Op::add, Type::i64, checked, sum.b)
             : value;
}

Value rewrite_zero_extension(Builder& builder, ir::Instruction& instruction) {
  if (instruction.size == 8) return instruction.a;
  if (instruction.size < 4) {
    return builder.binary(Op::bit_and, narrowest_type(builder), instruction.a,
                          low_bits(8 * instruction.size));
  }
  const Value given = instruction.a;
  instruction.type = Type::i64;
  instruction.a = checked_low_half(builder, given);
  if (builder.visible_bits(instruction.a) <= UINT32_MAX) return instruction.a;
  if (builder[given].op == Op::zero_extend) return builder.refresh(given);

  // A mask costs no more, and shows the verifier more.
  const uint64_t bits = builder.true_bits(instruction.a) & UINT32_MAX;
  if (bits <= INT32_MAX && builder.can_bypass(instruction.a) &&
      !builder.range(instruction.a).is_nonnegative(Type::i32)) {
    return builder.binary(Op::bit_and, narrowest_type(builder), instruction.a,
                          low_bits(std::bit_width(bits)));
  }
  return {};
}

Value rewrite_sign_extension(Builder& builder, ir::Instruction& instruction) {
  const unsigned width = 8 * instruction.size;
  if (width >= width_of(instruction.type)) {
    return unchanged(builder, instruction.type, instruction.a);
  }
  if (!builder.target().has_alu32()) instruction.type = Type::i64;
  const Value value = instruction.a = checked_low_half(builder, instruction.a);
  const Range& range = builder.range(value);
  const facts::Interval low = range.interval(Type::i32);
  if (!(builder.true_bits(value) >> (width - 1) & 1)) {
    return builder.zero_extend(value, instruction.size);
  }
  if (instruction.type == Type::i32 && low.fits_signed(width)) return builder.zero_extend(value, 4);
  if (range.interval(Type::i64).fits_signed(width)) return value;

  const ir::Instruction inner = builder[value];
  const bool is_mask =
      inner.op == Op::bit_and && !(~builder.constant_of(inner.b).value_or(0) & low_bits(width));
  if ((is_mask || inner.op == Op::sign_extend) && builder.can_bypass(value)) {
    const unsigned size = is_mask ? instruction.size : std::min(inner.size, instruction.size);
    return builder.sign_extend(inner.a, size, instruction.type);
  }

  // A mask of these bits would be simplified likewise, and both have to arrive at one value.
  if (const Value stripped = width < 32 ? strip_unwanted(builder, value, low_bits(width)) : value;
      stripped != value) {
    return builder.sign_extend(stripped, instruction.size, instruction.type);
  }

  // Shifts would lose a negative lower bound. Two additions keep it.
  if (width == 32 && builder.target().has_alu32() && low.max - low.min < INT32_MAX / 2) {
    const Value raised = builder.binary(Op::add, Type::i32, value, -low.min);
    return builder.binary(Op::add, Type::i64, builder.zero_extend(raised, 4), low.min);
  }
  return {};
}

Value rewrite_byte_swap(Builder& builder, ir::Instruction& instruction) {
  if (instruction.size <= 4) instruction.a = builder.low_half(instruction.a);
  const ir::Instruction inner = builder[instruction.a];
  if (inner.op == Op::byte_swap && inner.size == instruction.size) {
    return builder.zero_extend(inner.a, inner.size);
  }
  const uint64_t kept = low_bits(8 * instruction.size);
  if (inner.op == Op::bit_and && instruction.size <= width_of(inner.type) / 8 &&
      !(~builder.constant_of(inner.b).value_or(0) & kept)) {
    instruction.a = inner.a;
  }
  return {};
}

Value rewrite_truth_value(Builder& builder, ir::Instruction& instruction) {
  Comparison comparison{instruction.condition, instruction.type, instruction.a, instruction.b};
  if (const auto outcome = builder.decide(comparison)) return builder.constant(*outcome);
  const auto& [condition, type, a, b] = comparison;
  if (builder.constant_of(b) == 0 && type != Type::ptr && builder.range(a).bits() == 1) {
    if (condition == ir::Condition::not_equal) return a;
    if (condition == ir::Condition::equal) return builder.binary(Op::bit_xor, type, a, 1);
  }
  instruction = {.op = Op::compare, .type = type, .condition = condition, .a = a, .b = b};
  return {};
}

// One cast of the base then serves the accesses to all of its members.
Value rewrite_cast(Builder& builder, ir::Instruction& instruction) {
  const auto [base, offset] = facts::displacement_of(builder.function(), instruction.a);
  if (offset <= 0 || offset > INT16_MAX || instruction.index != 0) return {};
  instruction.a = base;
  return builder.binary(Op::add, Type::ptr, builder.add(instruction), offset);
}

Value rewrite_arithmetic(Builder& builder, ir::Instruction& instruction) {
  if (instruction.type == Type::i32) {
    instruction.a = builder.low_half(instruction.a);
    if (instruction.b) instruction.b = builder.low_half(instruction.b);
    if (!builder.target().has_alu32()) return widen(builder, instruction);
  }
  if (builder.constant_of(instruction.a)) {
    if (!instruction.b || builder.constant_of(instruction.b)) return {};
    if (is_commutative(instruction.op)) std::swap(instruction.a, instruction.b);
  }
  if (instruction.op == Op::negate) return {};
  if (instruction.op <= Op::sub) return rewrite_sum(builder, instruction);
  if (instruction.op <= Op::signed_remainder) return rewrite_product(builder, instruction);
  if (instruction.op <= Op::bit_xor) return rewrite_logic(builder, instruction);
  return rewrite_shift(builder, instruction);
}

}  // namespace

Value rewrite(Builder& builder, ir::Instruction& instruction) {
  if (instruction.op <= Op::negate) return rewrite_arithmetic(builder, instruction);
  if (instruction.op == Op::compare) return rewrite_truth_value(builder, instruction);
  if (instruction.op == Op::field_address && builder.constant_of(instruction.a) == 0) {
    return builder.add({.op = Op::relocated, .type = Type::i64, .index = instruction.index});
  }
  if (instruction.a && builder.constant_of(instruction.a)) return {};
  switch (instruction.op) {
    case Op::zero_extend: return rewrite_zero_extension(builder, instruction);
    case Op::sign_extend: return rewrite_sign_extension(builder, instruction);
    case Op::byte_swap: return rewrite_byte_swap(builder, instruction);
    case Op::cast_address_space: return rewrite_cast(builder, instruction);
    default: return {};
  }
}

}  // namespace osmia::opt
