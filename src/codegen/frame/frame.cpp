#include "codegen/frame/frame.h"

#include <algorithm>

#include "codegen/frame/object_accesses.h"
#include "facts/open_loops.h"

namespace osmia::codegen {
namespace {

// Far above any limit, and low enough that sums cannot overflow.
constexpr uint64_t largest_object = uint64_t{1} << 40;

// For each scope, the range of a preorder numbering that it and those inside it take.
IdVector<ir::ScopeId, Range> number_scopes(const ir::Function& source) {
  IdVector<ir::ScopeId, uint32_t> sizes(source.scopes.size(), 1);
  for (std::size_t index = source.scopes.size(); index-- > 1;) {
    sizes[source.scopes[ir::ScopeId(index)].parent] += sizes[ir::ScopeId(index)];
  }
  IdVector<ir::ScopeId, Range> ranges(source.scopes.size());
  for (const ir::ScopeId scope : source.scopes.ids()) {
    const ir::ScopeId parent = source.scopes[scope].parent;
    const uint32_t begin = parent ? ranges[parent].end : 0;
    ranges[scope] = {begin, begin + 1};
    if (parent) ranges[parent].end += sizes[scope];
  }
  return ranges;
}

// A loop that the verifier cannot count converges only if it does not follow the counters in it.
// Programs make those volatile, and it follows nothing in the upper half of a word.
IdVector<ir::SlotId, bool> find_hidden_counters(const Analyzed& function) {
  IdVector<ir::SlotId, bool> is_hidden(function.body.slots.size());
  for (const ir::LoopId loop : function.loops.ids()) {
    const std::span<const ir::BlockId> blocks = function.loops.blocks(loop);
    if (function.loops[loop].parent ||
        facts::is_followed_exactly(function.module, function.body, function.pointers, blocks)) {
      continue;
    }
    for (const ir::BlockId block : blocks) {
      for (const ir::Value value : function.body[block].instructions) {
        const ir::Instruction& store = function.body[value];
        if (store.op != ir::Op::store || !store.flags.is_volatile) continue;
        const ir::Instruction& base = function.body[store.a];
        if (base.op == ir::Op::slot_address && function.body[store.b].op == ir::Op::add) {
          const ir::Slot& slot = function.body.slots[base.slot()];
          is_hidden[base.slot()] = slot.size <= word_size / 2 && slot.alignment < word_size;
        }
      }
    }
  }
  return is_hidden;
}

// Each access is listed under its slot. The result counts the slots.
std::size_t list_spills(const MachineFunction& function, const VirtualCode& code,
                        Lists<SpillId, Access>::Entries& accesses) {
  std::size_t count = 0;
  uint32_t tick = 0;
  for (const BlockId id : function.blocks.ids()) {
    const std::vector<Instruction>& instructions = function.blocks[id].instructions;
    for (uint32_t index = 0; index < instructions.size(); ++index) {
      const Instruction& instruction = instructions[index];
      if (instruction.refers != Refers::spill) continue;
      const uint32_t time = code.operations[instruction.operation].time;
      const Range ticks = ticks_of({time, time + 1});
      tick = std::clamp(tick + 1, ticks.begin, ticks.end - 1);
      accesses.emplace_back(SpillId(instruction.index),
                            Access{id, {tick, tick + 1}, instruction.role == Role::spill, index});
      count = std::max<std::size_t>(count, instruction.index + 1);
    }
  }
  return count;
}

}  // namespace

FrameLayout::FrameLayout(const Analyzed& function, const VirtualCode& code)
    : code_(code), objects_(function.body.slots.size()) {
  if (objects_.empty()) return;
  const ObjectAccesses found = find_object_accesses(function, code);
  const IdVector<ir::ScopeId, Range> scopes = number_scopes(function.body);
  is_hidden_ = find_hidden_counters(function);
  Lifetimes lifetimes(code);
  IdVector<ir::SlotId, std::vector<Range>> of_groups(objects_.size());
  for (const ir::SlotId id : objects_.ids()) {
    if (!found.is_used[id]) continue;
    const ir::SlotId group = function.pointers.group_of(id);
    if (of_groups[group].empty()) {
      of_groups[group] = function.pointers.escapes(id)
                             ? lifetimes.of_escaping_object(found.accesses[group])
                             : lifetimes.of_object(found.accesses[group]);
    }
    const ir::Slot& slot = function.body.slots[id];
    objects_[id] =
        items_.add({of_groups[group], scopes[slot.scope],
                    std::clamp<uint64_t>(slot.size, is_hidden_[id] ? word_size : 1, largest_object),
                    is_hidden_[id] ? word_size : slot.alignment});
  }
  object_count_ = items_.size();
  pack(items_);
}

uint64_t FrameLayout::size() const {
  int64_t deepest = 0;
  for (const FrameItem& item : items_) deepest = std::max(deepest, item.depth);
  return deepest;
}

void FrameLayout::place_spills(MachineFunction& function) {
  Lists<SpillId, Access>::Entries entries;
  IdVector<SpillId, ItemId> spills(list_spills(function, code_, entries));
  if (entries.empty()) return;
  const Lists<SpillId, Access> accesses(spills.size(), entries);
  Lifetimes lifetimes(code_);
  std::vector<Access> dead;
  for (const SpillId slot : spills.ids()) {
    if (accesses[slot].empty()) continue;
    std::vector<Range> lifetime = lifetimes.of_spill(accesses[slot], dead);
    if (!lifetime.empty()) spills[slot] = items_.add({std::move(lifetime)});
  }
  pack(items_);

  // Only the dead ones still refer to a slot afterwards.
  const auto instruction_of = [&](const Access& access) -> Instruction& {
    return function.blocks[access.block].instructions[access.instruction];
  };
  for (const auto& [slot, access] : entries) {
    if (!spills[slot]) continue;
    Instruction& instruction = instruction_of(access);
    instruction.code.offset = -items_[spills[slot]].depth;
    instruction.refers = Refers::nothing;
    instruction.index = 0;
  }
  if (dead.empty()) return;
  for (const Access& access : dead) instruction_of(access).refers = Refers::spill;
  for (MachineBlock& block : function.blocks) {
    std::erase_if(block.instructions,
                  [](const Instruction& each) { return each.refers == Refers::spill; });
  }
}

Frame FrameLayout::describe() const {
  Frame frame{.size = size()};
  for (const ir::SlotId slot : objects_.ids()) {
    if (objects_[slot]) frame.objects.push_back(slot);
  }
  std::vector<int64_t> depths;
  for (auto spill = items_.begin() + object_count_; spill != items_.end(); ++spill) {
    depths.push_back(spill->depth);
  }
  std::sort(depths.begin(), depths.end());
  frame.spill_bytes = word_size * (std::unique(depths.begin(), depths.end()) - depths.begin());
  return frame;
}

}  // namespace osmia::codegen
