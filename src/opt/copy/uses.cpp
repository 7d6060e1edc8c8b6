#include "opt/copy/uses.h"

#include "facts/callee.h"
#include "opt/copy/demanded_bits.h"

namespace osmia::opt {

using ir::Op;
using ir::Value;

Uses::Uses(const Source& source)
    : source_(source),
      flags_(source.function.values.size()),
      demanded_(find_demanded_bits(source)),
      is_read_back_(facts::find_read_slots(source.function, source.pointers)) {
  for (const ir::BlockId block : source.loops.order()) {
    for (const Value value : source.function[block].instructions) {
      mark_operands(block, source.function[value]);
    }
  }
  while (!pending_.empty()) {
    const auto [value, flag] = pending_.back();
    pending_.pop_back();
    spread(value, flag);
  }
}

bool Uses::is_needless(Value value) const {
  return !is_observed(value) &&
         passes_through(source_.function, source_.function[value], demanded_[value]);
}

void Uses::mark_needed(Value value) {
  mark(value, observed);
  mark(value, bounds);
}

void Uses::mark(Value value, Flag flag) {
  if (!value || (flags_[value] & flag)) return;
  flags_[value] |= flag;
  pending_.emplace_back(value, flag);
}

void Uses::mark_operands(ir::BlockId block, const ir::Instruction& instruction) {
  const ir::Function& function = source_.function;
  const auto mark_both = [&](Value value) {
    mark_needed(value);
    mark(value, guards);
  };
  if (instruction.op == Op::branch || instruction.op == Op::compare) {
    // A bound passes from one side to the other.
    const bool matters =
        function[instruction.b].op != Op::constant || source_.loops.innermost(block);
    for (const Value side : {instruction.a, instruction.b}) {
      if (matters && instruction.condition > ir::Condition::not_equal) mark(side, observed);
      mark(side, guards);
    }
  } else if (instruction.op == Op::store) {
    mark_needed(instruction.a);
    const ir::SlotId slot = source_.pointers.group_of(instruction.a);
    if (slot && !is_read_back_[slot]) return;
    // What is stored through a parameter may be on the caller's stack.
    const bool may_be_stack = slot || function[instruction.a].op == Op::parameter;
    if (may_be_stack && instruction.size >= 4) mark_needed(instruction.b);
    if (slot) mark(instruction.b, guards);

  } else if (!is_pure(instruction.op)) {
    for_each_operand(function, instruction, mark_both);
  }
}

void Uses::spread(Value value, Flag flag) {
  const ir::Function& function = source_.function;
  const ir::Instruction& instruction = function[value];
  if (instruction.op == Op::parameter) {
    for (const ir::EdgeId edge : source_.flow.predecessors(source_.block_of(value))) {
      mark(edge_at(function, edge).arguments[source_.spans[value].parameter_index], flag);
    }
    return;
  }
  // Logic keeps a truth value what it is; a shift or a sum makes it a number.
  const bool is_logic = (instruction.op >= Op::bit_and && instruction.op <= Op::bit_xor) ||
                        instruction.op == Op::zero_extend || instruction.op == Op::sign_extend;
  if (flag == guards ? is_logic : is_pure(instruction.op) && instruction.op != Op::compare) {
    mark(instruction.a, flag);
    mark(instruction.b, flag);
  }
}

}  // namespace osmia::opt
