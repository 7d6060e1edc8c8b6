#include <algorithm>

#include "facts/provenance.h"
#include "ir/dominators.h"
#include "ir/loops.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

constexpr uint32_t max_guarded_distance = 24;

// A value that is made where it is used costs nothing on other paths, holds no register on the way,
// and comes after the checks on its operands, so that the verifier knows its bounds.
class Sinker {
 public:
  explicit Sinker(ir::Function& function);

  void run();

 private:
  // What may not be moved past an instruction.
  enum Barrier : uint8_t { none, loads, all };

  Barrier barrier_of(const ir::Instruction& instruction) const;
  bool is_offset_pointer(Value value) const {
    return function_[value].type == ir::Type::ptr &&
           facts::displacement_of(function_, value).base != value;
  }
  void note_use(Value value, BlockId block);
  BlockId destination(Value value, BlockId home, Barrier below) const;

  ir::Function& function_;
  ir::ControlFlow flow_;
  ir::Dominators dominators_;
  ir::Loops loops_;
  IdVector<BlockId, Barrier> barriers_;
  IdVector<Value, BlockId> above_uses_;             // the deepest block that dominates them all
  IdVector<BlockId, std::vector<Value>> arrivals_;  // last first
  IdVector<Value, BlockId> used_within_;  // the last block where more than the terminator uses it
};

Sinker::Sinker(ir::Function& function)
    : function_(function),
      flow_(function),
      dominators_(function, flow_),
      loops_(function, flow_),
      barriers_(function.blocks.size(), none),
      above_uses_(function.values.size()),
      arrivals_(function.blocks.size()),
      used_within_(function.values.size()) {}

Sinker::Barrier Sinker::barrier_of(const ir::Instruction& instruction) const {
  if (instruction.op == Op::call || instruction.op == Op::packet_load ||
      is_assembly(instruction.op)) {
    return all;
  }
  const bool writes = instruction.op == Op::store || is_atomic(instruction.op) ||
                      instruction.op == Op::copy || instruction.op == Op::fill;
  return writes || instruction.flags.is_ordered ? loads : none;
}

void Sinker::note_use(Value value, BlockId block) {
  if (is_floating(function_[value].op)) return;
  BlockId& above = above_uses_[value];
  above = above ? dominators_.common(above, block) : block;
}

// `below` is the strongest barrier between the value and the end of its block.
BlockId Sinker::destination(Value value, BlockId home, Barrier below) const {
  const ir::Instruction& instruction = function_[value];
  const bool is_load = instruction.op == Op::load && !instruction.flags.is_volatile;
  BlockId target = above_uses_[value];
  if (!target || target == home || !(is_load || is_pure(instruction.op))) return home;
  while (loops_.innermost(target) && !loops_.contains(loops_.innermost(target), home)) {
    target = dominators_.parent(loops_[loops_.innermost(target)].header);
  }
  const auto holds_register = [&](Value operand) {
    return operand && !is_floating(function_[operand].op);
  };
  if (!is_load && !(holds_register(instruction.a) && holds_register(instruction.b))) return target;

  // The rest would hold more registers across a call, so they follow only a plain chain of
  // branches.
  const Barrier limit = is_load ? loads : all;
  if (below >= limit ||
      dominators_.depth(target) > dominators_.depth(home) + max_guarded_distance) {
    return home;
  }
  for (BlockId block = target; block != home; block = dominators_.parent(block)) {
    // A read that the source has above its null test stays as unsafe as it was written.
    const ir::Instruction& test = function_[function_[dominators_.parent(block)].terminator()];
    if (flow_.predecessors(block).size() > 1 ||
        (is_load && test.op == Op::branch && test.a == instruction.a &&
         test.condition <= ir::Condition::not_equal)) {
      target = dominators_.parent(block);
    } else if (barriers_[block] >= limit) {
      target = block;
    }
  }
  return target;
}

void Sinker::run() {
  for (auto id = loops_.order().rbegin(); id != loops_.order().rend(); ++id) {
    ir::Block& block = function_[*id];
    for (const ir::Edge& edge : block.successors) {
      for (const Value argument : edge.arguments) note_use(argument, *id);
    }
    Barrier& below = barriers_[*id];
    std::vector<Value> late;  // what can wait until the block's calls are over
    for (auto value = block.instructions.rbegin(); value != block.instructions.rend(); ++value) {
      const ir::Instruction& instruction = function_[*value];
      const BlockId target = destination(*value, *id, below);
      for_each_operand(function_, instruction, [&](Value operand) {
        note_use(operand, target);
        if (target == *id && !is_terminator(instruction.op)) used_within_[operand] = *id;
      });
      if (target != *id) {
        arrivals_[target].push_back(std::exchange(*value, {}));
      } else if (below == all && used_within_[*value] != *id && is_offset_pointer(*value)) {
        late.push_back(std::exchange(*value, {}));
      }
      below = std::max(below, barrier_of(instruction));
    }
    std::erase(block.instructions, Value());
    block.instructions.insert(block.instructions.end() - 1, late.begin(), late.end());
  }
  for (const BlockId block : flow_.order()) {
    std::vector<Value>& instructions = function_[block].instructions;
    instructions.insert(instructions.begin(), arrivals_[block].rbegin(), arrivals_[block].rend());
  }
}

}  // namespace

void sink_values(ir::Function& function) {
  if (function.blocks.size() > 1) Sinker(function).run();
}

}  // namespace osmia::opt
