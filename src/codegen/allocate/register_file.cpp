#include "codegen/allocate/register_file.h"

#include "support/bits.h"

namespace osmia::codegen {

using isa::Width;

RegisterFile::RegisterFile(const VirtualCode& code, const Webs& webs, MachineFunction& function)
    : code_(code),
      webs_(webs),
      function_(function),
      slot_count_(webs.size()),
      is_stored_(code.temps.size()) {
  definitions_.reserve(code.temps.size());
}

void RegisterFile::append(const Instruction& instruction) {
  function_.blocks[block_].instructions.push_back(instruction);
}

Instruction RegisterFile::make(const isa::Instruction& code, Role role, uint32_t operation) const {
  return {.code = code,
          .role = role,
          .writes = code.dst,
          .operation = operation,
          .location = code_.operations[operation].instruction.location};
}

// A 64-bit copy keeps the verifier's link between the two registers, and so does a copy of a copy.
void RegisterFile::bring(Reg to, Temp temp) {
  const RegisterSet sources = state.find(temp);
  if (sources.contains(to)) return;
  if (sources && code_.temps[temp].cost != 1) {
    Instruction copy = make(isa::mov(Width::w64, to, sources.first()), Role::copy, operation_);
    copy.reads = sources.first();
    append(copy);
    state.set(to, temp, state.is_dirty(temp));
  } else if (code_.is_constant(temp)) {
    make_constant(to, temp);
  } else {
    rely_on_slot(temp);
    load(to, temp, slot_of(temp));
  }
}

void RegisterFile::make_constant(Reg to, Temp temp) {
  const Constant& constant = code_.temps[temp];
  const auto low = static_cast<int32_t>(constant.number);
  Instruction instruction = make(isa::ld_imm64(to, constant.number), Role::constant, operation_);
  if (constant.cost == 1) {
    instruction.code = isa::mov(low == constant.number ? Width::w64 : Width::w32, to, low);
  }
  if (constant.kind == Constant::Kind::frame_address) {
    instruction.code = isa::mov(Width::w64, to, isa::frame_pointer);
    append(instruction);
    instruction.code = isa::alu(isa::AluOp::add, Width::w64, to, low);
    instruction.reads = to;
  }
  if (constant.kind == Constant::Kind::symbol_address) instruction.refers = Refers::symbol;
  if (constant.kind == Constant::Kind::relocated) instruction.refers = Refers::relocation;
  instruction.index = constant.index;
  instruction.is_guarded = constant.is_guarded;
  instruction.constant = temp;
  append(instruction);
  state.set(to, temp);
}

void RegisterFile::load(Reg to, Temp temp, SpillId slot) {
  Instruction reload =
      make(isa::load(isa::Size::u64, to, isa::frame_pointer, 0), Role::reload, operation_);
  reload.refers = Refers::spill;
  reload.index = slot.index();
  append(reload);
  state.set(to, temp);
}

// Only an aligned store of all eight bytes keeps a range or a pointer's type.
Instruction RegisterFile::make_store(Reg from, SpillId slot, uint32_t operation) const {
  Instruction spill =
      make(isa::store(isa::Size::u64, isa::frame_pointer, 0, from), Role::spill, operation);
  spill.refers = Refers::spill;
  spill.index = slot.index();
  spill.reads = from;
  spill.writes = {};
  return spill;
}

void RegisterFile::store(Reg from, SpillId slot) { append(make_store(from, slot, operation_)); }

void RegisterFile::clean(Reg reg) {
  if (!state.dirty.contains(reg)) return;
  store(reg, slot_of(state.holds[reg]));
  state.dirty -= state.find(state.holds[reg]);
}

void RegisterFile::note_definition(Reg reg) {
  const uint32_t index = function_.blocks[block_].instructions.size();
  definitions_.push_back({block_, index, operation_, state.holds[reg], reg});
}

// Fills each block from its end, so that an instruction moves once.
void RegisterFile::insert_stores() {
  std::erase_if(definitions_, [&](const Definition& each) { return !is_stored_[each.temp]; });
  while (!definitions_.empty()) {
    const BlockId block = definitions_.back().block;
    const auto is_elsewhere = [&](const Definition& each) { return each.block != block; };
    std::size_t left = std::find_if(definitions_.rbegin(), definitions_.rend(), is_elsewhere) -
                       definitions_.rbegin();
    std::vector<Instruction>& instructions = function_.blocks[block].instructions;
    std::size_t end = instructions.size();
    instructions.resize(end + left);
    for (; left > 0; --left) {
      const Definition& definition = definitions_.back();
      const auto first = instructions.begin();
      std::move_backward(first + definition.index, first + end, first + end + left);
      end = definition.index;
      instructions[end + left - 1] =
          make_store(definition.reg, slot_of(definition.temp), definition.operation);
      definitions_.pop_back();
    }
  }
}

}  // namespace osmia::codegen
