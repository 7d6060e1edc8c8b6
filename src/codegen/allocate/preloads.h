#pragma once

#include <span>
#include <vector>

#include "codegen/allocate/plan.h"
#include "ir/dominators.h"

namespace osmia::codegen {

// Finds runs of uses of a constant that gain by sharing a register.
class PreloadPlanner {
 public:
  PreloadPlanner(const VirtualCode& code, const Liveness& liveness, Plan& plan);

  // The runs that gain enough to compete with temps for the registers that calls preserve.
  std::vector<Preload> propose_across_calls() const;
  // Adds a run to the plan, if a register is free for it.
  void grant(Preload preload);
  // Serves the remaining uses as far as registers allow, and completes the plan.
  void use_spare_registers();

 private:
  const VirtualBlock& block_at(uint32_t operation) const {
    return code_.blocks[liveness_.block_of(operation)];
  }
  uint32_t ending_of(BlockId block) const { return code_.blocks[block].operations.end - 1; }

  void find_dominators();
  int saving(Temp constant, uint32_t use, uint32_t previous) const;
  template <class Visit>
  void for_each_run(Temp constant, std::span<const uint32_t> uses, Visit visit) const;
  Preload best_run(Temp constant, std::span<const uint32_t> uses, uint32_t start) const;
  uint32_t end_for(uint32_t use, uint32_t start) const;
  RegisterSet free_in(Range positions) const;

  const VirtualCode& code_;
  const Liveness& liveness_;
  Plan& plan_;
  ir::Dominators dominators_;
  std::vector<Temp> candidates_;  // the most promising first
};

}  // namespace osmia::codegen
