#include <algorithm>

#include "opt/build/rewrites.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

Value rewrite_mask(Builder& builder, ir::Instruction& instruction, uint64_t mask) {
  const Type type = instruction.type;
  const Value a = instruction.a;
  if (!(builder.visible_bits(a) & ~mask & low_bits(width_of(type)))) {
    // If the upper half has to be cleared anyway, the mask does that as cheaply.
    if (type != Type::i32 || builder.visible_bits(a) <= UINT32_MAX) return a;
  }
  if (mask == UINT32_MAX) return builder.zero_extend(a, 4);
  // A 64-bit instruction would extend the sign of this immediate.
  if (type != Type::i32 && mask > INT32_MAX && mask < UINT32_MAX && builder.target().has_alu32()) {
    return builder.binary(Op::bit_and, Type::i32, a, mask);
  }
  const ir::Instruction inner = builder[a];
  // A comparison can make `a` the carrier of its own operand, which would lead back here.
  const auto is_progress = [&](Value part) {
    return type != Type::i32 || builder.constant_of(part) ||
           builder.low_half(part).index() < a.index();
  };
  if (inner.op == Op::bit_and && builder.constant_of(inner.b) && builder.can_bypass(a) &&
      is_progress(inner.a)) {
    return builder.binary(Op::bit_and, type, inner.a, *builder.constant_of(inner.b) & mask);
  }
  if (inner.op == Op::bit_xor && builder.constant_of(inner.b) && builder.can_bypass(a) &&
      width_of(inner.type) >= width_of(type) && !(builder.visible_bits(inner.a) & ~mask)) {
    return builder.binary(Op::bit_xor, type, inner.a, *builder.constant_of(inner.b) & mask);
  }
  const Value stripped = strip_unwanted(builder, a, mask);
  if (stripped == a || !is_progress(stripped)) return {};
  return builder.binary(Op::bit_and, type, stripped, mask);
}

// Two shifts by one count clear the bits at one end.
Value rewrite_round_trip(Builder& builder, const ir::Instruction& instruction, unsigned count) {
  const Type type = instruction.type;
  const bool is_left = instruction.op == Op::shift_left;
  const auto inner =
      match(builder, instruction.a, is_left ? Op::shift_right : Op::shift_left, type);
  if (!inner || inner->constant != count) return {};
  const unsigned kept = width_of(type) - count;
  if (instruction.op == Op::signed_shift_right) {
    const bool is_extension = kept == 8 || kept == 16 || kept == 32;
    return is_extension ? builder.sign_extend(inner->operand, kept / 8, type) : Value();
  }
  const uint64_t mask = is_left ? ~low_bits(count) : low_bits(kept);
  const bool is_cheap = type == Type::i32 || fits_signed(mask, 32) || mask == UINT32_MAX ||
                        !(builder.visible_bits(inner->operand) & ~mask);
  return is_cheap ? builder.binary(Op::bit_and, type, inner->operand, mask) : Value();
}

}  // namespace

Value strip_unwanted(Builder& builder, Value value, uint64_t wanted) {
  for (unsigned step = 0; step < 8 && builder.can_bypass(value); ++step) {
    const ir::Instruction inner = builder[value];
    if (!is_pure(inner.op) || wanted > low_bits(width_of(inner.type))) break;
    const auto misses = [&](Value part) { return !(builder.true_bits(part) & wanted); };
    const bool is_merge = inner.op == Op::bit_or || inner.op == Op::bit_xor;
    const bool is_extension = inner.op == Op::zero_extend || inner.op == Op::sign_extend;
    if ((is_merge && misses(inner.b)) || (is_extension && wanted <= low_bits(8 * inner.size)) ||
        (inner.op == Op::bit_and && !(wanted & ~builder.constant_of(inner.b).value_or(0)))) {
      value = inner.a;
    } else if (is_merge && misses(inner.a)) {
      value = inner.b;
    } else {
      break;
    }
  }
  return value;
}

Value rewrite_logic(Builder& builder, ir::Instruction& instruction) {
  const Op op = instruction.op;
  const Type type = instruction.type;
  const Value a = instruction.a;
  if (a == instruction.b)
    return op == Op::bit_xor ? builder.constant(0) : unchanged(builder, type, a);
  const std::optional<uint64_t> b = builder.constant_of(instruction.b);
  if (!b) return {};
  if (op == Op::bit_and) return rewrite_mask(builder, instruction, *b);
  if (*b == 0) return unchanged(builder, type, a);

  if (const auto inner = match(builder, a, op, type)) {
    const uint64_t both = op == Op::bit_or ? inner->constant | *b : inner->constant ^ *b;
    return builder.binary(op, type, inner->operand, both);
  }
  if (op == Op::bit_or && !(builder.true_bits(a) & ~*b & low_bits(width_of(type)))) {
    return instruction.b;
  }
  if (ir::Instruction test = builder[a]; op == Op::bit_xor && *b == 1 && test.op == Op::compare) {
    test.condition = inverse(test.condition);
    return builder.add(test);
  }
  return {};
}

Value rewrite_shift(Builder& builder, ir::Instruction& instruction) {
  const Op op = instruction.op;
  const Type type = instruction.type;
  const unsigned width = width_of(type);
  const Value a = instruction.a;
  if (op == Op::signed_shift_right && !(builder.true_bits(a) >> (width - 1) & 1)) {
    return builder.binary(Op::shift_right, type, a, instruction.b);
  }
  // Only the low bits of a count are read.
  instruction.b = builder.low_half(instruction.b);
  const std::optional<uint64_t> given = builder.constant_of(instruction.b);
  if (!given) return {};
  const unsigned count = *given & (width - 1);
  if (count == 0) return unchanged(builder, type, a);
  instruction.b = builder.constant(count);

  if (const auto inner = match(builder, a, op, type)) {
    const uint64_t total = inner->constant + count;
    if (total >= width && op != Op::signed_shift_right) return builder.constant(0);
    return builder.binary(op, type, inner->operand, std::min<uint64_t>(total, width - 1));
  }
  if (const Value simpler = rewrite_round_trip(builder, instruction, count)) return simpler;

  const ir::Instruction inner = builder[a];
  if (op == Op::shift_left && facts::extends_low_half(inner) && count >= 32) {
    return builder.binary(op, type, inner.a, count);
  }
  // A mask gives the verifier a bound, so only what is merged in and then shifted out is dropped.
  if (op == Op::shift_right && inner.op == Op::bit_or && width_of(inner.type) == width &&
      builder.can_bypass(a)) {
    if (builder.true_bits(inner.a) >> count == 0) return builder.binary(op, type, inner.b, count);
    if (builder.true_bits(inner.b) >> count == 0) return builder.binary(op, type, inner.a, count);
  }
  return {};
}

}  // namespace osmia::opt
