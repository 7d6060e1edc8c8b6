#include <algorithm>

#include "codegen/polish/flow.h"
#include "codegen/polish/polish.h"

namespace osmia::codegen {
namespace {

// More would cost the other path more than the jump does.
constexpr std::size_t most_moves = 3;

class Hoister {
 public:
  explicit Hoister(MachineFunction& function)
      : function_(function),
        flow_(function),
        live_(find_live_registers(function, flow_)),
        jumps_to_(function.blocks.size()) {}

  bool run() {
    for (const BlockId id : flow_.order()) {
      const MachineBlock& block = function_.blocks[id];
      if (block.ending == Ending::jump) ++jumps_to_[block.successors[0]];
    }
    bool has_hoisted = false;
    for (const BlockId id : flow_.order()) {
      if (is_candidate(id)) has_hoisted |= hoist(id);
    }
    return has_hoisted;
  }

 private:
  // One of the blocks that jump to a join can fall into it instead, and gains nothing.
  bool is_candidate(BlockId id) const {
    const MachineBlock& block = function_.blocks[id];
    if (block.ending != Ending::jump || id == MachineFunction::entry) return false;
    const auto can_run_early = [](const Instruction& each) {
      return each.is_move() && !each.is_guarded;
    };
    return block.instructions.size() <= most_moves &&
           std::all_of(block.instructions.begin(), block.instructions.end(), can_run_early) &&
           (jumps_to_[block.successors[0]] > 1 || flow_.closes_loop(id, block.successors[0]));
  }

  static BlockId other_successor(const MachineBlock& branch, BlockId one) {
    return branch.successors[branch.successors[0] == one ? 1 : 0];
  }

  // Whether the moves are still in effect, having been put above the branch before this one.
  bool inherits(BlockId source, BlockId earlier, RegisterSet involved) const {
    const std::span<const BlockId> above = flow_.predecessors(source);
    const std::vector<Instruction>& instructions = function_.blocks[source].instructions;
    return above.size() == 1 && above[0] == earlier &&
           std::none_of(instructions.begin(), instructions.end(), [&](const Instruction& each) {
             return (each.writes & involved) || each.role == Role::spill;
           });
  }

  // A copy that is made before a check is linked to its source, and learns what the check shows.
  bool hoist(BlockId id) {
    MachineBlock& block = function_.blocks[id];
    RegisterSet writes;
    RegisterSet reads;
    for (const Instruction& move : block.instructions) {
      reads |= move.reads - writes;
      writes |= move.writes;
    }
    const std::span<const BlockId> sources = flow_.predecessors(id);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const MachineBlock& source = function_.blocks[sources[i]];
      if (source.ending != Ending::branch) return false;
      const BlockId other = other_successor(source, id);
      if (other == id || (writes & (source.last.reads | live_[other]))) return false;
      if (i > 0 && ((reads & writes) || !inherits(sources[i], sources[i - 1], reads | writes))) {
        return false;
      }
    }

    std::vector<Instruction>& first = function_.blocks[sources[0]].instructions;
    first.insert(first.end(), block.instructions.begin(), block.instructions.end());
    for (const BlockId source : sources.subspan(1)) live_[source] |= writes;
    block.instructions.clear();
    live_[id] = live_[block.successors[0]];
    --jumps_to_[block.successors[0]];
    return true;
  }

  MachineFunction& function_;
  const Flow flow_;
  LiveRegisters live_;
  IdVector<BlockId, uint32_t> jumps_to_;
};

}  // namespace

bool hoist_moves(MachineFunction& function) { return Hoister(function).run(); }

}  // namespace osmia::codegen
