#include <algorithm>

#include "ir/dominators.h"
#include "ir/loops.h"
#include "opt/passes/passes.h"
#include "opt/passes/slot_parts.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

// Builds SSA form for the parts of slots, by dominance frontiers (Cytron and others, 1991).
class Promotion {
 public:
  Promotion(const Context& context, ir::Function& function, const ir::ControlFlow& flow,
            const SlotParts& slots, bool is_lowered)
      : target_(context.target),
        function_(function),
        flow_(flow),
        slots_(slots),
        is_lowered_(is_lowered),
        dominators_(function, flow),
        loops_(function, flow),
        variables_(slots.parts().size()),
        merged_(function.blocks.size()),
        replacements_(function.values.size()),
        undefined_(function.undefined()) {}

  void run() {
    find_accesses();
    place_parameters();
    rename();
  }

 private:
  struct Variable {
    std::vector<BlockId> written_in;
    BlockId last_seen_in;
    // The block of the first access, if that sets the variable and dominates all others.
    BlockId origin;
    // It is not live into any block from this position on.
    uint32_t end = 0;
    Value current;
  };

  void find_accesses();
  uint32_t end_of_loops_around(BlockId block) const;
  IdVector<BlockId, std::vector<BlockId>> find_frontiers() const;
  void place_parameters();
  void rename();
  void rename_block(BlockId block);
  void assign(PartId part, Value value);
  Value emit(BlockId block, Op op, Type type, Value a, uint64_t b, Location location);
  unsigned shift_of(const Part& part, const ir::Instruction& access) const;
  Type type_of_arithmetic(const Part& part) const {
    return part.size() <= 4 && target_.has_alu32() ? Type::i32 : Type::i64;
  }
  Value read(BlockId block, PartId id, const ir::Instruction& load);
  Value write(BlockId block, PartId id, const ir::Instruction& store);

  const target::Target& target_;
  ir::Function& function_;
  const ir::ControlFlow& flow_;
  const SlotParts& slots_;
  bool is_lowered_;
  ir::Dominators dominators_;
  ir::Loops loops_;
  IdVector<PartId, Variable> variables_;
  IdVector<BlockId, std::vector<PartId>> merged_;  // the variables of a block's last parameters
  IdVector<Value, Value> replacements_;
  std::vector<std::pair<PartId, Value>> undo_log_;
  Value undefined_;
};

uint32_t Promotion::end_of_loops_around(BlockId block) const {
  ir::LoopId loop = loops_.innermost(block);
  if (!loop) return loops_.position(block) + 1;
  while (loops_[loop].parent) loop = loops_[loop].parent;
  return loops_[loop].end;
}

void Promotion::find_accesses() {
  for (const BlockId block : loops_.order()) {
    const uint32_t end = end_of_loops_around(block);
    for (const Value value : function_[block].instructions) {
      const ir::Instruction& access = function_[value];
      const PartId part = slots_.part_of(access);
      if (!part) continue;
      Variable& variable = variables_[part];
      if (variable.last_seen_in != block) {
        const bool sets = access.op == Op::store && access.size == slots_.parts()[part].size();
        if (!variable.last_seen_in && sets) variable.origin = block;
        if (variable.origin && !dominators_.dominates(variable.origin, block)) variable.origin = {};
        variable.last_seen_in = block;
      }
      const bool is_set_here = !variable.written_in.empty() && variable.written_in.back() == block;
      if (!is_set_here && (access.op == Op::load || access.size < slots_.parts()[part].size())) {
        variable.end = end;
      }
      if (access.op == Op::store && !is_set_here) variable.written_in.push_back(block);
    }
  }
}

// Only of the blocks that can define a variable: in a switch whose cases fall through, each test
// has every later case in its frontier.
IdVector<BlockId, std::vector<BlockId>> Promotion::find_frontiers() const {
  IdVector<BlockId, BlockId> definer(function_.blocks.size());  // the nearest, at or above a block
  definer[ir::Function::entry] = ir::Function::entry;
  for (const Variable& variable : variables_) {
    for (const BlockId block : variable.written_in) definer[block] = block;
  }
  for (const BlockId block : flow_.order()) {
    if (definer[block]) continue;
    const bool is_join = flow_.predecessors(block).size() > 1;
    definer[block] = is_join ? block : definer[dominators_.parent(block)];
  }

  IdVector<BlockId, std::vector<BlockId>> frontiers(function_.blocks.size());
  for (const BlockId block : flow_.order()) {
    for (const ir::EdgeId edge : flow_.predecessors(block)) {
      for (BlockId above = definer[edge.source]; above != definer[dominators_.parent(block)];
           above = definer[dominators_.parent(above)]) {
        if (!frontiers[above].empty() && frontiers[above].back() == block) break;
        frontiers[above].push_back(block);
      }
    }
  }
  return frontiers;
}

void Promotion::place_parameters() {
  const IdVector<BlockId, std::vector<BlockId>> frontiers = find_frontiers();
  IdVector<BlockId, PartId> last_visitor(function_.blocks.size());
  for (const PartId id : variables_.ids()) {
    Variable& variable = variables_[id];
    const Part& part = slots_.parts()[id];
    const Type type = part.size() <= 4 ? Type::i32 : part.holds_pointer ? Type::ptr : Type::i64;
    variable.current = undefined_;
    for (std::vector<BlockId>& pending = variable.written_in; !pending.empty();) {
      const BlockId written = pending.back();
      pending.pop_back();
      if (written == variable.origin || variable.end == 0) continue;
      for (const BlockId join : frontiers[written]) {
        if (std::exchange(last_visitor[join], id) == id || loops_.position(join) >= variable.end)
          continue;
        if (variable.origin &&
            (join == variable.origin || !dominators_.dominates(variable.origin, join))) {
          continue;
        }
        function_.add_parameter(join, type);
        merged_[join].push_back(id);
        pending.push_back(join);
      }
    }
  }
}

// Walks the dominator tree, and undoes a block's assignments on leaving it.
void Promotion::rename() {
  IdVector<BlockId, BlockId> first_child(function_.blocks.size());
  IdVector<BlockId, BlockId> next_sibling(function_.blocks.size());
  for (const BlockId block : flow_.order().subspan(1)) {
    next_sibling[block] = std::exchange(first_child[dominators_.parent(block)], block);
  }
  std::vector<std::size_t> marks;
  for (BlockId block = ir::Function::entry; block;) {
    marks.push_back(undo_log_.size());
    rename_block(block);
    BlockId next = first_child[block];
    for (; !next && block; block = dominators_.parent(block)) {
      for (; undo_log_.size() > marks.back(); undo_log_.pop_back()) {
        variables_[undo_log_.back().first].current = undo_log_.back().second;
      }
      marks.pop_back();
      next = next_sibling[block];
    }
    block = next;
  }
}

void Promotion::assign(PartId part, Value value) {
  undo_log_.emplace_back(part, std::exchange(variables_[part].current, value));
}

void Promotion::rename_block(BlockId block) {
  const auto replace = [&](Value& value) {
    if (value.index() < replacements_.size() && replacements_[value]) value = replacements_[value];
  };
  const std::vector<Value>& parameters = function_[block].parameters;
  for (std::size_t index = 0; index < merged_[block].size(); ++index) {
    assign(merged_[block][index], parameters[parameters.size() - merged_[block].size() + index]);
  }
  const std::vector<Value> old = std::exchange(function_[block].instructions, {});
  function_[block].instructions.reserve(old.size());
  for (const Value value : old) {
    const PartId part = slots_.part_of(function_[value]);
    for_each_operand(function_, function_[value], replace);
    const ir::Instruction instruction = function_[value];
    if (!part) {
      function_[block].instructions.push_back(value);
    } else if (instruction.op == Op::load) {
      replacements_[value] = read(block, part, instruction);
    } else {
      assign(part, write(block, part, instruction));
    }
  }
  for (ir::Edge& edge : function_[block].successors) {
    for (Value& argument : edge.arguments) replace(argument);
    for (const PartId part : merged_[edge.target])
      edge.arguments.push_back(variables_[part].current);
  }
}

Value Promotion::emit(BlockId block, Op op, Type type, Value a, uint64_t b, Location location) {
  const Value constant = function_.constant(type, b);
  return function_.append(block,
                          {.op = op, .type = type, .a = a, .b = constant, .location = location});
}

unsigned Promotion::shift_of(const Part& part, const ir::Instruction& access) const {
  const uint32_t begin = slots_.offset_of(access);
  return 8 * (target_.big_endian ? part.end - begin - access.size : begin - part.begin);
}

Value Promotion::read(BlockId block, PartId id, const ir::Instruction& load) {
  const Part& part = slots_.parts()[id];
  Value value = variables_[id].current;
  if (function_[value].op == Op::undefined) return value;
  if (const unsigned shift = shift_of(part, load)) {
    value = emit(block, Op::shift_right, type_of_arithmetic(part), value, shift, load.location);
  }
  if (load.size == 8 || (is_lowered_ && load.size == 4 && load.type == Type::i32)) return value;
  return function_.append(block, {.op = Op::zero_extend,
                                  .type = Type::i64,
                                  .size = load.size,
                                  .a = value,
                                  .location = load.location});
}

Value Promotion::write(BlockId block, PartId id, const ir::Instruction& store) {
  const Part& part = slots_.parts()[id];
  if (store.size == part.size()) return store.b;
  const Type type = type_of_arithmetic(part);
  const Location at = store.location;
  const unsigned shift = shift_of(part, store);
  const uint64_t mask = low_bits(8 * store.size);
  const Value bytes = emit(block, Op::bit_and, type, store.b, mask, at);
  const Value placed = emit(block, Op::shift_left, type, bytes, shift, at);
  const uint64_t others = low_bits(8 * part.size()) & ~(mask << shift);
  const Value rest = emit(block, Op::bit_and, type, variables_[id].current, others, at);
  return function_.append(block,
                          {.op = Op::bit_or, .type = type, .a = rest, .b = placed, .location = at});
}

}  // namespace

bool promote_slots(const Context& context, ir::Function& function, bool is_lowered) {
  if (function.slots.empty()) return false;
  const ir::ControlFlow flow(function);
  const SlotParts slots(context, function, flow);
  if (slots.parts().empty()) return false;
  Promotion(context, function, flow, slots, is_lowered).run();
  return true;
}

}  // namespace osmia::opt
