#include "opt/passes/passes.h"

namespace osmia::opt {

using ir::Condition;
using ir::Op;
using ir::Value;

// A masked value with another use stays the one that is compared, so that the verifier follows it.
void select_bit_tests(ir::Function& function) {
  IdVector<Value, uint32_t> uses(function.values.size());
  for (const ir::BlockId block : function.blocks.ids()) {
    for_each_use(function, block, [&](Value value) { ++uses[value]; });
  }
  for (const ir::Block& block : function.blocks) {
    ir::Instruction& branch = function[block.terminator()];
    if (branch.op != Op::branch || branch.condition > Condition::not_equal) continue;
    const ir::Instruction& mask = function[branch.a];
    if (mask.op != Op::bit_and || uses[branch.a] > 1 || function[branch.b].op != Op::constant ||
        function[branch.b].bits() != 0) {
      continue;
    }
    branch.condition =
        branch.condition == Condition::equal ? Condition::no_bits : Condition::any_bits;
    if (mask.type == ir::Type::i32) branch.type = ir::Type::i32;
    branch.a = mask.a;
    branch.b = mask.b;
  }
}

}  // namespace osmia::opt
