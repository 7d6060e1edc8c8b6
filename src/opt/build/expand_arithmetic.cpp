#include <bit>

#include "opt/build/expand.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

// The start of a packet carries the range that was checked, which keeps paths apart for as long as
// it is in a register. A length needs none, so it takes a new copy where it takes a new end.
Value expand_packet_length(Builder& builder, ir::Instruction difference) {
  const ir::Instruction end = builder[difference.a];
  const ir::Instruction start = builder[difference.b];
  if (end.op != Op::load || start.op != Op::load || end.a != start.a ||
      !builder.knowledge().is_pinned(difference.b) || builder.knowledge().is_pinned(difference.a) ||
      !builder.is_in_this_block(difference.a) || builder.is_in_this_block(difference.b)) {
    return {};
  }
  difference.b = builder.load_again(difference.b);
  return builder.add(difference);
}

// After `x & -8` the verifier keeps the upper bound of x. Two shifts round that down too.
Value expand_rounding(Builder& builder, const ir::Instruction& instruction) {
  const uint64_t mask = builder.constant_of(instruction.b).value_or(0);
  const Range& range = builder.range(instruction.a);
  const facts::Interval values = range.interval(Type::i64);
  const int count = std::countr_zero(mask);
  const auto max = static_cast<uint64_t>(values.max);
  if (mask == 0 || values.min < 0 || max > UINT16_MAX || (range.bits() & ~mask) >> count != 0 ||
      (max & mask) >= std::min(max, range.bits() & mask)) {
    return {};
  }
  const Value units = builder.binary(Op::shift_right, instruction.type, instruction.a, count);
  return builder.add_as_is(
      {.op = Op::shift_left, .type = instruction.type, .a = units, .b = builder.constant(count)});
}

}  // namespace

Value expand_for_verifier(Builder& builder, const ir::Instruction& instruction, bool is_observed) {
  if (instruction.op == Op::sub) return expand_packet_length(builder, instruction);
  return instruction.op == Op::bit_and && is_observed ? expand_rounding(builder, instruction)
                                                      : Value();
}

}  // namespace osmia::opt
