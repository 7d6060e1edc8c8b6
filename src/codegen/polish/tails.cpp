#include <algorithm>
#include <tuple>

#include "codegen/polish/flow.h"
#include "codegen/polish/polish.h"

namespace osmia::codegen {
namespace {

// Works back from each join. Blocks that are alike from end to end vanish, so that those before
// them meet in turn, and whole regions merge.
class TailMerger {
 public:
  TailMerger(MachineFunction& function, const VirtualCode& code)
      : function_(function), code_(code), nodes_(function.blocks.size()) {}

  void run() {
    const Flow flow(function_);
    for (const BlockId id : flow.order()) {
      const std::span<const BlockId> sources = flow.predecessors(id);
      nodes_[id] = {uint64_t{flow.position(id)} << 32, {sources.begin(), sources.end()}};
      if (sources.size() > 1) pending_.push_back(id);
    }
    while (!pending_.empty()) {
      const BlockId join = pending_.back();
      pending_.pop_back();
      merge_at(join);
    }
  }

 private:
  using Blocks = boost::container::small_vector<BlockId, 2>;

  struct Node {
    uint64_t position = 0;
    Blocks sources;  // some may no longer lead here
  };

  static bool can_share(const Instruction& instruction) {
    const uint8_t kind = instruction.code.opcode & isa::op::class_mask;
    const bool is_packet_load = kind == isa::op::ld && instruction.code.slots() == 1;
    return !is_packet_load && instruction.refers != Refers::assembly;
  }

  auto key_of(const Instruction& instruction) const {
    const isa::Instruction& code = instruction.code;
    const uint64_t specialization = instruction.role == Role::operation
                                        ? code_.operations[instruction.operation].specialization
                                        : 0;
    return std::tuple(code.opcode, code.dst, code.src, code.offset, code.imm, instruction.refers,
                      instruction.index, specialization);
  }

  const Instruction* from_end(BlockId block, std::size_t distance) const {
    const std::vector<Instruction>& instructions = function_.blocks[block].instructions;
    if (distance >= instructions.size()) return nullptr;
    const Instruction& instruction = instructions[instructions.size() - 1 - distance];
    return can_share(instruction) ? &instruction : nullptr;
  }

  // A tail shared by a loop's entry and its latch would give the loop a second entry.
  auto edge_key(BlockId source, BlockId target) const {
    return std::pair(target, nodes_[target].position <= nodes_[source].position);
  }

  // Blocks with equal keys end in the same way, and have the same instruction before that.
  auto ending_key(BlockId id) const {
    const MachineBlock& block = function_.blocks[id];
    const Instruction* before = from_end(id, 0);
    const bool branches = block.ending == Ending::branch;
    return std::tuple(edge_key(id, block.successors.front()), edge_key(id, block.successors.back()),
                      branches ? key_of(block.last) : key_of(nothing),
                      before ? key_of(*before) : key_of(nothing));
  }

  void merge_at(BlockId join) {
    std::vector<std::pair<decltype(ending_key(join)), BlockId>> sources;
    for (const BlockId id : nodes_[join].sources) {
      const MachineBlock& block = function_.blocks[id];
      const bool is_bare_branch = block.ending == Ending::branch && block.instructions.empty();
      if (block.ending > Ending::branch || !(is_bare_branch || from_end(id, 0))) continue;
      if (block.successors.front() != join && block.successors.back() != join) continue;
      sources.emplace_back(ending_key(id), id);
    }
    std::sort(sources.begin(), sources.end());
    sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
    for (auto first = sources.begin(); first != sources.end();) {
      Blocks alike;
      for (const auto start = first; first != sources.end() && first->first == start->first;
           ++first) {
        alike.push_back(first->second);
      }
      if (alike.size() > 1) share_tail(alike);
    }
  }

  void share_tail(const Blocks& sources) {
    std::size_t length = 0;
    const auto agrees = [&](BlockId source) {
      const Instruction* own = from_end(source, length);
      return own && key_of(*own) == key_of(*from_end(sources.front(), length));
    };
    while (std::all_of(sources.begin(), sources.end(), agrees)) ++length;

    const BlockId latest = *std::max_element(
        sources.begin(), sources.end(),
        [&](BlockId a, BlockId b) { return nodes_[a].position < nodes_[b].position; });
    const MachineBlock& model = function_.blocks[latest];
    const BlockId shared = function_.blocks.add(
        {.instructions = {model.instructions.end() - length, model.instructions.end()},
         .ending = model.ending,
         .last = model.last,
         .successors = model.successors,
         .rank = model.rank});
    // It stands after the latest source, and before any earlier tail of that.
    nodes_.add({(nodes_[latest].position | UINT32_MAX) - shared.index()});
    for (const BlockId target : function_.blocks[shared].successors) {
      nodes_[target].sources.push_back(shared);
    }
    for (const BlockId source : sources) {
      MachineBlock& block = function_.blocks[source];
      block.instructions.resize(block.instructions.size() - length);
      end_with_jump(block, shared);
      nodes_[shared].sources.push_back(source);
    }
    for (const BlockId source : sources) {
      if (function_.blocks[source].instructions.empty()) bypass(source, shared);
    }
    pending_.push_back(shared);
  }

  void bypass(BlockId empty, BlockId target) {
    for (const BlockId source : nodes_[empty].sources) {
      for (BlockId& successor : function_.blocks[source].successors) {
        if (successor != empty) continue;
        successor = target;
        nodes_[target].sources.push_back(source);
      }
    }
  }

  static constexpr Instruction nothing{.role = Role::constant};

  MachineFunction& function_;
  const VirtualCode& code_;
  IdVector<BlockId, Node> nodes_;
  std::vector<BlockId> pending_;
};

}  // namespace

void merge_tails(MachineFunction& function, const VirtualCode& code) {
  TailMerger(function, code).run();
}

}  // namespace osmia::codegen
