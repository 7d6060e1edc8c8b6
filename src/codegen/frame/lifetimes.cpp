#include "codegen/frame/lifetimes.h"

#include <algorithm>
#include <bitset>

namespace osmia::codegen {
namespace {

// A group of objects by its leader's number, or after them a spill slot.
using Owner = Id<struct OwnerTag>;

struct Access {
  BlockId block;
  uint32_t position = 0;
  // From here on everything is written before anything is read.
  bool overwrites = false;
};

// Watches for stores that, with no other access between them, cover a whole object.
struct Initialization {
  static constexpr std::size_t largest = 512;

  BlockId block;
  std::size_t first_access = 0;
  std::bitset<largest> written;
};

class LifetimeFinder {
 public:
  LifetimeFinder(MachineFunction& function, const VirtualCode& code, const ir::Function& source,
                 const facts::SlotPointers& pointers)
      : function_(function),
        code_(code),
        source_(source),
        pointers_(pointers),
        is_referenced_(source.slots.size()),
        group_sizes_(source.slots.size()),
        initializations_(source.slots.size()),
        spans_(function.blocks.size()),
        marks_(function.blocks.size()) {}

  std::vector<FrameItem> run() {
    for (const ir::SlotId slot : source_.slots.ids()) ++group_sizes_[pointers_.group_of(slot)];
    const Lists<Owner, Access> accesses = collect_accesses();
    std::vector<FrameItem> items;
    IdVector<ir::SlotId, std::vector<Range>> groups(source_.slots.size());
    for (const ir::SlotId slot : source_.slots.ids()) {
      if (!is_referenced_[slot]) continue;
      const ir::SlotId leader = pointers_.group_of(slot);
      if (groups[leader].empty()) groups[leader] = lifetime_of_group(leader, accesses);
      items.push_back({Refers::object, slot.index(), groups[leader]});
    }
    for (uint32_t owner = source_.slots.size(); owner < owner_count_; ++owner) {
      if (accesses[Owner(owner)].empty()) continue;
      std::vector<Range> lifetime = lifetime_of(Owner(owner), accesses[Owner(owner)]);
      if (lifetime.empty()) continue;
      const uint32_t slot = owner - source_.slots.size();
      items.push_back({Refers::spill, slot, std::move(lifetime)});
    }
    remove_dead_spills();
    return items;
  }

 private:
  // Each names the owner for which it was last set.
  struct Marks {
    Owner is_accessed, is_overwritten, is_reached, is_live_in, is_live_out;
  };

  bool is_spill(Owner owner) const { return owner.index() >= source_.slots.size(); }

  Lists<Owner, Access> collect_accesses() {
    owner_count_ = source_.slots.size();
    for (const BlockId id : function_.blocks.ids()) {
      const MachineBlock& block = function_.blocks[id];
      spans_[id].begin = position_;
      for (const Instruction& instruction : block.instructions) note(id, instruction);
      note(id, block.last);
      spans_[id].end = position_;
    }
    return {owner_count_, accesses_};
  }

  void note(BlockId block, const Instruction& instruction) {
    const Access access{block, position_++, instruction.role == Role::spill};
    if (instruction.refers == Refers::spill) {
      const Owner owner(source_.slots.size() + instruction.index);
      owner_count_ = std::max(owner_count_, owner.index() + 1);
      accesses_.emplace_back(owner, access);
    } else if (instruction.refers == Refers::object) {
      is_referenced_[ir::SlotId(instruction.index)] = true;
    } else if (instruction.refers == Refers::assembly) {
      for (const AssemblyArgument& argument : function_.assemblies[instruction.index].arguments) {
        if (argument.kind != AssemblyArgument::Kind::object) continue;
        is_referenced_[ir::SlotId(argument.index)] = true;
      }
    }

    const ir::Value origin = code_.operations[instruction.operation].origin;
    if (instruction.role != Role::operation || !origin || source_.slots.empty()) return;
    if (is_pure(source_[origin].op) && !is_opaque_arithmetic(source_[origin])) return;
    for_each_operand(source_, source_[origin], [&](ir::Value operand) {
      const ir::SlotId group = pointers_.group_of(operand);
      if (!group) return;
      accesses_.emplace_back(Owner(group.index()), access);
      follow_initialization(group, block, instruction);
    });
  }

  // Arithmetic other than an offset may be where an address escapes.
  static bool is_opaque_arithmetic(const ir::Instruction& instruction) {
    return instruction.op != ir::Op::add && instruction.op != ir::Op::field_address;
  }

  void follow_initialization(ir::SlotId group, BlockId block, const Instruction& instruction) {
    const uint64_t size = source_.slots[group].size;
    const ir::Instruction& origin = source_[code_.operations[instruction.operation].origin];
    Initialization& progress = initializations_[group];
    const bool is_direct_store = origin.op == ir::Op::store && group_sizes_[group] == 1 &&
                                 instruction.refers == Refers::object &&
                                 instruction.index == group.index() &&
                                 instruction.code.dst == isa::frame_pointer;
    const uint64_t start = instruction.code.offset;
    if (!is_direct_store || size > Initialization::largest || start + origin.size > size) {
      progress.block = {};
      return;
    }
    if (progress.block != block) progress = {block, accesses_.size() - 1};
    for (unsigned byte = 0; byte < origin.size; ++byte) progress.written.set(start + byte);
    if (progress.written.count() < size) return;
    accesses_[progress.first_access].second.overwrites = true;
    progress.block = {};
  }

  // The end of the outermost loop around a block, or the block itself.
  BlockId last_in_cycle(BlockId block) const {
    for (BlockId loop = code_.blocks[block].loop; loop; loop = code_.blocks[loop].outer) {
      block = code_.blocks[loop].loop_end;
    }
    return block;
  }

  std::vector<Range> lifetime_of_group(ir::SlotId leader, const Lists<Owner, Access>& all) {
    const Owner owner(leader.index());
    const std::span<const Access> accesses = all[owner];
    if (!pointers_.escapes(leader)) return lifetime_of(owner, accesses);
    if (accesses.empty()) return {{0, position_}};
    uint32_t start = accesses.front().position;
    for (BlockId loop = code_.blocks[accesses.front().block].loop; loop;
         loop = code_.blocks[loop].outer) {
      start = spans_[loop].begin;
    }
    return {{start, position_}};
  }

  // An object may be read before it is written. It is not live where no access has come before.
  void mark_reached(Owner owner, std::span<const Access> accesses) {
    const BlockId last = last_in_cycle(accesses.back().block);
    pending_ = blocks_;
    while (!pending_.empty()) {
      const BlockId block = pending_.back();
      pending_.pop_back();
      for (const BlockId target : function_.blocks[block].successors) {
        if (target > last || marks_[target].is_reached == owner) continue;
        marks_[target].is_reached = owner;
        pending_.push_back(target);
      }
    }
  }

  void mark_live_in(Owner owner, BlockId block) {
    Marks& marks = marks_[block];
    if (marks.is_live_in == owner || (!is_spill(owner) && marks.is_reached != owner)) return;
    marks.is_live_in = owner;
    pending_.push_back(block);
  }

  // Leaves in blocks_ those that access it or have it live at their end.
  void mark_live(Owner owner, std::span<const Access> accesses) {
    blocks_.clear();
    for (const Access& access : accesses) {
      if (marks_[access.block].is_accessed != owner) blocks_.push_back(access.block);
      marks_[access.block].is_accessed = owner;
    }
    if (!is_spill(owner)) mark_reached(owner, accesses);
    for (const Access& access : accesses) {
      if (access.overwrites) marks_[access.block].is_overwritten = owner;
      if (marks_[access.block].is_overwritten != owner) mark_live_in(owner, access.block);
    }
    while (!pending_.empty()) {
      const BlockId block = pending_.back();
      pending_.pop_back();
      for (const BlockId source : code_.predecessors[block]) {
        Marks& marks = marks_[source];
        const bool is_accessed = marks.is_accessed == owner;
        if (marks.is_live_out == owner) continue;
        if (!is_spill(owner) && !is_accessed && marks.is_reached != owner) continue;
        marks.is_live_out = owner;
        if (!is_accessed) blocks_.push_back(source);
        if (marks.is_overwritten != owner) mark_live_in(owner, source);
      }
    }
  }

  std::vector<Range> lifetime_of(Owner owner, std::span<const Access> accesses) {
    std::vector<Range> ranges;
    if (accesses.empty()) return ranges;
    mark_live(owner, accesses);
    std::sort(blocks_.begin(), blocks_.end(), std::greater());
    const auto add = [&](uint32_t begin, uint32_t end) {
      if (ranges.empty() || ranges.back().begin > end) ranges.push_back({begin, end});
      ranges.back().begin = begin;
    };
    for (const BlockId block : blocks_) {
      uint32_t end = marks_[block].is_live_out == owner ? spans_[block].end : 0;
      for (; !accesses.empty() && accesses.back().block == block;
           accesses = accesses.first(accesses.size() - 1)) {
        const Access& access = accesses.back();
        if (end == 0 && access.overwrites && is_spill(owner)) {
          dead_spills_.push_back(access);
          continue;
        }
        add(access.position, std::max(end, access.position + 1));
        end = access.overwrites ? 0 : access.position + 1;
      }
      if (end != 0 && marks_[block].is_live_in == owner) add(spans_[block].begin, end);
    }
    std::reverse(ranges.begin(), ranges.end());
    return ranges;
  }

  void remove_dead_spills() {
    if (dead_spills_.empty()) return;
    for (const Access& spill : dead_spills_) {
      const uint32_t index = spill.position - spans_[spill.block].begin;
      function_.blocks[spill.block].instructions[index].refers = Refers::nothing;
    }
    for (MachineBlock& block : function_.blocks) {
      std::erase_if(block.instructions, [](const Instruction& each) {
        return each.role == Role::spill && each.refers == Refers::nothing;
      });
    }
  }

  MachineFunction& function_;
  const VirtualCode& code_;
  const ir::Function& source_;
  const facts::SlotPointers& pointers_;
  IdVector<ir::SlotId, bool> is_referenced_;
  IdVector<ir::SlotId, uint32_t> group_sizes_;
  IdVector<ir::SlotId, Initialization> initializations_;
  IdVector<BlockId, Range> spans_;
  IdVector<BlockId, Marks> marks_;
  Lists<Owner, Access>::Entries accesses_;
  std::vector<Access> dead_spills_;
  std::vector<BlockId> blocks_;
  std::vector<BlockId> pending_;
  uint32_t owner_count_ = 0;
  uint32_t position_ = 0;
};

}  // namespace

std::vector<FrameItem> find_frame_items(MachineFunction& function, const VirtualCode& code,
                                        const ir::Function& source,
                                        const facts::SlotPointers& pointers) {
  return LifetimeFinder(function, code, source, pointers).run();
}

}  // namespace osmia::codegen
