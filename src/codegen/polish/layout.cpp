#include <optional>

#include "codegen/polish/flow.h"
#include "codegen/polish/polish.h"

namespace osmia::codegen {
namespace {

// The branch that is taken when this one is not, if the target has it.
std::optional<isa::Instruction> inverted(isa::Instruction branch, const target::Target& target) {
  using enum isa::Condition;
  constexpr std::pair<isa::Condition, isa::Condition> opposites[] = {
      {eq, ne}, {gt, le}, {ge, lt}, {sgt, sle}, {sge, slt}};
  const isa::Condition condition = isa::condition_of(branch);
  if (condition == set) return std::nullopt;
  if (!target.has_less_than_jumps() && condition != eq && condition != ne) {
    if (!(branch.opcode & isa::op::from_register)) return std::nullopt;
    std::swap(branch.dst, branch.src);
    return isa::with_condition(branch, condition == gt    ? ge
                                       : condition == ge  ? gt
                                       : condition == sgt ? sge
                                                          : sgt);
  }
  for (const auto& [one, other] : opposites) {
    if (condition == one) return isa::with_condition(branch, other);
    if (condition == other) return isa::with_condition(branch, one);
  }
  return std::nullopt;
}

// Every block that falls into a successor saves one instruction, and each block can be fallen into
// once. An edge that closes a loop is always a jump: Linux 6.1 refuses any other.
class Layout {
 public:
  Layout(MachineFunction& function, const target::Target& target)
      : function_(function),
        target_(target),
        flow_(function),
        next_(function.blocks.size()),
        is_fallen_into_(function.blocks.size()) {}

  void run() {
    const std::span<const BlockId> order = flow_.order();
    // The verifier's wishes come first, the later branch's before an earlier one's that leads to
    // it.
    for (auto id = order.rbegin(); id != order.rend(); ++id) {
      const MachineBlock& block = function_.blocks[*id];
      if (block.ending != Ending::branch || block.last.first == First::either) continue;
      const BlockId wanted = block.successors[block.last.first == First::taken ? 0 : 1];
      link(*id, [&](BlockId target) { return target == wanted; });
    }
    // Then the edges that nothing competes for, then the blocks that have no choice.
    for (const BlockId id : order) {
      link(id, [&](BlockId target) { return flow_.predecessors(target).size() == 1; });
    }
    for (const bool has_choice : {false, true}) {
      for (auto id = order.rbegin(); id != order.rend(); ++id) {
        if ((options_of(*id).size() > 1) == has_choice) link(*id, [](BlockId) { return true; });
      }
    }

    function_.layout.reserve(order.size());
    for (const BlockId first : order) {
      if (is_fallen_into_[first]) continue;
      for (BlockId id = first; id; id = next_[id]) function_.layout.push_back(id);
    }
    for (const BlockId id : order) orient(function_.blocks[id], next_[id]);
  }

 private:
  using Options = boost::container::small_vector<BlockId, 2>;

  // The successors that could still follow a block, the best first.
  Options options_of(BlockId id) const {
    const MachineBlock& block = function_.blocks[id];
    Options options;
    const auto consider = [&](BlockId target) {
      if (!is_fallen_into_[target] && !flow_.closes_loop(id, target)) options.push_back(target);
    };
    if (block.ending == Ending::branch) {
      consider(block.successors[1]);
      if (inverted(block.last.code, target_)) consider(block.successors[0]);
      if (options.size() == 2 && precedes(options[1], options[0]))
        std::swap(options[0], options[1]);
    } else if (!block.successors.empty()) {
      consider(block.successors[0]);
    }
    return options;
  }

  // A block of moves stands for the place that it leads to.
  bool precedes(BlockId a, BlockId b) const {
    const auto rank_of = [&](BlockId id) {
      const MachineBlock& block = function_.blocks[id];
      const bool is_edge =
          block.ending == Ending::jump &&
          std::all_of(block.instructions.begin(), block.instructions.end(),
                      [](const auto& each) { return each.role != Role::operation; });
      const uint32_t beyond = is_edge ? function_.blocks[block.successors[0]].rank : 0;
      return std::pair(std::max(block.rank, beyond), block.rank);
    };
    return rank_of(a) < rank_of(b);
  }

  template <class Filter>
  void link(BlockId id, Filter accepts) {
    if (next_[id]) return;
    for (const BlockId target : options_of(id)) {
      if (!accepts(target)) continue;
      next_[id] = target;
      is_fallen_into_[target] = true;
      return;
    }
  }

  // If neither way follows, the unconditional one had better be the exit, which needs no jump.
  void orient(MachineBlock& block, BlockId next) const {
    if (block.ending != Ending::branch) return;
    const MachineBlock& taken = function_.blocks[block.successors[0]];
    const bool is_bare_exit = taken.ending == Ending::exit && taken.instructions.empty();
    if (next ? next == block.successors[1] : !is_bare_exit) return;
    if (const std::optional<isa::Instruction> opposite = inverted(block.last.code, target_)) {
      block.last.code = *opposite;
      std::swap(block.successors[0], block.successors[1]);
    }
  }

  MachineFunction& function_;
  const target::Target& target_;
  const Flow flow_;
  IdVector<BlockId, BlockId> next_;
  IdVector<BlockId, bool> is_fallen_into_;
};

}  // namespace

void lay_out_blocks(MachineFunction& function, const target::Target& target) {
  Layout(function, target).run();
}

}  // namespace osmia::codegen
