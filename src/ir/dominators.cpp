#include "ir/dominators.h"

#include <algorithm>

namespace osmia::ir {

Dominators::Dominators() { nodes_.add({.skip = Function::entry}); }

// Without cycles, or with cycles that have one entry each, forward edges decide everything.
Dominators::Dominators(const Function& function, const ControlFlow& flow) : Dominators() {
  nodes_.resize(function.blocks.size());
  for (const BlockId block : flow.order().subspan(1)) {
    BlockId parent;
    for (const EdgeId edge : flow.predecessors(block)) {
      if (flow.is_back_edge(edge.source, block)) break;
      parent = parent ? common(parent, edge.source) : edge.source;
    }
    add(block, parent);
  }
  while (flow.has_cycles() && refine(flow)) {
  }
}

// One round of Cooper, Harvey and Kennedy's iteration. It follows parents alone, since the skips
// are stale from the first change until the round ends.
bool Dominators::refine(const ControlFlow& flow) {
  bool changed = false;
  for (const BlockId block : flow.order().subspan(1)) {
    for (const EdgeId edge : flow.predecessors(block)) {
      if (!changed && dominates(parent(block), edge.source)) continue;
      BlockId first = parent(block);
      BlockId second = edge.source;
      while (first != second) {
        BlockId& later = flow.position(first) > flow.position(second) ? first : second;
        later = parent(later);
      }
      changed |= first != parent(block);
      nodes_[block].parent = first;
    }
  }
  if (changed) {
    for (const BlockId block : flow.order().subspan(1)) add(block, parent(block));
  }
  return changed;
}

void Dominators::add(BlockId block, BlockId parent) {
  if (block.index() >= nodes_.size()) nodes_.resize(block.index() + 1);
  const Node& above = nodes_[parent];
  const Node& skipped = nodes_[above.skip];
  const bool doubles = above.depth - skipped.depth == skipped.depth - depth(skipped.skip);
  nodes_[block] = {parent, doubles ? skipped.skip : parent, above.depth + 1};
}

BlockId Dominators::ancestor(BlockId block, uint32_t wanted) const {
  while (depth(block) > wanted) {
    const Node& node = nodes_[block];
    block = depth(node.skip) >= wanted ? node.skip : node.parent;
  }
  return block;
}

BlockId Dominators::common(BlockId first, BlockId second) const {
  const uint32_t level = std::min(depth(first), depth(second));
  first = ancestor(first, level);
  second = ancestor(second, level);
  while (first != second) {
    const bool can_skip = nodes_[first].skip != nodes_[second].skip;
    first = can_skip ? nodes_[first].skip : parent(first);
    second = can_skip ? nodes_[second].skip : parent(second);
  }
  return first;
}

}  // namespace osmia::ir
