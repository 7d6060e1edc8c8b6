#include "facts/open_loops.h"

#include "facts/callee.h"
#include "facts/provenance.h"

namespace osmia::facts {

bool is_followed_exactly(const ir::Module& module, const ir::Function& function,
                         const SlotPointers& pointers, std::span<const ir::BlockId> loop) {
  // The step of an iterator is a kfunc that takes only its state, which is on the stack.
  const auto may_step = [&](const ir::Instruction& call) {
    const ir::SymbolId callee = callee_of(function, call);
    const std::vector<ir::Argument>& arguments = function.call(call).arguments;
    if (!callee || module[callee].is_defined || arguments.size() != 1) return false;
    const ir::Value state = displacement_of(function, arguments[0].value).base;
    return pointers.group_of(state) || function[state].op == ir::Op::parameter;
  };
  for (const ir::BlockId block : loop) {
    for (const ir::Value value : function[block].instructions) {
      const ir::Instruction& instruction = function[value];
      if (instruction.op == ir::Op::assembly_goto) return false;
      if (instruction.op == ir::Op::call && may_step(instruction)) return false;
    }
  }
  return true;
}

}  // namespace osmia::facts
