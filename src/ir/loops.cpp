#include "ir/loops.h"

#include "support/fatal.h"

namespace osmia::ir {

Loops::Loops(const Function& function, const ControlFlow& flow)
    : innermost_(function.blocks.size()), positions_(function.blocks.size(), UINT32_MAX) {
  if (flow.has_cycles()) {
    for (auto block = flow.order().rbegin(); block != flow.order().rend(); ++block) {
      find_loop(flow, *block);
    }
  }
  order_blocks(flow);
  // Only gotos can nest loops deeper than statements. Passes recurse, and work for each level.
  constexpr uint32_t max_depth = 2048;
  for (const Loop& loop : loops_) {
    if (loop.depth <= max_depth) continue;
    throw Fatal(function[loop.header].unrolling.location,
                format("loops are nested more than {} deep", max_depth));
  }
}

// Walks back from the latches. Inner loops are known already, and are passed in one step.
// Until the blocks are ordered, `end` counts them.
void Loops::find_loop(const ControlFlow& flow, BlockId header) {
  std::vector<BlockId> pending;
  for (const EdgeId edge : flow.predecessors(header)) {
    if (flow.is_back_edge(edge.source, header)) pending.push_back(edge.source);
  }
  if (pending.empty()) return;

  const LoopId loop = loops_.add({.header = header, .end = 1});
  innermost_[header] = loop;
  while (!pending.empty()) {
    BlockId block = pending.back();
    pending.pop_back();
    invariant(block != Function::entry, "a cycle has several entries");
    if (LoopId inner = innermost_[block]) {
      while (loops_[inner].parent) inner = loops_[inner].parent;
      if (inner == loop) continue;
      loops_[inner].parent = loop;
      loops_[loop].end += loops_[inner].end;
      block = loops_[inner].header;
    } else {
      innermost_[block] = loop;
      ++loops_[loop].end;
    }
    for (const EdgeId edge : flow.predecessors(block)) {
      if (!flow.is_back_edge(edge.source, block)) pending.push_back(edge.source);
    }
  }
}

// A header claims room for its whole loop in the loop around it. `end` then marks the next free
// position, until the loop is full.
void Loops::order_blocks(const ControlFlow& flow) {
  order_.resize(flow.order().size());
  uint32_t outermost_end = 0;
  const auto end_of = [&](LoopId loop) -> uint32_t& {
    return loop ? loops_[loop].end : outermost_end;
  };
  for (const BlockId block : flow.order()) {
    if (const LoopId id = headed_by(block)) {
      Loop& loop = loops_[id];
      loop.begin = end_of(loop.parent);
      end_of(loop.parent) += loop.end;
      loop.end = loop.begin;
      if (loop.parent) loop.depth = loops_[loop.parent].depth + 1;
    }
    positions_[block] = end_of(innermost_[block])++;
    order_[positions_[block]] = block;
  }
}

}  // namespace osmia::ir
