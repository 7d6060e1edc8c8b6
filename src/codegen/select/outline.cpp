#include "codegen/select/select.h"

namespace osmia::codegen {
namespace {

class Outliner {
 public:
  explicit Outliner(const Analyzed& function)
      : function_(function), loops_(function.loops), ids_(function.body.blocks.size()) {}

  VirtualCode run() {
    uint32_t count = 0;
    for (const ir::BlockId id : loops_.order()) {
      ids_[id] = BlockId(count++);
      const ir::Block& block = function_.body[id];
      for (const ir::Edge& edge : block.successors) count += needs_block(block, edge);
    }
    code_.blocks.reserve(count);
    for (const ir::BlockId id : loops_.order()) add_blocks(id);
    for (const ir::LoopId id : loops_.ids()) {
      const ir::Loop& loop = loops_[id];
      VirtualBlock& header = code_.blocks[ids_[loop.header]];
      const bool is_last = loop.end == loops_.order().size();
      header.loop_end = BlockId((is_last ? count : ids_[loops_.order()[loop.end]].index()) - 1);
      if (loop.parent) header.outer = ids_[loops_[loop.parent].header];
    }

    Lists<BlockId, BlockId>::Entries edges;
    edges.reserve(2 * count);
    for (const BlockId block : code_.blocks.ids()) {
      for (const BlockId target : code_.blocks[block].successors) edges.emplace_back(target, block);
    }
    code_.predecessors = {count, edges};
    return std::move(code_);
  }

 private:
  bool needs_block(const ir::Block& source, const ir::Edge& edge) const {
    return function_.body[source.terminator()].op != ir::Op::jump &&
           (!edge.arguments.empty() || function_.flow.predecessors(edge.target).size() > 1);
  }

  // The blocks that split edges follow the source of their edge, and count as part of its loop.
  void add_blocks(ir::BlockId id) {
    const ir::Block& source = function_.body[id];
    const ir::LoopId loop = loops_.innermost(id);
    const auto add = [&](VirtualBlock block, uint32_t length) {
      block.times = {time_, time_ + 1 + length};
      time_ = block.times.end;
      if (loop) block.loop = ids_[loops_[loop].header];
      block.loop_depth = loops_.depth(id);
      return code_.blocks.add(std::move(block));
    };
    add({.source = id}, source.instructions.size());
    for (const ir::Edge& edge : source.successors) {
      BlockId target = ids_[edge.target];
      if (needs_block(source, edge)) target = add({.edge = &edge, .successors = {target}}, 1);
      code_.blocks[ids_[id]].successors.push_back(target);
    }
  }

  const Analyzed& function_;
  const ir::Loops& loops_;
  IdVector<ir::BlockId, BlockId> ids_;
  VirtualCode code_;
  uint32_t time_ = 0;
};

}  // namespace

VirtualCode outline_blocks(const Analyzed& function) { return Outliner(function).run(); }

}  // namespace osmia::codegen
