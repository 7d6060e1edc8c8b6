#include <algorithm>
#include <tuple>

#include "codegen/polish/flow.h"
#include "codegen/polish/polish.h"

namespace osmia::codegen {
namespace {

class TailMerger {
 public:
  TailMerger(MachineFunction& function, const VirtualCode& code)
      : function_(function), code_(code) {}

  bool run() {
    const Flow flow(function_);
    for (const BlockId join : flow.order()) {
      if (flow.predecessors(join).size() < 2) continue;
      // A tail shared by a loop's entry and its latch would give the loop a second entry.
      for (const bool closes_loop : {false, true}) {
        Meeting meeting{join};
        for (const BlockId source : flow.predecessors(join)) {
          if (function_.blocks[source].ending == Ending::jump &&
              flow.closes_loop(source, join) == closes_loop) {
            meeting.sources.push_back(source);
          }
        }
        if (meeting.sources.size() > 1) pending_.push_back(std::move(meeting));
      }
    }
    while (!pending_.empty()) {
      Meeting meeting = std::move(pending_.back());
      pending_.pop_back();
      merge(meeting);
    }
    return has_merged_;
  }

 private:
  struct Meeting {
    BlockId join;
    std::vector<BlockId> sources;
  };

  static bool can_share(const Instruction& instruction) {
    const uint8_t kind = instruction.code.opcode & isa::op::class_mask;
    const bool is_packet_load = kind == isa::op::ld && instruction.code.slots() == 1;
    return kind != isa::op::jmp && !is_packet_load && instruction.refers != Refers::assembly;
  }

  // One instruction cannot serve both a context and other memory.
  auto key_of(const Instruction& instruction) const {
    const isa::Instruction& code = instruction.code;
    const ir::Value base = instruction.role == Role::operation
                               ? code_.operations[instruction.operation].special_base
                               : ir::Value();
    return std::tuple(code.opcode, code.dst, code.src, code.offset, code.imm, instruction.refers,
                      instruction.index, base);
  }

  const Instruction* from_end(BlockId block, std::size_t distance) const {
    const std::vector<Instruction>& instructions = function_.blocks[block].instructions;
    if (distance >= instructions.size()) return nullptr;
    const Instruction& instruction = instructions[instructions.size() - 1 - distance];
    return can_share(instruction) ? &instruction : nullptr;
  }

  void merge(Meeting& meeting) {
    std::vector<BlockId>& sources = meeting.sources;
    std::erase_if(sources, [&](BlockId source) { return !from_end(source, 0); });
    const auto last_key = [&](BlockId source) { return key_of(*from_end(source, 0)); };
    std::stable_sort(sources.begin(), sources.end(),
                     [&](BlockId a, BlockId b) { return last_key(a) < last_key(b); });
    for (auto first = sources.begin(); first != sources.end();) {
      const auto end = std::find_if(first, sources.end(), [&](BlockId source) {
        return last_key(source) != last_key(*first);
      });
      if (end - first > 1) share_tail(meeting.join, {first, end});
      first = end;
    }
  }

  void share_tail(BlockId join, std::vector<BlockId> sources) {
    std::size_t length = 1;
    const auto agrees = [&](BlockId source) {
      const Instruction* own = from_end(source, length);
      return own && key_of(*own) == key_of(*from_end(sources.front(), length));
    };
    while (std::all_of(sources.begin(), sources.end(), agrees)) ++length;

    const MachineBlock& model = function_.blocks[sources.back()];
    MachineBlock tail{.instructions = {model.instructions.end() - length, model.instructions.end()},
                      .last = model.last,
                      .rank = model.rank};
    end_with_jump(tail, join);
    const BlockId shared = function_.blocks.add(std::move(tail));
    for (const BlockId source : sources) {
      MachineBlock& block = function_.blocks[source];
      block.instructions.resize(block.instructions.size() - length);
      block.successors[0] = shared;
    }
    pending_.push_back({shared, std::move(sources)});
    has_merged_ = true;
  }

  MachineFunction& function_;
  const VirtualCode& code_;
  std::vector<Meeting> pending_;
  bool has_merged_ = false;
};

}  // namespace

bool merge_tails(MachineFunction& function, const VirtualCode& code) {
  return TailMerger(function, code).run();
}

}  // namespace osmia::codegen
