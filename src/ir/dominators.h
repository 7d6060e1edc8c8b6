#pragma once

#include <cstdint>

#include "ir/control_flow.h"

namespace osmia::ir {

// A dominator tree that can grow at its leaves. Queries take logarithmic time.
class Dominators {
 public:
  // Holds the entry alone.
  Dominators();
  Dominators(const Function& function, const ControlFlow& flow);

  void add(BlockId block, BlockId parent);

  // None for the entry.
  BlockId parent(BlockId block) const { return nodes_[block].parent; }
  uint32_t depth(BlockId block) const { return nodes_[block].depth; }
  // A block dominates itself.
  bool dominates(BlockId above, BlockId below) const {
    return above == below ||
           (depth(above) < depth(below) && ancestor(below, depth(above)) == above);
  }
  BlockId common(BlockId first, BlockId second) const;

 private:
  struct Node {
    BlockId parent;
    // A farther ancestor, at a distance that makes a skew-binary skip list (Myers, 1983).
    BlockId skip;
    uint32_t depth = 0;
  };

  BlockId ancestor(BlockId block, uint32_t depth) const;
  bool refine(const ControlFlow& flow);

  IdVector<BlockId, Node> nodes_;
};

}  // namespace osmia::ir
