#include "codegen/polish/flow.h"

#include <algorithm>

namespace osmia::codegen {

Flow::Flow(const MachineFunction& function) : positions_(function.blocks.size(), UINT32_MAX) {
  order_.reserve(function.blocks.size());
  std::vector<BlockId> path{MachineFunction::entry};
  positions_[MachineFunction::entry] = 0;
  while (!path.empty()) {
    BlockId next;
    for (const BlockId target : function.blocks[path.back()].successors) {
      if (positions_[target] != UINT32_MAX) continue;
      if (!next || function.blocks[target].rank > function.blocks[next].rank) next = target;
    }
    if (next) {
      positions_[next] = 0;
      path.push_back(next);
    } else {
      order_.push_back(path.back());
      path.pop_back();
    }
  }
  std::reverse(order_.begin(), order_.end());
  for (uint32_t position = 0; position < order_.size(); ++position) {
    positions_[order_[position]] = position;
  }

  Lists<BlockId, BlockId>::Entries edges;
  edges.reserve(2 * order_.size());
  for (const BlockId block : order_) {
    for (const BlockId target : function.blocks[block].successors) {
      edges.emplace_back(target, block);
      has_loops_ |= closes_loop(block, target);
    }
  }
  predecessors_ = {function.blocks.size(), edges};
}

RegisterSet live_at_ending(const MachineBlock& block, const LiveRegisters& live) {
  RegisterSet registers;
  for (const BlockId target : block.successors) registers |= live[target];
  return live_before(block.last, registers);
}

LiveRegisters find_live_registers(const MachineFunction& function, const Flow& flow) {
  LiveRegisters live(function.blocks.size());
  for (bool is_stale = true; is_stale;) {
    is_stale = false;
    for (auto id = flow.order().rbegin(); id != flow.order().rend(); ++id) {
      const MachineBlock& block = function.blocks[*id];
      RegisterSet registers = live_at_ending(block, live);
      for (auto each = block.instructions.rbegin(); each != block.instructions.rend(); ++each) {
        registers = live_before(*each, registers);
      }
      if (registers == live[*id]) continue;
      live[*id] = registers;
      const std::span<const BlockId> sources = flow.predecessors(*id);
      is_stale |= !sources.empty() && flow.closes_loop(sources.back(), *id);
    }
  }
  return live;
}

void end_with_jump(MachineBlock& block, BlockId target) {
  block.ending = Ending::jump;
  block.last = {.code = isa::jump(), .location = block.last.location};
  block.successors.assign(1, target);
}

}  // namespace osmia::codegen
