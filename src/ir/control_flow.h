#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/function.h"

namespace osmia::ir {

// One of a block's successors.
struct EdgeId {
  BlockId source;
  uint32_t index = 0;
};

inline Edge& edge_at(Function& function, EdgeId id) {
  return function[id.source].successors[id.index];
}
inline const Edge& edge_at(const Function& function, EdgeId id) {
  return function[id.source].successors[id.index];
}

// A quick test, which may err towards yes.
bool may_have_cycles(const Function& function);

// The order and predecessors of the blocks that the entry reaches.
class ControlFlow {
 public:
  explicit ControlFlow(const Function& function);

  // Reverse postorder: every edge leads forward in it, unless it closes a cycle.
  std::span<const BlockId> order() const { return order_; }
  uint32_t position(BlockId block) const { return positions_[block]; }
  bool is_reachable(BlockId block) const { return positions_[block] != unreached; }
  bool is_back_edge(BlockId source, BlockId target) const {
    return positions_[target] <= positions_[source];
  }
  bool has_cycles() const { return has_cycles_; }
  // In the order of their sources.
  std::span<const EdgeId> predecessors(BlockId block) const {
    const uint32_t start = first_edge_[block.index()];
    return {edges_.data() + start, first_edge_[block.index() + 1] - start};
  }

 private:
  static constexpr uint32_t unreached = UINT32_MAX;

  void order_blocks(const Function& function);

  std::vector<BlockId> order_;
  IdVector<BlockId, uint32_t> positions_;
  std::vector<uint32_t> first_edge_;
  std::vector<EdgeId> edges_;
  bool has_cycles_ = false;
};

}  // namespace osmia::ir
