#include <algorithm>
#include <optional>
#include <utility>

#include "ir/control_flow.h"
#include "opt/passes/passes.h"
#include "opt/passes/use_counts.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

bool has_effect(const ir::Function& function, const ir::Instruction& instruction) {
  switch (instruction.op) {
    case Op::load:
    case Op::unsupported: return instruction.flags.is_volatile;
    case Op::assembly: {
      const ir::AssemblyTemplate& source = *function.assembly(instruction).source;
      return source.is_volatile || source.touches_memory;
    }
    default: return !is_pure(instruction.op);
  }
}

class Cleaner {
 public:
  explicit Cleaner(ir::Function& function)
      : function_(function), replacements_(function.values.size()) {}

  void run();

 private:
  struct Owner {
    BlockId block;
    uint32_t index = 0;
  };

  Value resolve(Value value);
  void replace_needless_parameters(const ir::ControlFlow& flow);
  void mark_live(const ir::ControlFlow& flow);
  void remove_dead(const ir::ControlFlow& flow);

  bool are_alike(const ir::Edge& first, const ir::Edge& second) const;
  void release_operands(const ir::Instruction& instruction);
  void remove_unused(ir::Block& block);
  bool bypass_empty_blocks(const ir::ControlFlow& flow);
  void compact();

  ir::Function& function_;
  IdVector<Value, Value> replacements_;
  bool has_replacements_ = false;
  IdVector<Value, uint8_t> is_live_;
  UseCounts uses_;  // those on edges are never taken off
};

Value Cleaner::resolve(Value value) {
  Value last = value;
  while (replacements_[last]) last = replacements_[last];
  while (value != last) value = std::exchange(replacements_[value], last);
  return last;
}

// A parameter that only ever receives one value, or itself, is that value.
void Cleaner::replace_needless_parameters(const ir::ControlFlow& flow) {
  for (bool again = true; again;) {
    again = false;
    for (const BlockId block : flow.order().subspan(1)) {
      const std::vector<Value>& parameters = function_[block].parameters;
      for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (replacements_[parameters[index]]) continue;
        Value only;
        const auto agrees = [&](ir::EdgeId edge) {
          const Value argument = resolve(edge_at(function_, edge).arguments[index]);
          if (!only && argument != parameters[index]) only = argument;
          return argument == only || argument == parameters[index];
        };
        const auto edges = flow.predecessors(block);
        if (!std::all_of(edges.begin(), edges.end(), agrees)) continue;
        replacements_[parameters[index]] = only;
        has_replacements_ = true;
        again = flow.has_cycles();
      }
    }
  }
  if (!std::exchange(has_replacements_, false)) return;
  for (const BlockId block : flow.order()) {
    for_each_use(function_, block, [&](Value& value) { value = resolve(value); });
  }
}

void Cleaner::mark_live(const ir::ControlFlow& flow) {
  is_live_ = IdVector<Value, uint8_t>(function_.values.size());
  IdVector<Value, Owner> owners(function_.values.size());
  std::vector<Value> pending;
  const auto mark = [&](Value value) {
    if (!std::exchange(is_live_[value], 1)) pending.push_back(value);
  };
  for (const BlockId block : flow.order()) {
    uint32_t index = 0;
    for (const Value parameter : function_[block].parameters) owners[parameter] = {block, index++};
    for (const Value value : function_[block].instructions) {
      if (has_effect(function_, function_[value])) mark(value);
    }
  }
  for (const Value parameter : function_[ir::Function::entry].parameters) is_live_[parameter] = 1;

  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (const auto [block, index] = owners[value]; block) {
      for (const ir::EdgeId edge : flow.predecessors(block)) {
        mark(edge_at(function_, edge).arguments[index]);
      }
    } else {
      for_each_operand(function_, function_[value], mark);
    }
  }
}

void Cleaner::remove_dead(const ir::ControlFlow& flow) {
  const auto is_dead = [&](Value value) { return !is_live_[value]; };
  for (const BlockId block : flow.order()) {
    std::erase_if(function_[block].instructions, is_dead);
    std::vector<Value>& parameters = function_[block].parameters;
    if (std::none_of(parameters.begin(), parameters.end(), is_dead)) continue;
    for (const ir::EdgeId edge : flow.predecessors(block)) {
      std::vector<Value>& arguments = edge_at(function_, edge).arguments;
      std::size_t kept = 0;
      for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (is_live_[parameters[index]]) arguments[kept++] = arguments[index];
      }
      arguments.resize(kept);
    }
    std::erase_if(parameters, is_dead);
  }
}

// Whether two edges lead to one place, or to places that only return the same value.
bool Cleaner::are_alike(const ir::Edge& first, const ir::Edge& second) const {
  if (first.target == second.target) return first.arguments == second.arguments;
  const auto result_on = [&](const ir::Edge& edge) -> std::optional<Value> {
    const ir::Block& block = function_[edge.target];
    const ir::Instruction& exit = function_[block.instructions[0]];
    if (exit.op != Op::return_ || exit.b) return std::nullopt;
    const auto parameter = std::find(block.parameters.begin(), block.parameters.end(), exit.a);
    return parameter == block.parameters.end()
               ? exit.a
               : edge.arguments[parameter - block.parameters.begin()];
  };
  const std::optional<Value> result = result_on(first);
  return result && result == result_on(second);
}

void Cleaner::release_operands(const ir::Instruction& instruction) {
  for_each_operand(std::as_const(function_), instruction, [&](Value value) { --uses_[value]; });
}

void Cleaner::remove_unused(ir::Block& block) {
  for (auto value = block.instructions.rbegin(); value != block.instructions.rend(); ++value) {
    const ir::Instruction& instruction = function_[*value];
    if (uses_[*value] > 0 || is_assembly(instruction.op) || has_effect(function_, instruction))
      continue;
    release_operands(instruction);
    *value = {};
  }
  std::erase(block.instructions, Value());
}

// Returns whether a branch went away, which may leave more values dead.
bool Cleaner::bypass_empty_blocks(const ir::ControlFlow& flow) {
  const auto is_bypassed = [&](BlockId id) {
    const ir::Block& block = function_[id];
    const auto edges = flow.predecessors(id);
    return block.parameters.empty() && function_[block.instructions[0]].op == Op::jump &&
           !flow.is_back_edge(edges.back().source, id);
  };
  bool lost_branch = false;

  for (auto id = flow.order().rbegin(); id != flow.order().rend(); ++id) {
    ir::Block& block = function_[*id];
    for (ir::Edge& edge : block.successors) {
      if (is_bypassed(edge.target)) edge = ir::Edge(function_[edge.target].successors[0]);
    }
    ir::Instruction& terminator = function_[block.terminator()];
    if (terminator.op == Op::branch && are_alike(block.successors[0], block.successors[1])) {
      if (!std::exchange(lost_branch, true)) uses_ = count_uses(function_);
      release_operands(terminator);
      terminator = {.op = Op::jump, .location = terminator.location};
      block.successors.pop_back();
    }
    // A block that served only a lost branch is then empty, and the branch before it may go too.
    if (lost_branch) remove_unused(block);
  }
  return lost_branch;
}

// Appends each block to its only predecessor if that jumps to it, and numbers the rest in order.
void Cleaner::compact() {
  const ir::ControlFlow flow(function_);
  IdVector<BlockId, ir::Block> blocks;
  blocks.reserve(flow.order().size());
  IdVector<BlockId, BlockId> new_ids(function_.blocks.size());
  for (const BlockId id : flow.order()) {
    if (function_[id].instructions.empty()) continue;
    ir::Block& block = blocks[new_ids[id] = blocks.add(std::move(function_[id]))];
    while (function_[block.terminator()].op == Op::jump) {
      ir::Block& next = function_[block.successors[0].target];
      if (flow.predecessors(block.successors[0].target).size() > 1 || !next.parameters.empty())
        break;
      block.instructions.pop_back();
      block.instructions.insert(block.instructions.end(), next.instructions.begin(),
                                next.instructions.end());
      block.successors = std::move(next.successors);
      next.instructions.clear();
    }
  }
  for (ir::Block& block : blocks) {
    for (ir::Edge& edge : block.successors) edge.target = new_ids[edge.target];
  }
  function_.blocks = std::move(blocks);
}

void Cleaner::run() {
  // A lost branch can leave a parameter dead, and that another branch. The rest wait for the next
  // call.

  constexpr unsigned max_rounds = 6;
  for (unsigned round = 1;; ++round) {
    const ir::ControlFlow flow(function_);
    replace_needless_parameters(flow);
    mark_live(flow);
    remove_dead(flow);
    if (round == max_rounds || !bypass_empty_blocks(flow)) break;
  }
  compact();
}

}  // namespace

void clean(ir::Function& function) { Cleaner(function).run(); }

}  // namespace osmia::opt
