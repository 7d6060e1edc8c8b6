#include "facts/provenance.h"
#include "ir/loops.h"
#include "opt/passes/passes.h"
#include "opt/passes/use_counts.h"

namespace osmia::opt {

using ir::Op;
using ir::Value;

// Only four registers survive a call, and `p + 8` needs none while p has one. With a constant
// offset, the new pointer is the old one to the verifier.
void remake_offsets(ir::Function& function) {
  if (function.calls.empty()) return;
  constexpr uint32_t max_uses = 2;
  const ir::ControlFlow flow(function);
  const ir::Loops loops(function, flow);
  const UseCounts uses = count_uses(function);

  // Time is counted in calls.
  struct Times {
    uint32_t definition = 0;
    uint32_t last_use = 0;
  };
  IdVector<Value, Times> times(function.values.size());
  uint32_t now = 0;
  for (const ir::BlockId block : loops.order()) {
    for (const Value value : function[block].instructions) {
      for_each_operand(function, function[value],
                       [&](Value operand) { times[operand].last_use = now; });
      now += function[value].op == Op::call;
      times[value].definition = now;
    }
  }

  const auto is_better_remade = [&](Value value) {
    if (times[value].definition == now || uses[value] > max_uses ||
        function[value].type != ir::Type::ptr)
      return false;
    const Value base = facts::displacement_of(function, value).base;
    return base != value && !is_floating(function[base].op) && times[base].last_use >= now;
  };
  now = 0;
  std::vector<Value> instructions;
  for (const ir::BlockId block : loops.order()) {
    instructions.clear();
    for (const Value value : function[block].instructions) {
      ir::Instruction instruction = function[value];
      for_each_operand(function, instruction, [&](Value& operand) {
        if (!is_better_remade(operand)) return;
        ir::Instruction sum = function[operand];
        sum.location = instruction.location;
        operand = instructions.emplace_back(function.values.add(sum));
      });
      function[value] = instruction;
      instructions.push_back(value);
      now += instruction.op == Op::call;
    }
    function[block].instructions = instructions;
  }
}

}  // namespace osmia::opt
