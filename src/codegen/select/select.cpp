#include "codegen/select/selector.h"
#include "codegen/select/walk_order.h"
#include "support/bits.h"
#include "support/fatal.h"

namespace osmia::codegen {

using ir::Op;

void select_instructions(const Program& program, const Analyzed& function, const FrameLayout& frame,
                         VirtualCode& code) {
  Selector(program, function, frame, code).run();
}

Selector::Selector(const Program& program, const Analyzed& function, const FrameLayout& frame,
                   VirtualCode& code)
    : program_(program),
      target_(program.target),
      info_(function.info),
      function_(function.body),
      pointers_(function.pointers),
      frame_(frame),
      range_uses_(function),
      vaguer_ways_(find_vaguer_ways(function, range_uses_)),
      specializations_(program, function),
      code_(code),
      constants_(program, code),
      values_(function_.values.size()) {}

void Selector::run() {
  count_uses();
  for (const BlockId block : code_.blocks.ids()) select_block(block);
}

void Selector::count_uses() {
  std::size_t size = 0;
  for (const VirtualBlock& outlined : code_.blocks) {
    const ir::BlockId block = outlined.source;
    if (!block) continue;
    size += function_[block].instructions.size() + 3;
    for_each_use(function_, block, [&](ir::Value value) { ++values_[value].uses; });
    for (const ir::Value value : function_[block].instructions) {
      const ir::Instruction& instruction = function_[value];
      if (instruction.a) values_[instruction.a].user = value;
      if ((instruction.op == Op::load || instruction.op == Op::store) &&
          !instruction.relocation() && is_small_offset(instruction.offset)) {
        ++values_[instruction.a].base_uses;
      }
    }
  }
  code_.operations.reserve(size);
  code_.operands.reserve(2 * size);
  code_.temps.reserve(size);
}

void Selector::select(const ir::Instruction& instruction) {
  if (is_binary(instruction.op)) return select_binary(instruction);
  if (is_atomic(instruction.op)) return select_atomic(instruction);
  switch (instruction.op) {
    case Op::negate:
      add(isa::neg(width_for(instruction.type), some_register),
          {{temp_of(instruction.a), result()}});
      return;
    case Op::zero_extend: return select_zero_extend(instruction);
    case Op::sign_extend: return select_sign_extend(instruction);
    case Op::byte_swap: return select_byte_swap(instruction);
    case Op::cast_address_space:
      add(isa::addr_space_cast(some_register, some_register, instruction.index, instruction.offset),
          {{.out = result()}, {temp_of(instruction.a)}});
      return;
    case Op::relocated:
      values_[current_].temp = constants_.relocated(instruction.relocation());
      return;
    case Op::field_address:
      add_field_offset(temp_of(instruction.a), instruction.relocation(), result());
      return;
    case Op::load: return select_load(instruction);
    case Op::store: return select_store(instruction);
    case Op::packet_load: return select_packet_load(instruction);
    case Op::call: return select_call(instruction);
    case Op::assembly:
    case Op::assembly_goto: return select_assembly(instruction);
    case Op::jump: return select_jump(function_[block_->source].successors[0]);
    case Op::branch: return select_branch(instruction);
    case Op::return_:
    case Op::unreachable: return select_exit(instruction);
    default: internal_error("an operation that has no instruction reached code generation");
  }
}

Temp Selector::temp_of(ir::Value value) {
  Temp& temp = values_[value].temp;
  if (temp) return temp;
  const ir::Instruction& instruction = function_[value];
  switch (instruction.op) {
    case Op::constant: return temp = constants_.number(instruction.bits());
    // The verifier refuses even a copy of a register that was never set.
    case Op::undefined: return temp = constants_.number(0);
    case Op::slot_address:
      return temp = constants_.frame_address(frame_.offset_of(instruction.slot()));
    case Op::symbol_address: return temp = constants_.symbol_address(instruction.symbol(), 0);
    default: return temp = new_temp();
  }
}

// The only use of the current value, if that is the first operand of such an instruction.
ir::Value Selector::only_user(Op op) const {
  const ValueState& state = values_[current_];
  return state.uses == 1 && state.user && function_[state.user].op == op ? state.user : ir::Value();
}

std::optional<int64_t> Selector::number_of(ir::Value value) const {
  if (function_[value].op == Op::undefined) return 0;
  if (function_[value].op != Op::constant) return std::nullopt;
  return function_[value].bits();
}

std::optional<int32_t> Selector::immediate_of(ir::Value value, isa::Width width) const {
  const std::optional<int64_t> number = number_of(value);
  if (!number || (width == isa::Width::w64 && !fits_signed(*number, 32))) return std::nullopt;
  return static_cast<int32_t>(*number);
}

Operation& Selector::add(const isa::Instruction& code, std::initializer_list<Operand> operands,
                         Form form) {
  const uint32_t index = code_.operations.size();
  code_.operations.push_back({
      .instruction = {.code = code, .operation = index, .location = location_},
      .form = form,
      .first_operand = static_cast<uint32_t>(code_.operands.size()),
      .time = time_,
  });
  for (const Operand& operand : operands) add_operand(operand);
  return code_.operations.back();
}

void Selector::add_operand(const Operand& operand) {
  code_.operands.push_back(operand);
  ++code_.operations.back().operand_count;
}

void Selector::report(std::string message, Location location) {
  code_.problems.push_back({location ? location : location_, std::move(message)});
}

}  // namespace osmia::codegen
