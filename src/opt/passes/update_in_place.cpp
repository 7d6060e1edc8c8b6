#include <algorithm>

#include "facts/provenance.h"
#include "ir/control_flow.h"
#include "opt/passes/passes.h"
#include "opt/passes/use_counts.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

// How many instructions a value is moved past, or is kept alive for.
constexpr std::size_t max_distance = 32;

bool ends_register_contents(Op op) {
  return op == Op::call || op == Op::packet_load || is_assembly(op);
}

// A parser compares `data + 14`, `data + 34` and so on with the end of the packet. Each limit can
// be made from the one before, and is the same pointer to the verifier.
void chain_limits(ir::Function& function, const ir::ControlFlow& flow, const UseCounts& uses) {
  struct Limit {
    Value value;
    facts::Displacement place;
    std::size_t age = 0;
  };
  IdVector<BlockId, Limit> limits(function.blocks.size());
  for (const BlockId id : flow.order()) {
    const auto edges = flow.predecessors(id);
    Limit& last = limits[id];
    if (edges.size() == 1) last = limits[edges[0].source];
    const ir::Instruction branch = function[function[id].terminator()];
    for (const Value value : function[id].instructions) {
      if (++last.age > max_distance || ends_register_contents(function[value].op)) last = {};
      const bool is_compared = branch.op == Op::branch && (value == branch.a || value == branch.b);
      if (!is_compared || uses[value] > 1) continue;
      const facts::Displacement place = facts::displacement_of(function, value);
      if (place.base == value || is_floating(function[place.base].op)) continue;
      // A limit that was found to lie past the end passes that mark on, so it may only grow.
      if (last.place.base == place.base && last.place.offset < place.offset) {
        const Value step = function.constant(ir::Type::i64, place.offset - last.place.offset);
        function[value].a = last.value;
        function[value].b = step;
      }
      if (function[value].type == ir::Type::ptr) last = {value, place};
    }
  }
}

bool overwrites_first_operand(const ir::Function& function, const ir::Instruction& instruction) {
  const Op op = instruction.op;
  const bool is_unary =
      op == Op::negate || op == Op::sign_extend || op == Op::byte_swap || op == Op::field_address;
  return (is_unary || (is_binary(op) && is_floating(function[instruction.b].op))) &&
         !is_floating(function[instruction.a].op);
}

// Moves `y = x op c` below the other uses of x in its block, if y is not needed before.
void delay_updates(const ir::Function& function, std::vector<Value>& instructions) {
  for (auto update = instructions.end() - 1; update != instructions.begin();) {
    const ir::Instruction& instruction = function[*--update];
    if (!overwrites_first_operand(function, instruction)) continue;
    auto last_use = update;
    const auto end = update + std::min<std::size_t>(instructions.end() - 1 - update, max_distance);
    for (auto later = update + 1; later < end; ++later) {
      bool needs_result = false;
      bool needs_operand = false;
      for_each_operand(function, function[*later], [&](Value operand) {
        needs_result |= operand == *update;
        needs_operand |= operand == instruction.a;
      });
      // A call takes its argument in a register that it destroys anyway.
      if (needs_result || ends_register_contents(function[*later].op)) break;
      if (needs_operand) last_use = later;
    }
    std::rotate(update, update + 1, last_use + 1);
  }
}

}  // namespace

void update_in_place(ir::Function& function) {
  if (function.blocks.size() > 2) {
    chain_limits(function, ir::ControlFlow(function), count_uses(function));
  }
  for (ir::Block& block : function.blocks) delay_updates(function, block.instructions);
}

}  // namespace osmia::opt
