#include "codegen/allocate/allocator.h"

namespace osmia::codegen {

MachineFunction allocate_registers(VirtualCode& code, const Liveness& liveness) {
  return Allocator(code, liveness).run();
}

Allocator::Allocator(VirtualCode& code, const Liveness& liveness)
    : code_(code),
      liveness_(liveness),
      webs_(code, liveness),
      plan_(make_plan(code, liveness, webs_)),
      file_(code, webs_, function_),
      entry_states_(code.blocks.size()),
      exit_states_(code.blocks.size()),
      tested_in_(code.blocks.size()),
      kept_until_(code.temps.size()) {}

MachineFunction Allocator::run() {
  function_.blocks.resize(code_.blocks.size());
  function_.assemblies = code_.assemblies;
  for (const BlockId block : code_.blocks.ids()) allocate_block(block);
  file_.insert_stores();
  return std::move(function_);
}

void Allocator::allocate_block(BlockId id) {
  const VirtualBlock& block = code_.blocks[id];
  MachineBlock& allocated = function_.blocks[id];
  allocated.ending = block.ending;
  allocated.successors = block.successors;
  allocated.rank = id.index();
  if (const uint32_t size = block.operations.end - block.operations.begin - 2; size > 0) {
    allocated.instructions.reserve(size + size / 2 + 4);
  }

  block_ = id;
  operation_ = block.operations.begin;
  file_.move_to(id, operation_);
  const std::span<const BlockId> sources = code_.predecessors[id];
  if (sources.empty()) {
    for (Operand& parameter : code_.operands_of(operation_)) parameter.assigned = parameter.fixed;
    define_results(code_.operands_of(operation_));
  } else if (code_.blocks[sources[0]].ending == Ending::jump) {
    enter_join();
  } else {
    inherit_state(sources[0]);
  }

  while (++operation_ < block.operations.end) {
    file_.move_to(id, operation_);
    preload();
    const Form form = code_.operations[operation_].form;
    const std::span<Operand> operands = code_.operands_of(operation_);
    if (form == Form::commutative) commute(operands);
    if (form == Form::constrained) {
      allocate_constrained(operands);
    } else if (form != Form::jump) {
      allocate_simple(operands);
    }
  }

  exit_states_[id] = state_;
  if (block.ending != Ending::jump) return;
  allocated.last = code_.operations[block.operations.end - 1].instruction;
  if (block.successors[0] <= id) pass_along(id, block.successors[0]);
}

void Allocator::preload() {
  for (; next_preload_ < plan_.preloads.size(); ++next_preload_) {
    const Preload& preload = plan_.preloads[next_preload_];
    if (preload.operation != operation_) return;
    kept_until_[preload.constant] = preload.end;
    const Temp occupant = state_.holds[preload.reg];
    if (occupant && !code_.is_constant(occupant) && !state_.find(occupant).has_several()) {
      // A temp without a home was defined where it could not see this reservation.
      if (!lives_in_memory(occupant) || state_.is_dirty(occupant)) continue;
    }
    file_.bring(preload.reg, preload.constant);
  }
}

// Inputs are fetched first, then one of them is overwritten or the result gets a register.
void Allocator::allocate_simple(std::span<Operand> operands) {
  RegisterSet inputs;
  for (const Operand& operand : operands) {
    if (operand.in) inputs |= state_.find(operand.in);
  }
  RegisterSet read;
  RegisterSet released;
  for (Operand& operand : operands) {
    if (!operand.in || operand.out) continue;
    // Copies of one temp may fill every register; only the last of them is needed.
    operand.assigned = fetch(operand.in, (inputs == all_registers ? RegisterSet() : inputs) | read);
    read |= operand.assigned;
    if (operand.in_dies) released |= state_.find(operand.in);
  }
  for (Operand& operand : operands) {
    if (!operand.out) continue;
    if (operand.in) {
      const bool is_only_input = read && state_.holds[read.first()] == operand.in;
      operand.assigned = fetch_for_update(operand, is_only_input ? RegisterSet() : read);
    } else {
      operand.assigned = choose(operand.out, {}, released);
      if (!released.contains(operand.assigned)) vacate(operand.assigned, read);
    }
  }
  complete(operands);
}

// Whether an operation may overwrite this input without a copy being made for it.
bool Allocator::can_overwrite(const Operand& operand) const {
  const RegisterSet holders = state_.find(operand.in);
  if (operand.in_dies || !holders || holders.has_several()) return true;
  if (code_.is_constant(operand.in)) return !is_kept(operand.in);
  return lives_in_memory(operand.in) && !(holders & state_.dirty) &&
         holders.first() != home_of(operand.in) && !(state_.empty() && is_needed_soon(operand.in));
}

// Whether it would have to be reloaded before anything could take its register.
bool Allocator::is_needed_soon(Temp temp) const {
  const std::span<const uint32_t> uses = liveness_.uses_from(temp, operation_ + 1);
  if (uses.empty() || liveness_.has_call_in({after(operation_), during(uses[0])})) return false;
  constexpr unsigned most_branches = 3;
  BlockId block = liveness_.block_of(uses[0]);
  for (unsigned i = 0; i < most_branches && block > block_; ++i) {
    if (code_.predecessors[block].size() > 1) return false;
    block = code_.predecessors[block][0];
  }
  return block == block_;
}

void Allocator::commute(std::span<Operand> operands) {
  const Reg home = home_of(operands[0].out);
  const auto merit = [&](const Operand& operand) {
    const RegisterSet holders = state_.find(operand.in);
    if (!can_overwrite(operand)) return 0;
    if (holders.contains(home)) return 5;
    if (!holders) return operand.in_dies || home != no_register ? 4 : 1;
    if (!operand.in_dies) return 1;
    return webs_.of(operand.in) == webs_.of(operands[0].out) ? 3 : 2;
  };
  if (merit(operands[1]) <= merit(operands[0])) return;
  std::swap(operands[0], operands[1]);
  std::swap(operands[0].out, operands[1].out);
  operands[0].out_is_unused = operands[1].out_is_unused;
}

Reg Allocator::fetch(Temp temp, RegisterSet excluded) {
  if (const RegisterSet holders = state_.find(temp)) return holders.first_or(home_of(temp));
  const Reg reg = choose(temp, excluded);
  vacate(reg, excluded);
  file_.bring(reg, temp);
  return reg;
}

Reg Allocator::fetch_for_update(const Operand& operand, RegisterSet excluded) {
  RegisterSet released;
  if (can_overwrite(operand)) {
    released = state_.find(operand.in) - excluded;
    if (!operand.in_dies && released.has_several()) {
      // One copy has to survive: the one at home, or else one that calls leave alone.
      const RegisterSet lasting = released & call_preserved;
      const Reg kept = (lasting ? lasting : released).first_or(home_of(operand.in));
      released -= kept;
      excluded |= kept;
    }
  }
  const Reg home = home_of(operand.out);
  Reg reg = choose(operand.out, excluded, released);
  if (released && reg != home) reg = released.first_or(reg);
  if (!released.contains(reg)) {
    const bool is_last_copy = state_.find(operand.in) == reg;
    const RegisterSet spare = state_.empty() - excluded;
    if (is_last_copy && spare) {
      file_.bring(spare.first_or(home_of(operand.in)), operand.in);
    } else if (is_last_copy) {
      file_.clean(reg);
    } else if (state_.holds[reg] != operand.in) {
      vacate(reg, excluded);
    }
  }
  file_.bring(reg, operand.in);
  return reg;
}

// Sees to it that nothing is lost with a register. It keeps its contents until it is written.
void Allocator::vacate(Reg reg, RegisterSet excluded) {
  const Temp temp = state_.holds[reg];
  if (!temp || code_.is_constant(temp) || state_.find(temp).has_several()) return;
  const RegisterSet spare = state_.empty() - excluded;
  if (spare.contains(home_of(temp))) {
    file_.bring(home_of(temp), temp);
  } else if (spare && !lives_in_memory(temp)) {
    file_.bring(choose(temp, ~spare), temp);
  } else {
    file_.clean(reg);
  }
}

// Emits the operation, whose operands are in place, and notes its effects.
void Allocator::complete(std::span<const Operand> operands) {
  const Operation& operation = code_.operations[operation_];
  Instruction instruction = operation.instruction;
  instruction.writes = operation.clobbers;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Operand& operand = operands[i];
    if (operand.in) instruction.reads |= operand.assigned;
    if (operand.out) instruction.writes |= operand.assigned;
    if (operand.assigned == no_register) continue;
    if (instruction.refers == Refers::assembly) {
      function_.assemblies[instruction.index].arguments[i].reg = operand.assigned;
    } else if (operand.fixed == no_register) {
      (i == 0 ? instruction.code.dst : instruction.code.src) = operand.assigned;
    }
  }
  if (operation_ + 1 == code_.blocks[block_].operations.end) {
    function_.blocks[block_].last = instruction;
    if (!operands.empty()) tested_in_[block_] = state_.find(operands[0].in);
  } else {
    file_.append(instruction);
  }

  state_.clear(instruction.writes);
  for (const Operand& operand : operands) {
    if (operand.in_dies) {
      state_.clear(state_.find(operand.in));
    } else if (operand.is_checked) {
      state_.dirty |= state_.find(operand.in);
    }
  }
  define_results(operands);
}

void Allocator::define_results(std::span<const Operand> operands) {
  // Nothing can be stored after an asm goto, so its results leave the block dirty.
  const bool ends_block = operation_ + 1 == code_.blocks[block_].operations.end;
  RegisterSet pinned;
  for (const Operand& operand : operands) {
    if (!operand.out || operand.out_is_unused) continue;
    state_.set(operand.assigned, operand.out, ends_block);
    if (ends_block) continue;
    file_.note_definition(operand.assigned);
    if (operand.fixed != no_register) pinned |= operand.assigned;
  }
  // One copy here serves every path. It is removed again if nothing reads it.
  for (const Reg reg : pinned) {
    const Temp temp = state_.holds[reg];
    const Reg home = home_of(temp);
    if (home == no_register) continue;
    const Temp occupant = state_.holds[home];
    if (!occupant || code_.is_constant(occupant)) file_.bring(home, temp);
  }
}

}  // namespace osmia::codegen
