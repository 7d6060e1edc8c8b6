#include "codegen/select/selector.h"

namespace osmia::codegen {
namespace {

using ir::Op;

isa::Condition encode(ir::Condition condition) {
  using enum ir::Condition;
  switch (condition) {
    case equal: return isa::Condition::eq;
    case not_equal: return isa::Condition::ne;
    case less: return isa::Condition::lt;
    case greater_equal: return isa::Condition::ge;
    case greater: return isa::Condition::gt;
    case less_equal: return isa::Condition::le;
    case signed_less: return isa::Condition::slt;
    case signed_greater_equal: return isa::Condition::sge;
    case signed_greater: return isa::Condition::sgt;
    case signed_less_equal: return isa::Condition::sle;
    default: return isa::Condition::set;
  }
}

bool has_jump_for(ir::Condition condition, const target::Target& target) {
  return condition != ir::Condition::no_bits &&
         (target.has_less_than_jumps() || encode(condition) < isa::Condition::lt);
}

}  // namespace

void Selector::select_block(BlockId id) {
  block_ = &code_.blocks[id];
  block_->operations.begin = code_.operations.size();
  time_ = block_->times.begin;
  add({}, {}, Form::enter);
  if (!block_->source) {
    ++time_;
    select_jump(*block_->edge);
  } else {
    const ir::Block& block = function_[block_->source];
    if (id == MachineFunction::entry) {
      receive_arguments();
    } else {
      for (const ir::Value parameter : block.parameters) add_operand({.out = temp_of(parameter)});
    }
    for (const ir::Value value : block.instructions) {
      ++time_;
      current_ = value;
      if (function_[value].location) location_ = function_[value].location;
      select(function_[value]);
    }
  }
  block_->operations.end = code_.operations.size();
}

void Selector::receive_arguments() {
  const std::vector<ir::Value>& parameters = function_[ir::Function::entry].parameters;
  for (unsigned i = 0; i < parameters.size(); ++i) {
    if (!is_used(parameters[i])) continue;
    if (i < target::Target::argument_registers) {
      add_operand({.out = temp_of(parameters[i]), .fixed = argument_register(i)});
    } else {
      const int offset = 8 * (i + 1 - target::Target::argument_registers);
      add(isa::load(isa::Size::u64, some_register, isa::stack_arguments, offset),
          {{.out = temp_of(parameters[i])}});
    }
  }
}

void Selector::select_jump(const ir::Edge& edge) {
  add(isa::jump(), {}, Form::jump);
  for (const ir::Value argument : edge.arguments) add_operand({temp_of(argument)});
}

// An integer may hold a pointer, whose test for null must stay one for equality.
bool Selector::is_number(const ir::Instruction& branch, ir::Value operand) const {
  if (branch.type != ir::Type::i64) return branch.type == ir::Type::i32;
  const ir::Instruction& origin = function_[operand];
  const bool is_computed = origin.op >= Op::mul && origin.op <= Op::byte_swap;
  return is_computed || origin.type == ir::Type::i32 || range_uses_.is_limited(operand);
}

void Selector::select_branch(const ir::Instruction& branch) {
  VirtualBlock& block = *block_;
  block.ending = Ending::branch;
  note_equality(branch);
  const auto way = vaguer_ways_[block.source];
  const BlockId vaguer = way < 0 ? BlockId() : block.successors[way];
  ir::Value left = branch.a;
  ir::Value right = branch.b;
  ir::Condition condition = branch.condition;
  if (number_of(left)) {
    std::swap(left, right);
    condition = mirrored(condition);
  }
  // Linux 6.1 takes a lower bound from `x > 0`, and none from `x != 0`.
  if (condition <= ir::Condition::not_equal && number_of(right) == 0 && is_number(branch, left) &&
      range_uses_.is_needed_after(left, block.source)) {
    condition =
        condition == ir::Condition::equal ? ir::Condition::less_equal : ir::Condition::greater;
  }
  if (!has_jump_for(condition, target_)) {
    condition = inverse(condition);
    std::swap(block.successors[0], block.successors[1]);
  }

  // What a branch shows about a pointer, the verifier also notes in its spill slots.
  const auto compared = [&](ir::Value value) {
    return Operand{.in = temp_of(value),
                   .is_checked = branch.type != ir::Type::ptr && !constant_of(value) &&
                                 range_uses_.is_needed_after(value, block.source)};
  };
  const isa::Width width = width_for(branch.type);
  if (const std::optional<int32_t> immediate = immediate_of(right, width)) {
    add(isa::jump_if(encode(condition), width, some_register, *immediate), {compared(left)});
  } else {
    add(isa::jump_if(encode(condition), width, some_register, some_register),
        {compared(left), compared(right)});
  }
  if (vaguer) {
    code_.operations.back().instruction.first =
        vaguer == block.successors[0] ? First::taken : First::not_taken;
  }
}

// Where a whole register was found equal to a number, it can serve as that number.
void Selector::note_equality(const ir::Instruction& branch) {
  if (branch.condition > ir::Condition::not_equal || !number_of(branch.b)) return;
  const ir::Instruction& tested = function_[branch.a];
  const bool is_narrow_number =
      (tested.op == Op::load && tested.size < 4) ||
      (is_binary(tested.op) && tested.type == ir::Type::i32) ||
      (tested.op == Op::load && tested.type == ir::Type::i32 && pointers_.group_of(tested.a));
  if (!is_narrow_number && !(returns_map_memory(tested) && branch.type != ir::Type::i32)) return;
  const int64_t number = *number_of(branch.b) & low_bits(width_of(branch.type));
  const unsigned side = branch.condition == ir::Condition::equal ? 0 : 1;
  VirtualBlock& target = code_.blocks[block_->successors[side]];
  target.tested = temp_of(branch.a);
  target.known = constants_.number(number);
}

void Selector::select_exit(const ir::Instruction& instruction) {
  Ending& ending = block_->ending;
  add(isa::exit(), {}, Form::constrained);
  if (info_.is_naked) {
    ending = Ending::none;
  } else if (!instruction.a || (function_[instruction.a].op == Op::undefined && !instruction.b)) {
    ending = Ending::exit_without_value;
  } else {
    ending = Ending::exit;
    add_operand({.in = temp_of(instruction.a), .fixed = Reg::r0});
    if (instruction.b) add_operand({.in = temp_of(instruction.b), .fixed = Reg::r2});
  }
}

}  // namespace osmia::codegen
