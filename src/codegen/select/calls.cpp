#include <algorithm>

#include "codegen/select/selector.h"
#include "support/bits.h"

namespace osmia::codegen {

using ir::Op;

void Selector::select_call(const ir::Instruction& instruction) {
  const ir::Call& call = function_.call(instruction);
  const unsigned in_registers =
      std::min<std::size_t>(call.arguments.size(), target::Target::argument_registers);
  for (unsigned i = in_registers; i < call.arguments.size(); ++i) {
    const int offset = -8 * static_cast<int>(i + 1 - in_registers);
    add(isa::store(isa::Size::u64, isa::stack_arguments, offset, some_register),
        {{}, {temp_of(call.arguments[i].value)}});
  }

  const ir::Instruction& callee = function_[instruction.a];
  if (const std::optional<int32_t> helper = immediate_of(instruction.a, isa::Width::w64)) {
    add(isa::call_helper(*helper), {}, Form::constrained);
  } else if (callee.op == Op::symbol_address) {
    Instruction& direct = add(isa::call_relative(0), {}, Form::constrained).instruction;
    direct.refers = Refers::callee;
    direct.index = callee.index;
  } else {
    add(isa::call_indirect(Reg::r0), {{.in = temp_of(instruction.a), .fixed = Reg::r0}},
        Form::constrained);
  }
  code_.operations.back().clobbers = call_clobbered;
  code_.operations.back().specialization = specializations_.of_call(current_);
  for (unsigned i = 0; i < in_registers; ++i) {
    add_operand({.in = temp_of(call.arguments[i].value), .fixed = argument_register(i)});
  }
  if (is_used(current_)) add_operand({.out = result(), .fixed = Reg::r0});
  if (call.second_result) add_operand({.out = temp_of(call.second_result), .fixed = Reg::r2});
}

void Selector::select_assembly(const ir::Instruction& statement) {
  const ir::Assembly& assembly = function_.assembly(statement);
  const ir::AssemblyTemplate& source = *assembly.source;
  const bool is_empty = std::all_of(source.pieces.begin(), source.pieces.end(), [](auto& piece) {
    return piece.kind == ir::AssemblyPiece::Kind::none &&
           piece.text.find_first_not_of(" \t\n") == std::string_view::npos;
  });

  AssemblyUse use{.source = is_empty ? nullptr : &source};
  std::vector<Operand> operands(source.operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    Operand& operand = operands[i];
    if (assembly.outputs[i]) operand.out = temp_of(assembly.outputs[i]);
    use.arguments.push_back(select_operand(source.operands[i], assembly.inputs[i], operand));
    // The text may compare its inputs.
    operand.is_checked = !is_empty && operand.in && !operand.out && !code_.is_constant(operand.in);
    if (is_empty && !operand.out && !operand.is_checked) operand = {};
  }

  Operation& operation = add({}, {}, Form::constrained);
  operation.clobbers = RegisterSet::from_bits(source.clobbered_registers);
  operation.instruction.refers = Refers::assembly;
  operation.instruction.index = code_.assemblies.size();
  for (const Operand& operand : operands) add_operand(operand);
  code_.assemblies.push_back(std::move(use));
  if (statement.op == Op::assembly_goto) block_->ending = Ending::assembly;
}

AssemblyArgument Selector::select_operand(const ir::AssemblyOperand& source, ir::Value input,
                                          Operand& operand) {
  using Constraint = ir::AssemblyOperand::Kind;
  using Kind = AssemblyArgument::Kind;
  const Constant constant = input ? constant_of(input) : Constant();
  if (source.kind == Constraint::immediate ||
      (source.kind == Constraint::register_or_immediate && !operand.out)) {
    if (constant.kind == Constant::Kind::number) {
      const bool is_narrow = function_[input].type == ir::Type::i32;
      return {.kind = Kind::number,
              .number = is_narrow ? sign_extend(constant.number, 32) : constant.number};
    }
    if (source.kind == Constraint::immediate) {
      if (constant.kind != Constant::Kind::symbol_address) {
        report("the asm constraint 'i' needs a value that is known at compile time",
               source.location);
      }
      return {.kind = Kind::symbol, .index = constant.index, .number = constant.number};
    }
  }
  if (source.kind == Constraint::memory && constant.kind == Constant::Kind::frame_address) {
    return {.kind = Kind::memory, .number = constant.number};
  }

  operand.is_early_clobber = source.is_early_clobber;
  if (source.fixed_register >= 0) operand.fixed = static_cast<Reg>(source.fixed_register);
  // A register variable that was never set stands for whatever its register holds.
  const bool is_bare = source.fixed_register >= 0 && input && function_[input].op == Op::undefined;
  if (input && !is_bare) operand.in = temp_of(input);
  const Reg reg = operand.fixed;
  if (source.fixed_register >= static_cast<int>(register_count)) {
    if (operand.out) report("the frame pointer cannot be an output of asm", source.location);
    operand = {};
  }
  return {.kind = source.kind == Constraint::memory       ? Kind::memory
                  : source.kind == Constraint::register32 ? Kind::register32
                                                          : Kind::register64,
          .reg = reg};
}

}  // namespace osmia::codegen
