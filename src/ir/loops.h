#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/control_flow.h"

namespace osmia::ir {

using LoopId = Id<struct LoopTag>;

struct Loop {
  BlockId header;
  LoopId parent;
  uint32_t depth = 1;
  // Its blocks, those of inner loops included, are this range of Loops::order().
  uint32_t begin = 0;
  uint32_t end = 0;
};

// The loops of a function in which every cycle has one entry.
class Loops {
 public:
  Loops(const Function& function, const ControlFlow& flow);

  // Inner loops come before the loops around them.
  IdRange<LoopId> ids() const { return loops_.ids(); }
  const Loop& operator[](LoopId loop) const { return loops_[loop]; }
  // None outside all loops.
  LoopId innermost(BlockId block) const { return innermost_[block]; }
  LoopId headed_by(BlockId block) const {
    const LoopId loop = innermost_[block];
    return loop && loops_[loop].header == block ? loop : LoopId();
  }
  uint32_t depth(BlockId block) const {
    return innermost_[block] ? loops_[innermost_[block]].depth : 0;
  }
  bool contains(LoopId loop, BlockId block) const {
    return positions_[block] >= loops_[loop].begin && positions_[block] < loops_[loop].end;
  }

  // A reverse postorder in which the blocks of each loop are adjacent.
  std::span<const BlockId> order() const { return order_; }
  uint32_t position(BlockId block) const { return positions_[block]; }
  std::span<const BlockId> blocks(LoopId loop) const {
    return order().subspan(loops_[loop].begin, loops_[loop].end - loops_[loop].begin);
  }

 private:
  void find_loop(const ControlFlow& flow, BlockId header);
  void order_blocks(const ControlFlow& flow);

  IdVector<LoopId, Loop> loops_;
  IdVector<BlockId, LoopId> innermost_;
  IdVector<BlockId, uint32_t> positions_;
  std::vector<BlockId> order_;
};

}  // namespace osmia::ir
