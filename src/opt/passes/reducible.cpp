#include <algorithm>
#include <map>

#include "ir/dominators.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr unsigned max_copies = 8;
constexpr std::size_t max_copied_size = 48;  // of a block that is not optimized yet

// A back edge whose target does not dominate its source, if there is one.
std::optional<ir::EdgeId> find_side_entry(const ir::Function& function,
                                          const ir::ControlFlow& flow) {
  if (!flow.has_cycles()) return std::nullopt;
  const ir::Dominators dominators(function, flow);
  for (const BlockId block : flow.order()) {
    for (const ir::EdgeId edge : flow.predecessors(block)) {
      if (flow.is_back_edge(edge.source, block) && !dominators.dominates(block, edge.source)) {
        return edge;
      }
    }
  }
  return std::nullopt;
}

// The blocks that lie on a cycle with `first` and come no earlier than it.
IdVector<BlockId, uint8_t> cycle_through(const ir::Function& function, const ir::ControlFlow& flow,
                                         BlockId first) {
  constexpr uint8_t reached = 1;
  constexpr uint8_t returns = 2;
  IdVector<BlockId, uint8_t> marks(function.blocks.size());
  std::vector<BlockId> pending;
  const auto visit = [&](BlockId block, uint8_t mark) {
    if (marks[block] != mark - 1 || flow.position(block) < flow.position(first)) return;
    marks[block] = mark;
    pending.push_back(block);
  };
  for (const uint8_t mark : {reached, returns}) {
    for (visit(first, mark); !pending.empty();) {
      const BlockId block = pending.back();
      pending.pop_back();
      if (mark == reached) {
        for (const ir::Edge& edge : function[block].successors) visit(edge.target, mark);
      } else {
        for (const ir::EdgeId edge : flow.predecessors(block)) visit(edge.source, mark);
      }
    }
  }
  for (uint8_t& mark : marks) mark = mark == returns;
  return marks;
}

ir::Instruction slot_access(ir::Function& function, Op op, ir::SlotId slot, Type type,
                            Value stored) {
  return {.op = op,
          .type = type,
          .size = 8,
          .alignment = 8,
          .a = function.address_of(slot),
          .b = stored};
}

// Sends every edge to one of the entries through a new header, with a number that says which.
void add_dispatch(ir::Function& function, const ir::ControlFlow& flow,
                  std::span<const BlockId> entries) {
  const auto jump = [&](BlockId from, BlockId to) {
    function.append(from, {.op = Op::jump});
    function[from].successors = {{to}};
  };
  const BlockId header = function.add_block();
  const ir::SlotId slot = function.slots.add({.size = 8, .alignment = 8});
  const Value selector =
      function.append(header, slot_access(function, Op::load, slot, Type::i64, {}));
  BlockId test = header;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Value number = function.constant(Type::i64, index);
    for (const ir::EdgeId edge : flow.predecessors(entries[index])) {
      const BlockId between = function.add_block();
      edge_at(function, edge).target = between;
      function.append(between, slot_access(function, Op::store, slot, Type::i64, number));
      jump(between, header);
    }
    if (index + 1 == entries.size()) return jump(test, entries[index]);
    const BlockId next = function.add_block();
    function.append(test, {.op = Op::branch, .type = Type::i64, .a = selector, .b = number});
    function[test].successors = {{entries[index]}, {next}};
    test = next;
  }
}

bool is_cheap_to_copy(const ir::Function& function, BlockId block) {
  const auto is_plain = [&](Value value) {
    return function[value].op != Op::call && !is_assembly(function[value].op);
  };
  const std::vector<Value>& instructions = function[block].instructions;
  return instructions.size() <= max_copied_size && std::ranges::all_of(instructions, is_plain);
}

// Gives the edges that enter a cycle at `entry` a copy of that block, outside the cycle. Unlike a
// dispatch, this keeps the paths apart, and with them what is known on each.
void copy_entry(ir::Function& function, const ir::ControlFlow& flow, BlockId entry,
                const IdVector<BlockId, uint8_t>& in_cycle) {
  const BlockId copy = function.add_block();
  std::map<uint32_t, Value> copies;
  for (const Value value : function[entry].instructions) {
    ir::Instruction instruction = function[value];
    for_each_operand(function, instruction, [&](Value& operand) {
      if (const auto found = copies.find(operand.index()); found != copies.end())
        operand = found->second;
    });
    copies[value.index()] = function.append(copy, instruction);
  }
  function[copy].successors = function[entry].successors;
  for (const ir::EdgeId edge : flow.predecessors(entry)) {
    if (!in_cycle[edge.source]) edge_at(function, edge).target = copy;
  }
}

// A copy or a new header upsets dominance, so values cross blocks through slots, to be promoted
// again.
class Demotion {
 public:
  explicit Demotion(ir::Function& function)
      : function_(function), homes_(function.values.size()), slots_(function.values.size()) {}

  void run(const ir::ControlFlow& flow);

 private:
  ir::SlotId slot_of(Value value) {
    if (!slots_[value]) slots_[value] = function_.slots.add({.size = 8, .alignment = 8});
    return slots_[value];
  }
  Type type_of(Value value) const {
    return function_[value].type == Type::ptr ? Type::ptr : Type::i64;
  }
  void split_edges_with_arguments(BlockId block);
  void rewrite_block(BlockId block);

  ir::Function& function_;
  IdVector<Value, BlockId> homes_;
  IdVector<Value, ir::SlotId> slots_;
};

// Arguments are stored on their edge, and parameters become loads.
void Demotion::split_edges_with_arguments(BlockId block) {
  for (std::size_t index = 0; index < function_[block].successors.size(); ++index) {
    const ir::Edge edge = function_[block].successors[index];
    if (edge.arguments.empty()) continue;
    const BlockId between = function_.add_block();
    for (std::size_t position = 0; position < edge.arguments.size(); ++position) {
      const Value parameter = function_[edge.target].parameters[position];
      function_.append(between, slot_access(function_, Op::store, slot_of(parameter),
                                            type_of(parameter), edge.arguments[position]));
    }
    function_.append(between, {.op = Op::jump});
    function_[between].successors = {{edge.target}};
    function_[block].successors[index] = {between};
  }
}

void Demotion::rewrite_block(BlockId block) {
  const std::vector<Value> old = std::exchange(function_[block].instructions, {});
  const auto save = [&](Value value) {
    if (value.index() >= slots_.size() || !slots_[value]) return;
    function_.append(block,
                     slot_access(function_, Op::store, slots_[value], type_of(value), value));
  };
  for (const Value value : old) {
    ir::Instruction instruction = function_[value];
    for_each_operand(function_, instruction, [&](Value& operand) {
      if (operand.index() >= slots_.size() || !slots_[operand]) return;
      if (homes_[operand] == block && function_[operand].op != Op::parameter) return;
      const ir::Instruction load =
          slot_access(function_, Op::load, slots_[operand], type_of(operand), {});
      operand = function_.append(block, load);
    });
    function_[value] = instruction;
    function_[block].instructions.push_back(value);
    if (is_terminator(instruction.op)) break;
    save(value);
    for_each_result(function_, instruction, save);
  }
}

void Demotion::run(const ir::ControlFlow& flow) {
  for (const BlockId block : flow.order()) {
    for (const Value value : function_[block].instructions) {
      // The entry, and an asm goto's edges, still dominate what they did.
      if (block == ir::Function::entry || is_terminator(function_[value].op)) continue;
      homes_[value] = block;
      for_each_result(function_, function_[value], [&](Value result) { homes_[result] = block; });
    }
    split_edges_with_arguments(block);
  }
  const ir::ControlFlow split(function_);
  for (const BlockId block : split.order()) {
    for_each_use(function_, block, [&](Value value) {
      if (value.index() < homes_.size() && homes_[value] && homes_[value] != block) slot_of(value);
    });
  }
  for (const BlockId block : split.order()) {
    rewrite_block(block);
    if (block != ir::Function::entry) function_[block].parameters.clear();
  }
}

}  // namespace

void make_reducible(ir::Function& function) {
  unsigned copies = 0;
  for (bool is_demoted = false;;) {
    const ir::ControlFlow flow(function);
    const std::optional<ir::EdgeId> back_edge = find_side_entry(function, flow);
    if (!back_edge) return;
    if (!is_demoted) {
      Demotion(function).run(flow);
      is_demoted = true;
      continue;
    }
    const auto in_cycle = cycle_through(function, flow, edge_at(function, *back_edge).target);
    std::vector<BlockId> entries;
    for (const BlockId block : flow.order()) {
      const auto edges = flow.predecessors(block);
      const auto enters = [&](ir::EdgeId edge) { return !in_cycle[edge.source]; };
      if (in_cycle[block] && std::any_of(edges.begin(), edges.end(), enters))
        entries.push_back(block);
    }
    const auto cheap = std::find_if(entries.rbegin(), entries.rend(),
                                    [&](BlockId each) { return is_cheap_to_copy(function, each); });
    if (cheap != entries.rend() && copies++ < max_copies) {
      copy_entry(function, flow, *cheap, in_cycle);
    } else {
      add_dispatch(function, flow, entries);
    }
  }
}

}  // namespace osmia::opt
