#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codegen/lists.h"
#include "codegen/machine.h"

namespace osmia::codegen {

// The order and predecessors of the blocks that the entry reaches.
class Flow {
 public:
  explicit Flow(const MachineFunction& function);

  // Reverse postorder, which follows the ranks where it can.
  std::span<const BlockId> order() const { return order_; }
  uint32_t position(BlockId block) const { return positions_[block]; }
  bool closes_loop(BlockId source, BlockId target) const {
    return positions_[target] <= positions_[source];
  }
  bool has_loops() const { return has_loops_; }
  // One for each edge, in order.
  std::span<const BlockId> predecessors(BlockId block) const { return predecessors_[block]; }

 private:
  std::vector<BlockId> order_;
  IdVector<BlockId, uint32_t> positions_;
  Lists<BlockId, BlockId> predecessors_;
  bool has_loops_ = false;
};

// The registers that are live into each block. A move whose result is dead reads nothing.
using LiveRegisters = IdVector<BlockId, RegisterSet>;
LiveRegisters find_live_registers(const MachineFunction& function, const Flow& flow);

// Those that are live before the block's last instruction.
RegisterSet live_at_ending(const MachineBlock& block, const LiveRegisters& live);

inline bool is_dead(const Instruction& instruction, RegisterSet live_after) {
  return instruction.is_move() && !(instruction.writes & live_after);
}

inline RegisterSet live_before(const Instruction& instruction, RegisterSet live_after) {
  if (is_dead(instruction, live_after)) return live_after;
  return (live_after - instruction.writes) | instruction.reads;
}

void end_with_jump(MachineBlock& block, BlockId target);

}  // namespace osmia::codegen
