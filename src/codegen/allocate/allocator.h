#pragma once

#include "codegen/allocate/allocate.h"
#include "codegen/allocate/parallel_move.h"
#include "codegen/allocate/plan.h"

namespace osmia::codegen {

// Walks the blocks in order, knowing what each register holds, and follows the plan where it can.
class Allocator {
 public:
  Allocator(VirtualCode& code, const Liveness& liveness);
  MachineFunction run();

 private:
  // allocate.cpp: operations on registers of any number
  void allocate_block(BlockId block);
  void preload();
  void allocate_simple(std::span<Operand> operands);
  void commute(std::span<Operand> operands);
  bool can_overwrite(const Operand& operand) const;
  bool is_needed_soon(Temp temp) const;
  Reg fetch(Temp temp, RegisterSet excluded);
  Reg fetch_for_update(const Operand& operand, RegisterSet excluded);
  void vacate(Reg reg, RegisterSet excluded);
  void complete(std::span<const Operand> operands);
  void define_results(std::span<const Operand> operands);

  // choice.cpp: which register to take
  Reg choose(Temp temp, RegisterSet excluded, RegisterSet released = {}) const;
  PerRegister<int> conflict_costs(Temp temp) const;
  int eviction_cost(Reg reg) const;
  uint32_t distance_to_use(Temp temp) const;
  RegisterSet busy_from_here(Temp temp) const;

  // constraints.cpp: calls, asm and exits
  void allocate_constrained(std::span<Operand> operands);
  bool assign_operands(std::span<Operand> operands);
  void shelter_survivors(ParallelMove& move, RegisterSet destroyed, RegisterSet dying);
  Reg shelter_for(Temp temp, RegisterSet free) const;

  // joins.cpp: the state in which a block begins
  void inherit_state(BlockId source);
  void enter_join();
  void pass_along(BlockId source, BlockId target);

  Reg home_of(Temp temp) const { return plan_.places[temp].home; }
  // Whether its store is paid for anyway.
  bool lives_in_memory(Temp temp) const {
    return plan_.places[temp].is_spilled || file_.is_stored(temp);
  }
  bool is_kept(Temp constant) const { return kept_until_[constant] >= operation_; }

  friend class Join;

  VirtualCode& code_;
  const Liveness& liveness_;
  const Webs webs_;
  Plan plan_;
  MachineFunction function_;
  RegisterFile file_;
  RegisterState& state_ = file_.state;
  IdVector<BlockId, RegisterState> entry_states_;
  IdVector<BlockId, RegisterState> exit_states_;
  IdVector<BlockId, RegisterSet> tested_in_;  // the copies of a branch's first operand
  IdVector<Temp, uint32_t> kept_until_;

  BlockId block_;
  uint32_t operation_ = 0;
  std::size_t next_preload_ = 0;
};

}  // namespace osmia::codegen
