#include "codegen/select/selector.h"
#include "support/bits.h"

namespace osmia::codegen {
namespace {

using ir::Op;
using isa::AluOp;
using isa::Width;

AluOp encode(Op op) {
  switch (op) {
    case Op::add: return AluOp::add;
    case Op::sub: return AluOp::sub;
    case Op::mul: return AluOp::mul;
    case Op::unsigned_divide: return AluOp::div;
    case Op::unsigned_remainder: return AluOp::mod;
    case Op::signed_divide: return AluOp::sdiv;
    case Op::signed_remainder: return AluOp::smod;
    case Op::bit_and: return AluOp::bit_and;
    case Op::bit_or: return AluOp::bit_or;
    case Op::bit_xor: return AluOp::bit_xor;
    case Op::shift_left: return AluOp::lsh;
    case Op::shift_right: return AluOp::rsh;
    default: return AluOp::arsh;
  }
}

bool is_shift(Op op) { return op >= Op::shift_left && op <= Op::signed_shift_right; }
bool is_division(Op op) { return op >= Op::unsigned_divide && op <= Op::signed_remainder; }

}  // namespace

void Selector::select_binary(const ir::Instruction& original) {
  if (values_[current_].temp) return;  // an extension has done the shift
  ir::Instruction instruction = original;
  const auto suits_immediate = [&](ir::Value value) {
    return number_of(value) || function_[value].op == Op::relocated;
  };
  if (is_commutative(instruction.op) && suits_immediate(instruction.a)) {
    std::swap(instruction.a, instruction.b);
  }
  AluOp operation = encode(instruction.op);
  if (select_frame_address(instruction) || select_with_immediate(instruction, operation)) return;

  const Width width = width_for(instruction.type);
  Temp right = temp_of(instruction.b);
  // Nothing may be subtracted from a stack pointer, and `neg` would lose the operand's range.
  if (operation == AluOp::sub && instruction.type == ir::Type::ptr &&
      pointers_.group_of(instruction.a) && !pointers_.group_of(instruction.b)) {
    const Temp negated = new_temp();
    add(isa::alu(AluOp::sub, width, some_register, some_register),
        {{constants_.number(0), negated}, {right}});
    operation = AluOp::add;
    right = negated;
  }
  add(isa::alu(operation, width, some_register, some_register),
      {{temp_of(instruction.a), result()}, {right}},
      is_commutative(instruction.op) ? Form::commutative : Form::simple);
}

// An index into an object is added to r10, if the accesses can add the place of the object.
bool Selector::select_frame_address(const ir::Instruction& instruction) {
  ValueState& state = values_[current_];
  if (instruction.op != Op::add || instruction.type == ir::Type::i32) return false;
  if (state.uses != state.base_uses) return false;
  for (const auto& [object, index] :
       {std::pair(instruction.a, instruction.b), std::pair(instruction.b, instruction.a)}) {
    if (number_of(object) || number_of(index)) return false;
    const Constant address = constant_of(object);
    if (address.kind != Constant::Kind::frame_address || !is_small_offset(address.number)) continue;
    state.pending_offset = address.number;
    add(isa::alu(AluOp::add, Width::w64, some_register, isa::frame_pointer),
        {{temp_of(index), result()}});
    return true;
  }
  return false;
}

bool Selector::select_with_immediate(const ir::Instruction& instruction, AluOp operation) {
  Width width = width_for(instruction.type);
  const Temp left = temp_of(instruction.a);
  std::optional<int64_t> number = number_of(instruction.b);
  if (!number) {
    const Constant right = constant_of(instruction.b);
    if (right.kind != Constant::Kind::relocated || right.cost != 1) return false;
    if (is_division(instruction.op) || operation == AluOp::sub) return false;
    if (is_shift(instruction.op) && right.number >= width_of(instruction.type)) return false;
    update(operation, width, left, right.number, result());
    code_.operations.back().instruction.refers = Refers::relocation;
    code_.operations.back().instruction.index = right.index;
    return true;
  }

  if (operation == AluOp::sub && *number != INT32_MIN) {
    operation = AluOp::add;
    number = -static_cast<uint64_t>(*number);
  }
  if (is_shift(instruction.op)) *number &= width_of(instruction.type) - 1;
  if (operation == AluOp::bit_and && target_.has_alu32() && *number >> 31 == 1) width = Width::w32;
  if (width == Width::w32) number = static_cast<int32_t>(*number);
  if (!fits_signed(*number, 32) || (is_division(instruction.op) && *number == 0)) return false;

  const Constant base = code_.temps[left];
  if (operation == AluOp::add && width == Width::w64) {
    const int64_t offset = static_cast<uint64_t>(base.number) + *number;
    const ir::SymbolId symbol(base.index);
    if (base.kind == Constant::Kind::frame_address && is_small_offset(offset)) {
      values_[current_].temp = constants_.frame_address(offset);
      return true;
    }
    if (base.kind == Constant::Kind::symbol_address && program_.symbols[symbol].takes_offset &&
        static_cast<uint64_t>(offset) < program_.module[symbol].variable.size) {
      values_[current_].temp = constants_.symbol_address(symbol, offset);
      return true;
    }
  }
  update(operation, width, left, *number, result());
  return true;
}

void Selector::select_zero_extend(const ir::Instruction& instruction) {
  const Temp in = temp_of(instruction.a);
  if (instruction.size < 4) {
    const Width width = target_.has_alu32() ? width_for(instruction.type) : Width::w64;
    update(AluOp::bit_and, width, in, low_bits(8 * instruction.size), result());
  } else if (target_.has_alu32()) {
    add(isa::mov(Width::w32, some_register, some_register), {{.out = result()}, {in}});
  } else {
    extend_by_shifts(AluOp::rsh, Width::w64, in, 32);
  }
}

void Selector::select_sign_extend(const ir::Instruction& instruction) {
  const Temp in = temp_of(instruction.a);
  if (in == result()) return;  // the load has extended it
  const unsigned bits = 8 * instruction.size;
  const Width width = width_for(instruction.type);
  if (bits == width_of(instruction.type)) {
    add(isa::mov(width, some_register, some_register), {{.out = result()}, {in}});
  } else if (target_.has_sign_extension()) {
    add(isa::movsx(width, some_register, some_register, bits), {{.out = result()}, {in}});
  } else {
    extend_by_shifts(AluOp::arsh, width, in, width_of(instruction.type) - bits);
  }
}

// An unsigned index that is only scaled afterwards is shifted back by less. A signed one is left
// whole: if nothing bounds it, the verifier then says so, instead of quoting an offset of 34 bits.
void Selector::extend_by_shifts(AluOp back, Width width, Temp in, int shift) {
  const Temp high = update(AluOp::lsh, width, in, shift, new_temp());
  if (const ir::Value scaled = only_user(Op::shift_left); scaled && back == AluOp::rsh) {
    const int64_t scale = number_of(function_[scaled].b).value_or(0);
    if (scale > 0 && scale < shift && width_for(function_[scaled].type) == width) {
      shift -= scale;
      values_[current_].temp = temp_of(scaled);
    }
  }
  update(back, width, high, shift, result());
}

void Selector::select_byte_swap(const ir::Instruction& instruction) {
  if (instruction.size == 1) return select_zero_extend(instruction);
  const unsigned bits = 8 * instruction.size;
  const isa::Instruction code = target_.has_byte_swap() ? isa::bswap(some_register, bits)
                                : target_.big_endian    ? isa::to_little_endian(some_register, bits)
                                                        : isa::to_big_endian(some_register, bits);
  add(code, {{temp_of(instruction.a), result()}});
}

Temp Selector::add_field_offset(Temp base, ir::RelocationId relocation, Temp out) {
  update(AluOp::add, Width::w64, base, program_.module.relocations[relocation].local_value, out);
  code_.operations.back().instruction.refers = Refers::relocation;
  code_.operations.back().instruction.index = relocation.index();
  return out;
}

Temp Selector::update(AluOp operation, Width width, Temp in, int32_t immediate, Temp out) {
  add(isa::alu(operation, width, some_register, immediate), {{in, out}});
  return out;
}

Temp Selector::add_offset(Temp base, int64_t offset) {
  return update(AluOp::add, Width::w64, base, offset, new_temp());
}

}  // namespace osmia::codegen
