#include <algorithm>

#include "facts/callee.h"
#include "facts/knowledge.h"
#include "facts/provenance.h"
#include "ir/control_flow.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr Remark<std::size_t> merged_calls{RemarkKind::applied, "merge",
                                           "merged {} calls into one"};
constexpr Remark<std::string_view> distinct_calls{RemarkKind::missed, "merge",
                                                  "did not merge this call with a like one: {}"};

// Each block is compared with so many of the others.
constexpr std::size_t max_candidates = 32;

// Moves calls and stores that end several paths to one join into a block of their own.
class TailMerger {
 public:
  TailMerger(Context& context, ir::Function& function, bool precedes_inlining)
      : context_(context), function_(function), precedes_inlining_(precedes_inlining) {}

  void run();

 private:
  Value last_effect(BlockId block) const;
  std::vector<Value> operands_of(Value value) const;
  bool are_equal(Value a, Value b) const;
  bool may_be_pointer(Value value) const;
  std::string_view obstacle_to_calls(const ir::Instruction& a, const ir::Instruction& b) const;
  bool is_read_by_helper(Value value) const;
  bool can_inline_as_one(const ir::Instruction& a, const ir::Instruction& b) const;
  bool can_merge(BlockId first, BlockId second);
  Value common_value(BlockId merged, std::span<const BlockId> blocks,
                     const std::vector<Value>& values, Type type);
  void merge(std::span<const BlockId> blocks);
  void merge_paths(std::vector<BlockId> blocks);
  void join_returns();

  Context& context_;
  ir::Function& function_;
  bool precedes_inlining_;
};

// The call or store that comes last in a block, if only unused arithmetic follows it.
Value TailMerger::last_effect(BlockId id) const {
  const ir::Block& block = function_[id];
  const std::vector<Value>& passed = block.successors[0].arguments;
  for (auto value = block.instructions.rbegin() + 1; value != block.instructions.rend(); ++value) {
    const Op op = function_[*value].op;
    if (op == Op::call || op == Op::store) return *value;
    if (!is_pure(op) || std::find(passed.begin(), passed.end(), *value) != passed.end()) break;
  }
  return {};
}

std::vector<Value> TailMerger::operands_of(Value value) const {
  std::vector<Value> operands;
  for_each_operand(function_, function_[value],
                   [&](Value operand) { operands.push_back(operand); });
  return operands;
}

// The same value, or the same offset from one.
bool TailMerger::are_equal(Value a, Value b) const {
  const ir::Instruction& x = function_[a];
  const ir::Instruction& y = function_[b];
  if (a == b || x.op != y.op) return a == b;
  if (is_floating(x.op)) return x.bits() == y.bits();
  return x.op == Op::add && x.type == Type::ptr && y.type == Type::ptr && x.a == y.a &&
         function_[x.b].op == Op::constant && are_equal(x.b, y.b);
}

bool TailMerger::may_be_pointer(Value value) const {
  return function_[facts::displacement_of(function_, value).base].type == Type::ptr;
}

std::string_view TailMerger::obstacle_to_calls(const ir::Instruction& a,
                                               const ir::Instruction& b) const {
  if (a.flags.no_merge || b.flags.no_merge) return "it is marked nomerge";
  const ir::SymbolId callee = facts::callee_of(function_, a);
  const bool is_kernels =
      !callee || (!context_.module[callee].is_defined && !context_.module[callee].section.empty());
  const std::vector<ir::Argument>& first = function_.call(a).arguments;
  const std::vector<ir::Argument>& second = function_.call(b).arguments;
  for (std::size_t index = 0; index < first.size(); ++index) {
    if (are_equal(first[index].value, second[index].value)) continue;
    if (first[index].type == Type::ptr || may_be_pointer(first[index].value) ||
        may_be_pointer(second[index].value)) {
      return "they take different pointers";
    }
    if (is_kernels) return "the kernel may need its arguments to be constant";
  }
  return {};
}

// What a helper has copied is a number to the verifier, whatever its type.
bool TailMerger::is_read_by_helper(Value value) const {
  const ir::Instruction& load = function_[value];
  if (load.op != Op::load || function_[load.a].op != Op::slot_address) return false;
  for (uint32_t back = 1; back <= std::min(value.index(), 8U); ++back) {
    const ir::Instruction& call = function_[Value(value.index() - back)];
    if (call.op != Op::call) continue;
    const target::Helper& helper = facts::effects_of(function_, call);
    const Value output = facts::argument_of(function_, call, helper.output);
    return helper.fills_output && output && are_equal(output, load.a);
  }
  return false;
}

// The copy of a callee folds its constant arguments, and accesses memory through its pointers.
bool TailMerger::can_inline_as_one(const ir::Instruction& a, const ir::Instruction& b) const {
  const ir::SymbolId callee = facts::callee_of(function_, a);
  if (!callee || context_.module[callee].function.inlining != ir::Inlining::always ||
      context_.summaries[callee].has_distinct_calls || a.flags.no_merge || b.flags.no_merge) {
    return false;
  }
  const auto agree = [&](const ir::Argument& one, const ir::Argument& other) {
    if (are_equal(one.value, other.value)) return true;
    Value first = one.value;
    Value second = other.value;
    while (function_[first].op == function_[second].op &&
           facts::extends_low_half(function_[first])) {
      first = function_[first].a;
      second = function_[second].a;
    }
    if (function_[first].op != Op::load || function_[second].op != Op::load) return false;
    // The arguments of a tracepoint move between kernels, and keep their kind.
    const Value base = facts::displacement_of(function_, function_[first].a).base;
    const bool are_neighbours = function_[first].size == 8 && function_[base].op == Op::parameter &&
                                base == facts::displacement_of(function_, function_[second].a).base;
    return are_neighbours || is_read_by_helper(first) || is_read_by_helper(second);
  };
  return std::ranges::equal(function_.call(a).arguments, function_.call(b).arguments, agree);
}

bool TailMerger::can_merge(BlockId first, BlockId second) {
  const Value one = last_effect(first);
  const Value other = last_effect(second);
  const ir::Instruction& a = function_[one];
  const ir::Instruction& b = function_[other];
  if (a.op != b.op || !are_equal(a.a, b.a)) return false;
  const std::vector<Value>& passed = function_[first].successors[0].arguments;
  for (std::size_t index = 0; index < passed.size(); ++index) {
    const Value counterpart = function_[second].successors[0].arguments[index];
    if ((passed[index] == one) != (counterpart == other)) return false;
  }
  if (a.op == Op::store) {
    if (precedes_inlining_) return false;
    // A stored immediate is one instruction already.
    const bool has_immediate = a.flags.allows_immediate && (function_[a.b].op == Op::constant ||
                                                            function_[b.b].op == Op::constant);
    return a.size == b.size && a.offset == b.offset && a.index == b.index && a.flags == b.flags &&
           !a.flags.is_volatile && (are_equal(a.b, b.b) || !has_immediate);
  }

  const ir::Call& call = function_.call(a);
  if (call.arguments.size() != function_.call(b).arguments.size() || call.second_result ||
      function_.call(b).second_result || a.type != b.type) {
    return false;
  }
  if (precedes_inlining_) return can_inline_as_one(a, b);
  const std::string_view obstacle = obstacle_to_calls(a, b);
  if (!obstacle.empty()) context_.diagnostics.report(b.location, distinct_calls, obstacle);
  return obstacle.empty();
}

// What stands in the merged block for one value from each of the blocks.
Value TailMerger::common_value(BlockId merged, std::span<const BlockId> blocks,
                               const std::vector<Value>& values, Type type) {
  const auto all = [&](auto test) { return std::all_of(values.begin(), values.end(), test); };
  if (all([&](Value value) { return are_equal(value, values[0]); })) {
    const bool is_shared = is_floating(function_[values[0]].op) ||
                           all([&](Value value) { return value == values[0]; });
    return is_shared ? values[0] : function_.append(merged, ir::Instruction(function_[values[0]]));
  }
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    function_[blocks[index]].successors[0].arguments.push_back(values[index]);
  }
  return function_.add_parameter(merged, type);
}

void TailMerger::merge(std::span<const BlockId> blocks) {
  const BlockId merged = function_.add_block();
  const Value kept = last_effect(blocks[0]);
  std::vector<std::vector<Value>> operands;
  std::vector<ir::Edge> edges;
  for (const BlockId block : blocks) {
    const Value effect = last_effect(block);
    operands.push_back(operands_of(effect));
    // Arithmetic after it is dead, and may use it.
    std::vector<Value>& instructions = function_[block].instructions;
    instructions.erase(std::find(instructions.begin(), instructions.end(), effect),
                       instructions.end() - 1);
    edges.push_back(std::exchange(function_[block].successors[0], {merged}));
  }
  const auto column = [&](auto value_of) {
    std::vector<Value> values(blocks.size());
    for (std::size_t index = 0; index < blocks.size(); ++index) values[index] = value_of(index);
    return values;
  };

  ir::Instruction instruction = function_[kept];
  std::size_t position = 0;
  for_each_operand(function_, instruction, [&](Value& operand) {
    const std::vector<Value> values =
        column([&](std::size_t index) { return operands[index][position]; });
    operand = common_value(merged, blocks, values,
                           function_[operand].type == Type::ptr ? Type::ptr : Type::i64);
    ++position;
  });
  function_[kept] = instruction;
  function_[merged].instructions.push_back(kept);

  ir::Edge onward = edges[0];
  for (position = 0; position < onward.arguments.size(); ++position) {
    if (onward.arguments[position] == kept) continue;
    const Type type = function_[function_[onward.target].parameters[position]].type;
    onward.arguments[position] = common_value(
        merged, blocks, column([&](std::size_t index) { return edges[index].arguments[position]; }),
        type);
  }
  function_.append(merged, {.op = Op::jump});
  function_[merged].successors.push_back(std::move(onward));
  if (instruction.op == Op::call) {
    context_.diagnostics.report(instruction.location, merged_calls, blocks.size());
  }
}

// The blocks all jump to one block.
void TailMerger::merge_paths(std::vector<BlockId> blocks) {
  std::vector<std::vector<BlockId>> pending{std::move(blocks)};
  while (!pending.empty()) {
    const std::vector<BlockId> paths = std::move(pending.back());
    pending.pop_back();
    std::vector<std::vector<BlockId>> groups;
    for (const BlockId block : paths) {
      if (!last_effect(block)) continue;
      const auto recent = groups.end() - std::min(groups.size(), max_candidates);
      const auto group = std::find_if(
          recent, groups.end(),
          [&](const std::vector<BlockId>& members) { return can_merge(members[0], block); });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(block);
    }
    for (std::vector<BlockId>& group : groups) {
      if (group.size() < 2) continue;
      merge(group);
      pending.push_back(std::move(group));
    }
  }
}

// In `return c ? f(1) : f(2)` the paths meet only at the exit.
void TailMerger::join_returns() {
  std::vector<BlockId> blocks;
  for (const BlockId id : function_.blocks.ids()) {
    const std::vector<Value>& instructions = function_[id].instructions;
    if (instructions.size() < 2) continue;
    const ir::Instruction& exit = function_[instructions.back()];
    const ir::Instruction& call = function_[instructions.end()[-2]];
    if (exit.op == Op::return_ && !exit.b && call.op == Op::call &&
        facts::callee_of(function_, call)) {
      blocks.push_back(id);
    }
  }
  if (blocks.size() < 2) return;
  ir::Instruction exit = function_[function_[blocks[0]].terminator()];
  const auto differs = [&](BlockId id) {
    return static_cast<bool>(function_[function_[id].terminator()].a) != static_cast<bool>(exit.a);
  };
  if (std::any_of(blocks.begin(), blocks.end(), differs)) return;
  const BlockId join = function_.add_block();
  if (exit.a) exit.a = function_.add_parameter(join, exit.type);
  function_.append(join, exit);
  for (const BlockId id : blocks) {
    ir::Instruction& own = function_[function_[id].terminator()];
    function_[id].successors.push_back({join, std::vector<Value>(own.a ? 1 : 0, own.a)});
    own = {.op = Op::jump, .location = own.location};
  }
}

void TailMerger::run() {
  join_returns();
  const ir::ControlFlow flow(function_);
  for (const BlockId join : flow.order()) {
    std::vector<BlockId> blocks;
    for (const ir::EdgeId edge : flow.predecessors(join)) {
      const bool jumps = function_[function_[edge.source].terminator()].op == Op::jump;
      // A path into a loop must not meet one round it before the header.
      if (jumps && flow.is_back_edge(edge.source, join) ==
                       flow.is_back_edge(flow.predecessors(join).back().source, join)) {
        blocks.push_back(edge.source);
      }
    }
    if (blocks.size() > 1) merge_paths(std::move(blocks));
  }
}

}  // namespace

void merge_tails(Context& context, ir::Function& function) {
  if (function.blocks.size() > 2) TailMerger(context, function, false).run();
}

void merge_calls_to_inline(Context& context, ir::Function& function) {
  if (function.blocks.size() > 2 && function.calls.size() > 1)
    TailMerger(context, function, true).run();
}

}  // namespace osmia::opt
