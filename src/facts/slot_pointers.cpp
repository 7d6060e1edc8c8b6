#include "facts/slot_pointers.h"

#include <algorithm>

#include "facts/callee.h"

namespace osmia::facts {

using ir::Op;

SlotPointers::SlotPointers(const ir::Module& /*module*/, const ir::Function& function,
                           const ir::ControlFlow& flow)
    : groups_(function.values.size()), exposures_(function.slots.size(), Exposure::none) {
  if (function.slots.empty()) return;
  for (const ir::SlotId slot : function.slots.ids()) leaders_.add(slot);
  for (const ir::Value value : function.values.ids()) {
    if (function[value].op == Op::slot_address) groups_[value] = function[value].slot();
  }

  for (bool again = true; again;) {
    again = false;
    for (const ir::BlockId block : flow.order()) again |= propagate(function, block);
    again &= flow.has_cycles();
  }
  for (const ir::SlotId slot : function.slots.ids()) leaders_[slot] = find(slot);
  for (ir::SlotId& group : groups_) {
    if (group) group = leaders_[group];
  }

  for (const ir::BlockId block : flow.order()) {
    for (const ir::Value value : function[block].parameters) expose(value, Exposure::obscured);
    for (const ir::Value value : function[block].instructions) {
      expose_uses(function, function[value]);
    }
  }
}

// Returns whether a block parameter joined its first group.
bool SlotPointers::propagate(const ir::Function& function, ir::BlockId block) {
  for (const ir::Value value : function[block].instructions) {
    const ir::Instruction& instruction = function[value];
    if (!is_pure(instruction.op) || instruction.op == Op::compare) continue;
    if (instruction.a) merge(value, instruction.a);
    if (instruction.b) merge(value, instruction.b);
  }
  bool changed = false;
  for (const ir::Edge& edge : function[block].successors) {
    for (std::size_t index = 0; index < edge.arguments.size(); ++index) {
      changed |= merge(function[edge.target].parameters[index], edge.arguments[index]);
    }
  }
  return changed;
}

bool SlotPointers::merge(ir::Value target, ir::Value source) {
  if (!groups_[source]) return false;
  if (!groups_[target]) {
    groups_[target] = groups_[source];
    return true;
  }
  const ir::SlotId leader = find(groups_[source]);
  leaders_[find(groups_[target])] = leader;
  return false;
}

ir::SlotId SlotPointers::find(ir::SlotId slot) {
  while (leaders_[slot] != slot) slot = leaders_[slot] = leaders_[leaders_[slot]];
  return slot;
}

void SlotPointers::expose(ir::Value value, Exposure exposure) {
  if (value && groups_[value]) {
    exposures_[groups_[value]] = std::max(exposures_[groups_[value]], exposure);
  }
}

void SlotPointers::expose_uses(const ir::Function& function, const ir::Instruction& instruction) {
  switch (instruction.op) {
    case Op::load:
    case Op::copy:
    case Op::fill:
    case Op::compare:
    case Op::branch:
    case Op::is_constant:
    case Op::field_address: return;
    case Op::add:
    case Op::sub:
      expose(instruction.b, Exposure::obscured);
      if (instruction.type == ir::Type::i32) expose(instruction.a, Exposure::obscured);
      return;
    case Op::call:
      for (const ir::Argument& argument : function.call(instruction).arguments) {
        if (may_keep(function, instruction, argument)) expose(argument.value, Exposure::escaped);
      }
      return;

    default: break;
  }
  if (instruction.op == Op::store || is_atomic(instruction.op)) {
    expose(instruction.b, Exposure::escaped);
    return;
  }
  const Exposure exposure = is_pure(instruction.op) ? Exposure::obscured : Exposure::escaped;
  for_each_operand(function, instruction, [&](ir::Value operand) { expose(operand, exposure); });
}

IdVector<ir::SlotId, uint8_t> find_read_slots(const ir::Function& function,
                                              const SlotPointers& pointers) {
  IdVector<ir::SlotId, uint8_t> is_read(function.slots.size());
  if (function.slots.empty()) return is_read;
  for (const ir::SlotId slot : function.slots.ids()) is_read[slot] = !pointers.is_traceable(slot);
  for (const ir::Block& block : function.blocks) {
    for (const ir::Value value : block.instructions) {
      const ir::Instruction& access = function[value];
      if (access.op == Op::call && !calls_helper(function, access)) {
        for_each_operand(function, access, [&](ir::Value operand) {
          if (const ir::SlotId slot = pointers.group_of(operand)) is_read[slot] = true;
        });
      }
      if (access.op != Op::load && access.op != Op::copy && !is_atomic(access.op)) continue;
      const ir::SlotId slot = pointers.group_of(access.op == Op::copy ? access.b : access.a);
      if (slot) is_read[slot] = true;
    }
  }
  return is_read;
}

}  // namespace osmia::facts
