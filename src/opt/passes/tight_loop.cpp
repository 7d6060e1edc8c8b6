#include "opt/passes/tight_loop.h"

#include <algorithm>

namespace osmia::opt {

using ir::BlockId;
using ir::Op;
using ir::Value;

TightLoop::TightLoop(ir::Function& function, const ir::ControlFlow& flow)
    : function_(function), flow_(flow), loops_(function, flow), marks_(function.values.size()) {}

bool TightLoop::enter(ir::LoopId loop) {
  loop_ = loop;
  writes_.clear();
  marks_.resize(function_.values.size());
  if (!contains(flow_.predecessors(header())[1].source)) return false;
  for (const BlockId block : blocks()) {
    if (loops_.innermost(block) != loop_) return false;
    for (const Value parameter : function_[block].parameters) marks_[parameter].varies_in = loop_;
    for (const Value value : function_[block].instructions) {
      if (!note(value)) return false;
    }
  }
  return true;
}

bool TightLoop::note(Value value) {
  const ir::Instruction& instruction = function_[value];
  marks_[value].varies_in = loop_;
  if (instruction.op == Op::branch) {
    marks_[instruction.a].checked_in = marks_[instruction.b].checked_in = loop_;
  } else if (instruction.op == Op::store) {
    writes_.push_back(facts::extent_of(instruction));
  } else if (!is_pure(instruction.op) && instruction.op != Op::load) {
    return instruction.op == Op::jump || instruction.op == Op::count;
  }
  return !instruction.flags.is_ordered;
}

std::size_t TightLoop::count_held() const {
  std::vector<Value> held = function_[header()].parameters;
  const auto hold = [&](Value value) {
    if (!varies(value) && !is_floating(function_[value].op)) held.push_back(value);
  };
  for (const BlockId block : blocks()) {
    for (const Value value : function_[block].instructions) {
      if (varies(value)) for_each_operand(function_, function_[value], hold);
    }
    for (const ir::Edge& edge : function_[block].successors) {
      std::ranges::for_each(edge.arguments, hold);
    }
  }
  std::ranges::sort(held, {}, &Value::index);
  return std::unique(held.begin(), held.end()) - held.begin();
}

void TightLoop::prepend(std::span<const Value> instructions) {
  ir::EdgeId entry = flow_.predecessors(header())[0];
  if (function_[function_[entry.source].terminator()].op != Op::jump) {
    const BlockId above = function_.add_block();
    function_.append(above, {.op = Op::jump, .location = function_[instructions[0]].location});
    function_[above].successors.push_back(std::exchange(edge_at(function_, entry), {above, {}}));
    entry = {above};
  }
  std::vector<Value>& above = function_[entry.source].instructions;
  above.insert(above.end() - 1, instructions.begin(), instructions.end());
}

}  // namespace osmia::opt
