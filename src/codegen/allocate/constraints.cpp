#include "codegen/allocate/allocator.h"

namespace osmia::codegen {

// Decides where everything has to be, then gets it there in one parallel move.
void Allocator::allocate_constrained(std::span<Operand> operands) {
  if (!assign_operands(operands)) {
    function_.problems.push_back({code_.operations[operation_].instruction.location,
                                  "the operands of this asm do not fit in the registers"});
    for (Operand& operand : operands) operand.assigned = Reg::r0;
    return complete(operands);
  }

  ParallelMove move;
  RegisterSet destroyed = code_.operations[operation_].clobbers;
  RegisterSet dying;
  for (const Operand& operand : operands) {
    if (operand.in) move.registers[operand.assigned] = operand.in;
    if (operand.in_dies) dying |= state_.find(operand.in);
    if (operand.out) destroyed |= operand.assigned;
  }
  if (code_.blocks[block_].successors.empty() &&
      operation_ + 1 == code_.blocks[block_].operations.end) {
    dying = all_registers;
  }
  shelter_survivors(move, destroyed, dying);
  perform(std::move(move), code_, file_);
  complete(operands);
}

bool Allocator::assign_operands(std::span<Operand> operands) {
  const RegisterSet clobbers = code_.operations[operation_].clobbers;
  PerRegister<Temp> inputs;
  RegisterSet outputs;
  RegisterSet written_early;
  RegisterSet released;
  const auto assign = [&](Operand& operand, Reg reg) {
    operand.assigned = reg;
    if (reg == no_register || (operand.in && inputs[reg] && inputs[reg] != operand.in))
      return false;
    if (operand.out && outputs.contains(reg)) return false;
    if (operand.in) inputs[reg] = operand.in;
    if (operand.out) outputs |= reg;
    if (operand.out && (operand.in || operand.is_early_clobber)) written_early |= reg;
    return true;
  };

  RegisterSet fixed;
  for (Operand& operand : operands) {
    if (operand.in_dies) released |= state_.find(operand.in);
    if (operand.fixed != no_register && !assign(operand, operand.fixed)) return false;
    fixed |= operand.fixed;
  }
  for (Operand& operand : operands) {
    if (!operand.in || operand.out || operand.fixed != no_register) continue;
    const RegisterSet excluded = clobbers | fixed | (~inputs.find({}) - inputs.find(operand.in));
    const RegisterSet holders = (state_.find(operand.in) | inputs.find(operand.in)) - excluded;
    const Reg reg = holders ? holders.first_or(home_of(operand.in)) : choose(operand.in, excluded);
    if (!assign(operand, reg)) return false;
  }
  for (Operand& operand : operands) {
    if (!operand.in || !operand.out || operand.fixed != no_register) continue;
    const RegisterSet excluded = clobbers | fixed | ~inputs.find({});
    const RegisterSet own = operand.in_dies ? state_.find(operand.in) - excluded : RegisterSet();
    const Reg reg = choose(operand.out, excluded, own);
    if (!assign(operand, own && reg != home_of(operand.out) ? own.first() : reg)) return false;
  }
  for (Operand& operand : operands) {
    if (operand.in || !operand.out || operand.fixed != no_register) continue;
    const RegisterSet read = operand.is_early_clobber ? ~inputs.find({}) : written_early;
    const Reg reg = choose(operand.out, clobbers | fixed | outputs | read, released);
    if (!assign(operand, reg)) return false;
  }
  return true;
}

// Each temp that outlives the operation stays where it is, moves, or is left to its spill slot.
void Allocator::shelter_survivors(ParallelMove& move, RegisterSet destroyed, RegisterSet dying) {
  const RegisterSet claimed = destroyed | ~move.registers.find({});
  RegisterSet occupied = ~state_.empty() - dying;
  RegisterSet cached;  // safe, but theirs only as long as nothing better wants them
  RegisterSet threatened;
  for (const Reg reg : occupied) {
    const Temp temp = state_.holds[reg];
    const bool is_constant = code_.is_constant(temp);
    if (claimed.contains(reg)) {
      if (!is_constant && move.registers[reg] != temp) threatened |= reg;
      if (!is_constant && destroyed.contains(reg)) threatened |= reg;
    } else if (reg != home_of(temp) && (is_constant || lives_in_memory(temp))) {
      cached |= reg;
    } else {
      move.registers[reg] = temp;
    }
  }

  for (const bool has_home : {true, false}) {
    for (const Reg reg : threatened) {
      const Temp temp = state_.holds[reg];
      if ((home_of(temp) != no_register) != has_home) continue;
      if ((move.registers.find(temp) - destroyed) || (state_.find(temp) & cached)) continue;
      const RegisterSet free = move.registers.find({}) - destroyed;
      const Reg shelter =
          shelter_for(temp, lives_in_memory(temp) && !has_home ? free - cached : free);
      if (shelter == no_register) {
        file_.clean(reg);
        continue;
      }
      if (cached.contains(shelter)) file_.clean(shelter);
      cached -= shelter;
      move.registers[shelter] = temp;
    }
  }
  // The move may use a cached constant's register as scratch.
  for (const Reg reg : cached) {
    if (!code_.is_constant(state_.holds[reg])) move.registers[reg] = state_.holds[reg];
  }
}

// A copy saves a store and a reload; or, if the temp is stored anyway, all but one reload.
Reg Allocator::shelter_for(Temp temp, RegisterSet free) const {
  if (!free || free.contains(home_of(temp))) return free.first_or(home_of(temp));
  if (!lives_in_memory(temp)) return choose(temp, ~free);
  if (!file_.is_stored(temp) || state_.is_dirty(temp)) {
    const Ranges rest = ranges_from(liveness_.ranges(temp), after(operation_));
    RegisterSet lasting = free;
    for (const Range range : rest) {
      if (!lasting) break;
      lasting -= plan_.busy_in(Range{std::max(range.begin, after(operation_)), range.end});
    }
    return lasting.first();
  }
  return no_register;
}

}  // namespace osmia::codegen
