#include "facts/provenance.h"

#include "facts/callee.h"
#include "ir/control_flow.h"

#include <algorithm>

namespace osmia::facts {

using ir::Op;

Extent extent_of(const ir::Instruction& access) {
  if (access.relocation()) return {access.a};
  return {access.a, access.offset, int64_t{access.offset} + access.size, access.flags.in_bounds};
}

Displacement displacement_of(const ir::Function& function, ir::Value pointer) {
  const ir::Instruction& sum = function[pointer];
  if (sum.op != Op::add || sum.type == ir::Type::i32 || function[sum.b].op != Op::constant) {
    return {pointer};
  }
  const auto offset = static_cast<int64_t>(function[sum.b].bits());
  return fits_signed(offset, 31) ? Displacement{sum.a, offset} : Displacement{pointer};
}

// The operand that a pointer may have been made from, or none.
ir::Value Provenance::step_to_root(ir::Value pointer) const {
  const ir::Instruction& instruction = function_[pointer];
  const bool is_sum = instruction.op == Op::add || instruction.op == Op::sub;
  const bool derives =
      instruction.op == Op::field_address || (is_sum && instruction.type != ir::Type::i32);
  return derives ? instruction.a : ir::Value();
}

ir::Value Provenance::root(ir::Value pointer) const {
  if (!step_to_root(pointer)) return pointer;
  if (roots_.size() < function_.values.size()) roots_.resize(2 * function_.values.size());
  if (roots_[pointer]) return roots_[pointer];

  std::vector<ir::Value> path;
  ir::Value found = pointer;
  for (; step_to_root(found) && !roots_[found]; found = step_to_root(found)) path.push_back(found);
  if (roots_[found]) found = roots_[found];
  for (auto value = path.rbegin(); value != path.rend(); ++value) {
    // In a sum of two integers, either may be the pointer.
    const ir::Instruction& sum = function_[*value];
    const bool is_plain = sum.type == ir::Type::ptr || function_[sum.b].op == Op::constant;
    if (!is_plain && function_[found].op != Op::slot_address) found = *value;
    roots_[*value] = found;
  }
  return found;
}

Region Provenance::region(ir::Value pointer) const {
  const ir::Value value = root(pointer);
  const ir::Instruction& origin = function_[value];
  switch (origin.op) {
    case Op::slot_address: return Region::stack;
    case Op::symbol_address: return Region::global;
    case Op::call:
      return effects_of(function_, origin).returns_map_memory ? Region::map : Region::unknown;
    case Op::load:
      // Only the context has 32-bit fields that hold pointers.
      return origin.size == 4 ? Region::packet : Region::unknown;
    case Op::parameter: {
      if (value.index() < is_map_parameter_.size() && is_map_parameter_[value]) return Region::map;
      const std::vector<ir::Value>& parameters = function_[ir::Function::entry].parameters;
      const bool is_context = has_context_ && !parameters.empty() && parameters[0] == value;
      return is_context ? Region::context : Region::unknown;
    }
    default: return Region::unknown;
  }
}

void Provenance::set_map_pointer(ir::Value parameter) {
  if (parameter.index() >= is_map_parameter_.size())
    is_map_parameter_.resize(2 * parameter.index() + 1);
  is_map_parameter_[parameter] = true;
}

bool Provenance::is_map_pointer_or_null(ir::Value value) const {
  const ir::Instruction& instruction = function_[value];
  return instruction.op == Op::constant ? instruction.bits() == 0 : region(value) == Region::map;
}

void Provenance::follow_parameters() {
  const auto has_pointer = [&](const ir::Block& block) {
    return std::ranges::any_of(
        block.parameters, [&](ir::Value value) { return function_[value].type == ir::Type::ptr; });
  };
  if (std::none_of(function_.blocks.begin() + 1, function_.blocks.end(), has_pointer)) return;
  const ir::ControlFlow flow(function_);
  for (const ir::BlockId block : flow.order().subspan(1)) {
    const std::vector<ir::Value>& parameters = function_[block].parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const auto brings_one = [&](ir::EdgeId edge) {
        return is_map_pointer_or_null(edge_at(function_, edge).arguments[index]);
      };
      if (function_[parameters[index]].type == ir::Type::ptr &&
          std::ranges::all_of(flow.predecessors(block), brings_one)) {
        set_map_pointer(parameters[index]);
      }
    }
  }
}

void Provenance::set_traceable(ir::SlotId slot, bool is_traceable) {
  if (slot.index() >= is_traceable_.size()) is_traceable_.resize(slot.index() + 1);
  is_traceable_[slot] = is_traceable;
}

bool Provenance::is_exposed(ir::Value pointer) const {
  const ir::Instruction& origin = function_[root(pointer)];
  return origin.op != Op::slot_address || origin.index >= is_traceable_.size() ||
         !is_traceable_[origin.slot()];
}

// A member that lies n bytes into its record is not among the first n bytes of any object.
bool Provenance::may_reach(const Extent& unknown, const Extent& known) const {
  const bool is_from_start =
      is_floating(function_[known.base].op) && region(known.base) != Region::unknown;
  if (unknown.in_bounds && is_from_start && unknown.begin >= known.end) return false;
  return is_exposed(known.base);
}

bool Provenance::may_overlap(const Extent& first, const Extent& second) const {
  if (first.base == second.base) return first.overlaps(second);
  const Region one = region(first.base);
  const Region other = region(second.base);
  if (one == Region::unknown) return may_reach(first, second);
  if (other == Region::unknown) return may_reach(second, first);
  if (one != other) return false;
  if (one != Region::stack && one != Region::global) return true;

  const ir::Instruction& x = function_[root(first.base)];
  const ir::Instruction& y = function_[root(second.base)];
  if (x.index != y.index) {
    return one == Region::global && (module_[x.symbol()].alias_of || module_[y.symbol()].alias_of);
  }
  const bool are_direct = root(first.base) == first.base && root(second.base) == second.base;
  return !are_direct || first.overlaps(second);
}

bool Provenance::is_within(target::Helper::Reach reach, ir::Value pointer) const {
  const Region kind = region(pointer);
  switch (reach) {
    case target::Helper::Reach::nothing: return false;
    case target::Helper::Reach::context:
      return kind == Region::context || kind == Region::packet || kind == Region::unknown;
    case target::Helper::Reach::shared: return kind != Region::stack;
    case target::Helper::Reach::anything: break;
  }
  return is_exposed(pointer);
}

}  // namespace osmia::facts
