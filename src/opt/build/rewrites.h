#pragma once

#include <optional>

#include "opt/build/builder.h"

namespace osmia::opt {

// Returns a simpler value that equals the pure instruction's. Otherwise it puts the instruction in
// its usual form, which the target can execute, and returns none.
ir::Value rewrite(Builder& builder, ir::Instruction& instruction);

// Puts a comparison in its usual form, and gives its outcome if the form alone decides it. The
// operands that the source compared stay the operands, since the verifier learns of no others.
std::optional<bool> rewrite(Builder& builder, Comparison& comparison);

// Parts of the first, by family.
ir::Value rewrite_sum(Builder& builder, ir::Instruction& instruction);
ir::Value rewrite_product(Builder& builder, ir::Instruction& instruction);
ir::Value rewrite_logic(Builder& builder, ir::Instruction& instruction);
ir::Value rewrite_shift(Builder& builder, ir::Instruction& instruction);

// A simpler value that has the same `wanted` bits: one without the parts that cannot affect them.
ir::Value strip_unwanted(Builder& builder, ir::Value value, uint64_t wanted);

// The operand itself, as an operation of this type would leave it.
inline ir::Value unchanged(Builder& builder, ir::Type type, ir::Value value) {
  return type == ir::Type::i32 ? builder.zero_extend(value, 4) : value;
}

// `operand op constant`, as found by match().
struct WithConstant {
  ir::Value operand;
  uint64_t constant;
};

// Takes a value apart if it is this operation by a constant, and has not been checked itself.
inline std::optional<WithConstant> match(const Builder& builder, ir::Value value, ir::Op op,
                                         ir::Type type) {
  const ir::Instruction& instruction = builder.function()[value];
  if (instruction.op != op || width_of(instruction.type) != width_of(type)) return std::nullopt;
  const std::optional<uint64_t> constant = builder.constant_of(instruction.b);
  if (!constant || !builder.can_bypass(value)) return std::nullopt;
  return WithConstant{instruction.a, *constant};
}

}  // namespace osmia::opt
