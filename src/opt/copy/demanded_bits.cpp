#include "opt/copy/demanded_bits.h"

#include <bit>
#include <ranges>

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Value;

std::optional<uint64_t> constant_of(const ir::Function& function, Value value) {
  if (!value || function[value].op != Op::constant) return std::nullopt;
  return function[value].bits();
}

// The bits of operand `a` that an instruction needs to produce the `wanted` bits.
uint64_t needed_of_first(const ir::Function& function, const ir::Instruction& instruction,
                         uint64_t wanted) {
  const unsigned width = width_of(instruction.type);
  const uint64_t all = low_bits(width);
  const uint64_t sized = low_bits(8 * instruction.size);
  const std::optional<uint64_t> b = constant_of(function, instruction.b);
  const unsigned count = b.value_or(0) & (width - 1);
  // The verifier wants bounds for all of what is added to a pointer, however the sum is used.
  wanted = instruction.type == ir::Type::ptr ? all : wanted & all;
  switch (instruction.op) {
    case Op::add:
    case Op::sub:
    case Op::mul:
    case Op::negate: return low_bits(std::bit_width(wanted));
    case Op::bit_and: return wanted & b.value_or(all);
    case Op::bit_or:
    case Op::bit_xor: return wanted;
    case Op::shift_left: return b ? wanted >> count : low_bits(std::bit_width(wanted));
    case Op::shift_right: return b ? (wanted << count) & all : all;
    case Op::zero_extend: return wanted & sized;
    case Op::sign_extend: return wanted <= sized ? wanted : sized;
    case Op::byte_swap: return sized;
    case Op::compare:
    case Op::branch:
      return instruction.condition >= ir::Condition::any_bits ? b.value_or(all) & all : all;
    default: return is_binary(instruction.op) ? all : UINT64_MAX;
  }
}

}  // namespace

IdVector<Value, uint64_t> find_demanded_bits(const Source& source) {
  const ir::Function& function = source.function;
  IdVector<Value, uint64_t> demanded(function.values.size());
  for (const ir::BlockId block : std::views::reverse(source.loops.order())) {
    for (const ir::Edge& edge : function[block].successors) {
      const bool closes_loop = source.flow.is_back_edge(block, edge.target);
      for (std::size_t index = 0; index < edge.arguments.size(); ++index) {
        const Value parameter = function[edge.target].parameters[index];
        demanded[edge.arguments[index]] |= closes_loop ? UINT64_MAX : demanded[parameter];
      }
    }
    for (const Value value : std::views::reverse(function[block].instructions)) {
      const ir::Instruction& instruction = function[value];
      const Op op = instruction.op;
      if (op == Op::store) {
        demanded[instruction.a] = UINT64_MAX;
        demanded[instruction.b] |= low_bits(8 * instruction.size);
      } else if ((op >= Op::add && op <= Op::compare) || op == Op::branch) {
        const uint64_t first = needed_of_first(function, instruction, demanded[value]);
        demanded[instruction.a] |= first;
        const bool is_symmetric = is_commutative(op) || op == Op::sub;
        if (instruction.b)
          demanded[instruction.b] |= is_symmetric ? first : low_bits(width_of(instruction.type));
      } else {
        for_each_operand(function, instruction,
                         [&](Value operand) { demanded[operand] = UINT64_MAX; });
      }
    }
  }
  return demanded;
}

bool passes_through(const ir::Function& function, const ir::Instruction& instruction,
                    uint64_t bits) {
  if (bits > low_bits(width_of(instruction.type))) return false;
  const std::optional<uint64_t> b = constant_of(function, instruction.b);
  switch (instruction.op) {
    case Op::bit_and: return b && (bits & ~*b) == 0;
    case Op::bit_or:
    case Op::bit_xor: return b && (bits & *b) == 0;
    case Op::zero_extend:
    case Op::sign_extend: return bits <= low_bits(8 * instruction.size);
    default: return false;
  }
}

}  // namespace osmia::opt
