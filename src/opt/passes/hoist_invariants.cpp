#include <algorithm>

#include "facts/provenance.h"
#include "ir/loops.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

// Of ten registers, the rest are left for what one round of the loop works out.
constexpr std::size_t max_held_values = 7;
// Each load is checked against each of these.
constexpr std::size_t max_writes = 16;

// Works on innermost loops without calls, where registers are plenty and a round is short.
class Hoister {
 public:
  Hoister(Context& context, ir::SymbolId id, const ir::ControlFlow& flow)
      : module_(context.module),
        function_(context.body(id)),
        flow_(flow),
        loops_(function_, flow),
        provenance_(module_, function_, context.has_kernel_context(id)),
        marks_(function_.values.size()) {
    provenance_.follow_parameters();
  }

  void run() {
    for (const ir::LoopId loop : loops_.ids()) {
      loop_ = loop;
      if (!survey()) continue;
      const std::size_t held_before = count_held();
      const std::vector<Value> invariants = find_invariants();
      if (!invariants.empty() && count_held() <= std::max(held_before, max_held_values)) {
        move_above_loop(invariants);
      }
    }
  }

 private:
  // Each names the latest loop of which it was true.
  struct Marks {
    ir::LoopId varies_in;
    ir::LoopId checked_in;
  };

  BlockId header() const { return loops_[loop_].header; }
  bool varies(Value value) const { return value && marks_[value].varies_in == loop_; }

  bool survey() {
    writes_.clear();
    const std::span<const ir::EdgeId> edges = flow_.predecessors(header());
    if (!loops_.contains(loop_, edges[1].source)) return false;
    for (const BlockId block : loops_.blocks(loop_)) {
      if (loops_.innermost(block) != loop_) return false;
      for (const Value parameter : function_[block].parameters) marks_[parameter].varies_in = loop_;
      for (const Value value : function_[block].instructions) {
        if (!note(value)) return false;
      }
    }
    return true;
  }

  bool note(Value value) {
    const ir::Instruction& instruction = function_[value];
    marks_[value].varies_in = loop_;
    if (instruction.op == Op::branch) {
      marks_[instruction.a].checked_in = marks_[instruction.b].checked_in = loop_;
    } else if (instruction.op == Op::store) {
      writes_.push_back(facts::extent_of(instruction));
    } else if (!is_pure(instruction.op) && instruction.op != Op::load) {
      return instruction.op == Op::jump;
    }
    return !instruction.flags.is_ordered;
  }

  // The values that take a register all through the loop.
  std::size_t count_held() const {
    std::vector<Value> held = function_[header()].parameters;
    const auto hold = [&](Value value) {
      if (!varies(value) && !is_floating(function_[value].op)) held.push_back(value);
    };
    for (const BlockId block : loops_.blocks(loop_)) {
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

  bool is_always_readable(const ir::Instruction& load) const {
    if (function_[load.a].op != Op::symbol_address || load.relocation()) return false;
    const ir::Symbol& symbol = module_[function_[load.a].symbol()];
    return symbol.is_defined && symbol.section != ".maps" && load.offset >= 0 &&
           uint64_t{load.size} + load.offset <= symbol.variable.size;
  }

  bool can_move(const ir::Instruction& instruction, BlockId block) const {
    // What is made above a check does not share in what the verifier learns from it.
    const auto is_fixed = [&](Value operand) {
      return !operand || function_[operand].op == Op::constant ||
             (!varies(operand) && (block == header() || marks_[operand].checked_in != loop_));
    };
    if (!is_fixed(instruction.a) || !is_fixed(instruction.b)) return false;
    if (instruction.op != Op::load) {
      return instruction.op >= Op::add && instruction.op <= Op::compare &&
             (block == header() || instruction.type != ir::Type::ptr);
    }
    return !instruction.flags.is_volatile && writes_.size() <= max_writes &&
           (block == header() || is_always_readable(instruction)) &&
           std::ranges::none_of(writes_, [&](const facts::Extent& written) {
             return provenance_.may_overlap(facts::extent_of(instruction), written);
           });
  }

  std::vector<Value> find_invariants() {
    std::vector<Value> invariants;
    for (const BlockId block : loops_.blocks(loop_)) {
      for (const Value value : function_[block].instructions) {
        if (!can_move(function_[value], block)) continue;
        marks_[value].varies_in = {};
        invariants.push_back(value);
      }
    }
    return invariants;
  }

  // They get a block of their own, below any branch that decides whether the loop is entered.
  void move_above_loop(const std::vector<Value>& invariants) {
    for (const BlockId block : loops_.blocks(loop_)) {
      std::erase_if(function_[block].instructions, [&](Value value) { return !varies(value); });
    }
    const ir::EdgeId entry = flow_.predecessors(header())[0];
    if (function_[function_[entry.source].terminator()].op != Op::jump) {
      const BlockId above = function_.add_block();
      function_[above].instructions = invariants;
      function_.append(above, {.op = Op::jump, .location = function_[invariants[0]].location});
      function_[above].successors.push_back(std::exchange(edge_at(function_, entry), {above, {}}));
    } else {
      std::vector<Value>& above = function_[entry.source].instructions;
      above.insert(above.end() - 1, invariants.begin(), invariants.end());
    }
  }

  const ir::Module& module_;
  ir::Function& function_;
  const ir::ControlFlow& flow_;
  const ir::Loops loops_;
  facts::Provenance provenance_;
  IdVector<Value, Marks> marks_;
  ir::LoopId loop_;
  std::vector<facts::Extent> writes_;
};

}  // namespace

void hoist_invariants(Context& context, ir::SymbolId function) {
  if (context.body(function).blocks.size() < 3) return;
  const ir::ControlFlow flow(context.body(function));
  if (flow.has_cycles()) Hoister(context, function, flow).run();
}

}  // namespace osmia::opt
