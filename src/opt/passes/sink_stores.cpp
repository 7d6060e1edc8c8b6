#include "facts/slot_pointers.h"
#include "ir/dominators.h"
#include "ir/loops.h"
#include "opt/passes/passes.h"

#include <algorithm>

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

// A tracer clears its event first, and then filters most events out. And two buffers that are
// cleared together can share their bytes only if each is cleared when its turn comes.
class StoreSinker {
 public:
  StoreSinker(const Context& context, ir::Function& function)
      : function_(function),
        flow_(function),
        dominators_(function, flow_),
        loops_(function, flow_),
        pointers_(context.module, function, flow_),
        slots_(function.slots.size()),
        arrivals_(function.blocks.size()) {}

  void run() {
    for (const BlockId block : flow_.order()) {
      for (const Value value : function_[block].instructions) note_accesses(block, value);
    }
    for (const ir::SlotId slot : function_.slots.ids()) choose_target(slot);
    for (const BlockId block : flow_.order()) rebuild(block);
  }

 private:
  struct Accesses {
    BlockId first;
    std::vector<Value> initializers;  // the constant stores that come before any other access
    BlockId above_rest;               // the deepest block that dominates the others
    BlockId target;
  };

  template <class Visit>
  void for_each_slot(Value value, Visit visit) const {
    if (is_pure(function_[value].op)) return;
    for_each_operand(function_, function_[value], [&](Value operand) {
      if (const ir::SlotId slot = pointers_.group_of(operand)) visit(slot);
    });
  }

  void note_accesses(BlockId block, Value value) {
    const ir::Instruction& store = function_[value];
    const bool initializes = store.op == Op::store && !store.flags.is_volatile &&
                             function_[store.a].op == Op::slot_address &&
                             function_[store.b].op == Op::constant;
    for_each_slot(value, [&](ir::SlotId slot) {
      Accesses& accesses = slots_[slot];
      if (!accesses.first) accesses.first = block;
      if (initializes && block == accesses.first && !accesses.above_rest) {
        accesses.initializers.push_back(value);
      } else {
        accesses.above_rest =
            accesses.above_rest ? dominators_.common(accesses.above_rest, block) : block;
      }
    });
  }

  void choose_target(ir::SlotId slot) {
    Accesses& accesses = slots_[slot];
    BlockId target = accesses.above_rest;
    if (!target || accesses.initializers.empty() || !pointers_.is_traceable(slot) ||
        !dominators_.dominates(accesses.first, target)) {
      return;
    }
    while (loops_.innermost(target) && !loops_.contains(loops_.innermost(target), accesses.first)) {
      target = dominators_.parent(loops_[loops_.innermost(target)].header);
    }
    accesses.target = target;
    arrivals_[target].push_back(slot);
    for (const Value store : accesses.initializers) is_moved_[store] = true;
  }

  void rebuild(BlockId block) {
    std::vector<Value>& instructions = function_[block].instructions;
    std::erase_if(instructions, [&](Value value) { return is_moved_[value]; });
    if (arrivals_[block].empty()) return;
    const auto initialize = [&](ir::SlotId slot) {
      if (slots_[slot].target != block) return;
      instructions.insert(instructions.end(), slots_[slot].initializers.begin(),
                          slots_[slot].initializers.end());
      slots_[slot].target = {};
    };
    for (const Value value : std::exchange(instructions, {})) {
      for_each_slot(value, initialize);
      if (is_terminator(function_[value].op)) std::ranges::for_each(arrivals_[block], initialize);
      instructions.push_back(value);
    }
  }

  ir::Function& function_;
  const ir::ControlFlow flow_;
  const ir::Dominators dominators_;
  const ir::Loops loops_;
  const facts::SlotPointers pointers_;
  IdVector<ir::SlotId, Accesses> slots_;
  IdVector<BlockId, std::vector<ir::SlotId>> arrivals_;
  IdVector<Value, uint8_t> is_moved_{function_.values.size()};
};

}  // namespace

void sink_stores(const Context& context, ir::Function& function) {
  if (!function.slots.empty()) StoreSinker(context, function).run();
}

}  // namespace osmia::opt
