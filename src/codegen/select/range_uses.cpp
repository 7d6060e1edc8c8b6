#include "codegen/select/range_uses.h"

#include <algorithm>

namespace osmia::codegen {

using ir::Op;

RangeUses::RangeUses(const Analyzed& analyzed)
    : function_(analyzed.body),
      loops_(analyzed.loops),
      pointers_(analyzed.pointers),
      last_use_(function_.values.size()),
      is_limited_(function_.values.size()) {
  const ir::Function& function = function_;
  struct Definition {
    ir::BlockId block;
    uint32_t parameter = 0;
  };
  IdVector<ir::Value, Definition> definitions(function.values.size());
  for (const ir::BlockId block : loops_.order()) {
    uint32_t index = 0;
    for (const ir::Value value : function[block].parameters) definitions[value] = {block, index++};
    for (const ir::Value value : function[block].instructions) {
      definitions[value].block = block;
      const ir::Instruction& instruction = function[value];
      if (instruction.op == Op::branch && instruction.condition > ir::Condition::not_equal &&
          function[instruction.b].op == Op::constant) {
        is_limited_[instruction.a] = true;
      }
      if (needs_operands(instruction, block)) {
        for_each_operand(function, instruction, [&](ir::Value in) { mark(in, time_in(block)); });
      } else if (instruction.op >= Op::load && instruction.op <= Op::atomic_compare_exchange) {
        mark(instruction.a, time_in(block));
      }
    }
  }

  while (!pending_.empty()) {
    const ir::Value value = pending_.back();
    pending_.pop_back();
    const ir::Instruction& instruction = function[value];
    const auto [block, parameter] = definitions[value];
    if (is_pure(instruction.op)) {
      for_each_operand(function, instruction, [&](ir::Value in) { mark(in, time_in(block)); });
    } else if (instruction.op == Op::parameter) {
      for (const ir::EdgeId edge : analyzed.flow.predecessors(block)) {
        mark(edge_at(function, edge).arguments[parameter], time_in(edge.source) + 1);
      }
    }
  }
}

bool RangeUses::needs_operands(const ir::Instruction& instruction, ir::BlockId block) const {
  switch (instruction.op) {
    case Op::call:
    case Op::assembly:
    case Op::assembly_goto:
    case Op::return_: return true;
    case Op::store: return static_cast<bool>(pointers_.group_of(instruction.a));
    case Op::branch: {
      const ir::LoopId loop = loops_.innermost(block);
      const auto leaves = [&](const ir::Edge& edge) { return !loops_.contains(loop, edge.target); };
      const std::vector<ir::Edge>& edges = function_[block].successors;
      return function_[instruction.b].op != Op::constant ||
             (loop && std::any_of(edges.begin(), edges.end(), leaves));
    }
    default: return false;
  }
}

void RangeUses::mark(ir::Value value, uint32_t time) {
  if (last_use_[value] == 0) pending_.push_back(value);
  last_use_[value] = std::max(last_use_[value], time);
}

}  // namespace osmia::codegen
