#include "opt/calls/promotable.h"

#include <algorithm>

#include "facts/callee.h"
#include "facts/provenance.h"
#include "ir/control_flow.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

class UseFinder {
 public:
  UseFinder(const Context& context, ir::SymbolId id);

  std::vector<ParameterUse> run();

 private:
  bool is_own(Value pointer) const { return provenance_.region(pointer) == facts::Region::stack; }
  bool may_write(const ir::Instruction& instruction) const;
  void find_clobbered_blocks();
  void note_other_use(Value value);
  void note_read(Value value, bool is_clobbered, bool is_certain);
  void visit(Value value, bool is_clobbered, bool is_certain);

  const ir::Function& function_;
  ir::ControlFlow flow_;
  facts::Provenance provenance_;
  std::vector<bool> is_private_;
  std::vector<ParameterUse> uses_;
  // The position of the parameter that a value is, or is one step from.
  IdVector<Value, int> origins_;
  IdVector<BlockId, uint8_t> is_clobbered_;  // on entry
};

UseFinder::UseFinder(const Context& context, ir::SymbolId id)
    : function_(*context.module[id].function.body),
      flow_(function_),
      provenance_(context.module, function_, false),
      origins_(function_.values.size(), -1),
      is_clobbered_(function_.blocks.size()) {
  for (const ir::Parameter& parameter : context.module[id].function.signature.parameters) {
    is_private_.insert(is_private_.end(), parameter.register_count, parameter.is_private_copy);
  }
  for (const Value parameter : function_[ir::Function::entry].parameters) {
    origins_[parameter] = static_cast<int>(uses_.size());
    uses_.emplace_back();
  }
  is_private_.resize(uses_.size());
}

// Whether it may write memory that the caller can see.
bool UseFinder::may_write(const ir::Instruction& instruction) const {
  const Op op = instruction.op;
  if (is_atomic(op) || instruction.flags.is_ordered) return true;
  if (op == Op::store || op == Op::copy || op == Op::fill) return !is_own(instruction.a);
  if (is_assembly(op)) return may_write_memory(*function_.assembly(instruction).source);
  if (op != Op::call) return false;
  const target::Helper& effects = facts::effects_of(function_, instruction);
  const Value output = facts::argument_of(function_, instruction, effects.output);
  return effects.reach != target::Helper::Reach::nothing || (output && !is_own(output));
}

void UseFinder::find_clobbered_blocks() {
  std::vector<BlockId> pending;
  for (const BlockId block : flow_.order()) {
    const std::vector<Value>& instructions = function_[block].instructions;
    const auto writes = [&](Value value) { return may_write(function_[value]); };
    if (std::any_of(instructions.begin(), instructions.end(), writes)) pending.push_back(block);
  }
  while (!pending.empty()) {
    const BlockId block = pending.back();
    pending.pop_back();
    for (const ir::Edge& edge : function_[block].successors) {
      if (!std::exchange(is_clobbered_[edge.target], 1)) pending.push_back(edge.target);
    }
  }
}

void UseFinder::note_other_use(Value value) {
  if (origins_[value] < 0) return;
  ParameterUse& use = uses_[origins_[value]];
  use.is_used = true;
  use.obstacle = "it is used other than to read through it";
}

void UseFinder::note_read(Value value, bool is_clobbered, bool is_certain) {
  const ir::Instruction& load = function_[value];
  ParameterUse& use = uses_[origins_[load.a]];
  use.is_used = true;
  if (is_clobbered && !is_private_[origins_[load.a]] && use.obstacle.empty()) {
    use.obstacle = "what it points to may be written before it is read";
  }
  if (!use.obstacle.empty()) return;

  std::optional<ir::Instruction> step;
  if (function_[load.a].op != Op::parameter) step = function_[load.a];
  auto read = std::find_if(use.reads.begin(), use.reads.end(), [&](const Read& other) {
    const bool has_same_step =
        step ? other.step && other.step->op == step->op && other.step->bits() == step->bits()
             : !other.step;
    return has_same_step && other.load.offset == load.offset && other.load.size == load.size;
  });
  if (read == use.reads.end()) read = use.reads.insert(read, {step, load});
  read->values.push_back(value);
  read->is_certain |= is_certain;
  read->load.flags.in_bounds &= load.flags.in_bounds;
  read->load.alignment = std::min(read->load.alignment, load.alignment);
  if (use.reads.size() > 64) use.obstacle = "too many of its fields are read";
}

void UseFinder::visit(Value value, bool is_clobbered, bool is_certain) {
  const ir::Instruction& instruction = function_[value];
  const bool is_step =
      instruction.op == Op::field_address || instruction.op == Op::cast_address_space;
  if (is_step && function_[instruction.a].op == Op::parameter) {
    origins_[value] = origins_[instruction.a];
  } else if (instruction.op == Op::load && !instruction.flags.is_volatile &&
             !instruction.relocation()) {
    if (origins_[instruction.a] >= 0) note_read(value, is_clobbered, is_certain);
  } else {
    for_each_operand(function_, instruction, [&](Value operand) { note_other_use(operand); });
  }
}

std::vector<ParameterUse> UseFinder::run() {
  find_clobbered_blocks();
  // A block runs on every path if no edge passes over it, and no earlier block may end or stall.
  uint32_t farthest = 0;
  bool may_have_stopped = false;
  for (const BlockId block : flow_.order()) {
    bool is_clobbered = is_clobbered_[block];
    for (const Value value : function_[block].instructions) {
      const ir::Instruction& instruction = function_[value];
      visit(value, is_clobbered, !may_have_stopped && farthest == flow_.position(block));
      is_clobbered |= may_write(instruction);
      may_have_stopped |= instruction.op == Op::call || instruction.op == Op::packet_load ||
                          is_assembly(instruction.op);
    }
    may_have_stopped |= function_[block].successors.empty();
    for (const ir::Edge& edge : function_[block].successors) {
      for (const Value argument : edge.arguments) note_other_use(argument);
      farthest = std::max(farthest, flow_.position(edge.target));
      may_have_stopped |= flow_.is_back_edge(block, edge.target);
    }
  }
  return std::move(uses_);
}

// The bytes that an instruction is sure to set.
facts::Extent bytes_set_by(const ir::Function& function, const ir::Instruction& instruction) {
  Value pointer = instruction.a;
  Value length;
  if (instruction.op == Op::store && !instruction.relocation())
    return facts::extent_of(instruction);
  if (instruction.op == Op::copy || instruction.op == Op::fill) length = instruction.c;
  if (instruction.op == Op::call) {
    const target::Helper& effects = facts::effects_of(function, instruction);
    pointer = facts::argument_of(function, instruction, effects.output);
    if (effects.fills_output)
      length = facts::argument_of(function, instruction, effects.output_size);
  }
  if (!length || function[length].op != Op::constant) return {};
  const auto [base, offset] = facts::displacement_of(function, pointer);
  return {base, offset, offset + static_cast<uint32_t>(function[length].bits())};
}

// Looks back from the call, through its block and the entry.
bool is_initialized(const ir::Function& function, const CallPlace& place,
                    const facts::Extent& wanted) {
  constexpr uint32_t max_searched = 256;
  uint64_t missing = low_bits(wanted.end - wanted.begin);
  const auto search = [&](BlockId block, std::size_t end) {
    for (std::size_t position = end - std::min<std::size_t>(end, max_searched); position < end;
         ++position) {
      const facts::Extent set =
          bytes_set_by(function, function[function[block].instructions[position]]);
      if (set.base != wanted.base || !set.overlaps(wanted)) continue;
      const int64_t begin = std::max(set.begin, wanted.begin);
      missing &= ~(low_bits(std::min(set.end, wanted.end) - begin) << (begin - wanted.begin));
    }
  };
  search(place.block, place.position);
  if (missing && place.block != ir::Function::entry) {
    search(ir::Function::entry, function[ir::Function::entry].instructions.size());
  }
  return missing == 0;
}

}  // namespace

std::vector<ParameterUse> find_parameter_uses(const Context& context, ir::SymbolId function) {
  return UseFinder(context, function).run();
}

bool is_safe_to_read(const Context& context, const CallPlace& place, Value argument,
                     const Read& read) {
  if (read.step) return false;
  const ir::Function& function = *context.module[place.caller].function.body;
  const auto [base, offset] = facts::displacement_of(function, argument);
  const facts::Extent wanted{base, offset + read.load.offset,
                             offset + read.load.offset + read.load.size};
  const auto lies_within = [&](uint64_t size, uint32_t alignment) {
    return wanted.begin >= 0 && static_cast<uint64_t>(wanted.end) <= size &&
           alignment_at(alignment, wanted.begin) >= read.load.alignment;
  };
  if (function[base].op == Op::symbol_address) {
    const ir::Symbol& symbol = context.module[function[base].symbol()];
    return symbol.is_defined && symbol.section.empty() &&
           lies_within(symbol.variable.size, symbol.alignment);
  }
  if (function[base].op != Op::slot_address) return false;
  const ir::Slot& slot = function.slots[function[base].slot()];
  return lies_within(slot.size, slot.alignment) && is_initialized(function, place, wanted);
}

}  // namespace osmia::opt
