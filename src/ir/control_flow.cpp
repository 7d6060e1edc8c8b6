#include "ir/control_flow.h"

#include <algorithm>
#include <numeric>

namespace osmia::ir {

bool may_have_cycles(const Function& function) {
  for (const BlockId block : function.blocks.ids()) {
    for (const Edge& edge : function[block].successors) {
      if (edge.target <= block) return true;
    }
  }
  return false;
}

ControlFlow::ControlFlow(const Function& function)
    : positions_(function.blocks.size(), unreached), first_edge_(function.blocks.size() + 2) {
  order_blocks(function);

  // A counting sort by target. Filling it moves each start down to its final entry.
  for (const BlockId block : order_) {
    for (const Edge& edge : function[block].successors) ++first_edge_[edge.target.index() + 2];
  }
  std::partial_sum(first_edge_.begin(), first_edge_.end(), first_edge_.begin());
  edges_.resize(first_edge_.back());
  for (const BlockId block : order_) {
    uint32_t index = 0;
    for (const Edge& edge : function[block].successors) {
      edges_[first_edge_[edge.target.index() + 1]++] = {block, index++};
      has_cycles_ |= is_back_edge(block, edge.target);
    }
  }
}

// Visits the later block first, so that the order keeps to that of the blocks where it can.
void ControlFlow::order_blocks(const Function& function) {
  order_.reserve(function.blocks.size());
  std::vector<BlockId> path{Function::entry};
  positions_[Function::entry] = 0;
  while (!path.empty()) {
    BlockId next;
    for (const Edge& edge : function[path.back()].successors) {
      if (!is_reachable(edge.target) && (!next || edge.target > next)) next = edge.target;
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
}

}  // namespace osmia::ir
