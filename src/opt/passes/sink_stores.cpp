#include "facts/slot_pointers.h"
#include "ir/dominators.h"
#include "ir/loops.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

struct Accesses {
  BlockId first;
  BlockId above_rest;  // the deepest block that dominates those in other blocks
  bool first_only_initializes = true;
};

bool initializes(const ir::Function& function, const ir::Instruction& instruction) {
  return instruction.op == Op::store && !instruction.flags.is_volatile &&
         function[instruction.a].op == Op::slot_address &&
         function[instruction.b].op == Op::constant;
}

}  // namespace

// A tracer clears its event first, and then filters most events out.
void sink_stores(const Context& context, ir::Function& function) {
  if (function.slots.empty() || function.blocks.size() == 1) return;
  const ir::ControlFlow flow(function);
  const ir::Dominators dominators(function, flow);
  const ir::Loops loops(function, flow);
  const facts::SlotPointers pointers(context.module, function, flow);

  IdVector<ir::SlotId, Accesses> slots(function.slots.size());
  for (const BlockId block : flow.order()) {
    for (const Value value : function[block].instructions) {
      const ir::Instruction& instruction = function[value];
      if (is_pure(instruction.op)) continue;
      for_each_operand(function, instruction, [&](Value operand) {
        if (!pointers.group_of(operand)) return;
        auto& [first, above_rest, first_only_initializes] = slots[pointers.group_of(operand)];
        if (!first) first = block;
        if (block == first) {
          first_only_initializes &= initializes(function, instruction);
        } else {
          above_rest = above_rest ? dominators.common(above_rest, block) : block;
        }
      });
    }
  }

  IdVector<ir::SlotId, BlockId> targets(function.slots.size());
  for (const ir::SlotId slot : function.slots.ids()) {
    auto [first, target, first_only_initializes] = slots[slot];
    if (!target || !first_only_initializes || !pointers.is_traceable(slot) ||
        !dominators.dominates(first, target)) {
      continue;
    }
    while (loops.innermost(target) && !loops.contains(loops.innermost(target), first)) {
      target = dominators.parent(loops[loops.innermost(target)].header);
    }
    if (target != first) targets[slot] = target;
  }

  IdVector<BlockId, std::vector<Value>> arrivals(function.blocks.size());
  for (const BlockId block : flow.order()) {
    std::vector<Value>& instructions = function[block].instructions;
    std::erase_if(instructions, [&](Value value) {
      if (!initializes(function, function[value])) return false;
      const ir::SlotId slot = function[function[value].a].slot();
      if (!targets[slot] || slots[slot].first != block) return false;
      arrivals[targets[slot]].push_back(value);
      return true;
    });
    instructions.insert(instructions.begin(), arrivals[block].begin(), arrivals[block].end());
  }
}

}  // namespace osmia::opt
