#include <algorithm>

#include "codegen/polish/flow.h"
#include "codegen/polish/polish.h"

namespace osmia::codegen {
namespace {

// A label that the text never names must not keep its block: the verifier refuses dead code.
void drop_unnamed_labels(MachineBlock& block, const AssemblyUse& use) {
  if (!use.source) return end_with_jump(block, block.successors[0]);
  for (uint32_t label = 0; label + 1 < block.successors.size(); ++label) {
    const auto names_it = [&](const ir::AssemblyPiece& piece) {
      return piece.kind == ir::AssemblyPiece::Kind::label && piece.index == label;
    };
    if (std::none_of(use.source->pieces.begin(), use.source->pieces.end(), names_it)) {
      block.successors[label + 1] = block.successors[0];
    }
  }
}

}  // namespace

void skip_empty_blocks(MachineFunction& function) {
  const auto only_jumps = [&](BlockId id) {
    return function.blocks[id].ending == Ending::jump && function.blocks[id].instructions.empty();
  };
  // Later blocks come first, so each way is short when it is followed. The bound ends empty loops.
  constexpr int most_steps = 16;
  for (std::size_t index = function.blocks.size(); index-- > 0;) {
    MachineBlock& block = function.blocks[BlockId(index)];
    if (block.ending == Ending::assembly) {
      drop_unnamed_labels(block, function.assemblies[block.last.index]);
    }
    for (BlockId& target : block.successors) {
      for (int steps = 0; steps < most_steps && only_jumps(target); ++steps) {
        target = function.blocks[target].successors[0];
      }
    }
  }
}

}  // namespace osmia::codegen
