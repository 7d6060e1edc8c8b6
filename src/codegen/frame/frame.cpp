#include "codegen/frame/frame.h"

#include <algorithm>
#include <numeric>

#include "codegen/frame/lifetimes.h"
#include "support/bits.h"

namespace osmia::codegen {
namespace {

using ItemId = Id<struct ItemTag>;

constexpr uint32_t word = 8;
// Far above any limit, and low enough that sums cannot overflow.
constexpr uint64_t largest_size = uint64_t{1} << 40;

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

class FrameBuilder {
 public:
  FrameBuilder(const std::vector<FrameItem>& items, const ir::Function& source) {
    const IdVector<ir::ScopeId, Range> scopes = number_scopes(source);
    for (const FrameItem& item : items) {
      if (item.kind == Refers::spill) {
        items_.add({item.lifetime, scopes[ir::ScopeId(0)], word, word});
        continue;
      }
      const ir::Slot& slot = source.slots[ir::SlotId(item.index)];
      items_.add({item.lifetime, scopes[slot.scope],
                  std::clamp<uint64_t>(slot.size, 1, largest_size), slot.alignment});
    }
    find_conflicts();
  }

  // How far below r10 each item starts. No one order always packs best.
  IdVector<ItemId, uint64_t> run() {
    std::vector<ItemId> order;
    for (const ItemId id : items_.ids()) order.push_back(id);
    const auto sort_by = [&](auto key) {
      std::stable_sort(order.begin(), order.end(),
                       [&](ItemId a, ItemId b) { return key(items_[a]) > key(items_[b]); });
    };
    sort_by([](const Item& item) { return std::pair(item.size, item.alignment); });
    IdVector<ItemId, uint64_t> best = place(order, true);
    const auto try_order = [&] {
      IdVector<ItemId, uint64_t> depths = place(order, false);
      if (size_of(depths) < size_of(best)) best = std::move(depths);
    };
    if (order.size() > 1) {
      sort_by([](const Item& item) { return item.alignment; });
      try_order();
      sort_by([](const Item& item) {
        return item.lifetime.empty() ? 0 : item.lifetime.back().end - item.lifetime.front().begin;
      });
      try_order();
    }
    return best;
  }

  static uint64_t size_of(const IdVector<ItemId, uint64_t>& depths) {
    return depths.empty() ? 0 : *std::max_element(depths.begin(), depths.end());
  }

 private:
  struct Item {
    Ranges lifetime;
    Range scope;
    uint64_t size = 0;
    uint32_t alignment = 1;
  };

  // Sweeps over the lifetimes, so that only items whose extents meet are compared.
  void find_conflicts() {
    std::vector<ItemId> order;
    for (const ItemId id : items_.ids()) {
      if (!items_[id].lifetime.empty()) order.push_back(id);
    }
    const auto start_of = [&](ItemId id) { return items_[id].lifetime.front().begin; };
    std::stable_sort(order.begin(), order.end(),
                     [&](ItemId a, ItemId b) { return start_of(a) < start_of(b); });
    Lists<ItemId, ItemId>::Entries pairs;
    std::vector<ItemId> open;
    for (const ItemId id : order) {
      const Item& item = items_[id];
      std::erase_if(
          open, [&](ItemId other) { return items_[other].lifetime.back().end <= start_of(id); });
      for (const ItemId other : open) {
        const Range scope = items_[other].scope;
        const bool is_nested = scope.contains(item.scope.begin) || item.scope.contains(scope.begin);
        if (!is_nested || !overlap(item.lifetime, items_[other].lifetime)) continue;
        pairs.emplace_back(id, other);
        pairs.emplace_back(other, id);
      }
      open.push_back(id);
    }
    conflicts_ = {items_.size(), pairs};
  }

  // First fit. The verifier follows values only through aligned words, hence `prefers_words`.
  IdVector<ItemId, uint64_t> place(const std::vector<ItemId>& order, bool prefers_words) const {
    IdVector<ItemId, uint64_t> depths(items_.size());
    std::vector<std::pair<uint64_t, uint64_t>> taken;
    for (const ItemId id : order) {
      const Item& item = items_[id];
      taken.clear();
      for (const ItemId other : conflicts_[id]) {
        if (depths[other] != 0)
          taken.emplace_back(depths[other] - items_[other].size, depths[other]);
      }
      std::sort(taken.begin(), taken.end());
      const uint32_t alignment =
          std::max(item.alignment, prefers_words && item.size >= word ? word : 1);
      uint64_t depth = align_up(item.size, alignment);
      for (const auto& [top, bottom] : taken) {
        if (depth <= top) break;
        depth = std::max(depth, align_up(bottom + item.size, alignment));
      }
      depths[id] = depth;
    }
    return depths;
  }

  IdVector<ItemId, Item> items_;
  Lists<ItemId, ItemId> conflicts_;
};

// How far below r10 each object and spill slot starts.
struct Depths {
  std::vector<uint64_t> objects;
  std::vector<uint64_t> spills;

  uint64_t& of(Refers kind, uint32_t index) {
    std::vector<uint64_t>& list = kind == Refers::object ? objects : spills;
    if (index >= list.size()) list.resize(index + 1);
    return list[index];
  }
};

void apply(Depths& depths, MachineFunction& function) {
  for (MachineBlock& block : function.blocks) {
    for (Instruction& instruction : block.instructions) {
      if (instruction.refers != Refers::object && instruction.refers != Refers::spill) continue;
      const uint64_t depth = depths.of(instruction.refers, instruction.index);
      if (instruction.role == Role::constant) {
        instruction.code.imm -= depth;
      } else {
        instruction.code.offset -= depth;
      }
      instruction.refers = Refers::nothing;
      instruction.index = 0;
    }
  }
  for (AssemblyUse& use : function.assemblies) {
    for (AssemblyArgument& argument : use.arguments) {
      if (argument.kind != AssemblyArgument::Kind::object) continue;
      argument.kind = AssemblyArgument::Kind::memory;
      argument.number -= depths.of(Refers::object, argument.index);
    }
  }
}

}  // namespace

void lay_out_frame(MachineFunction& function, const VirtualCode& code, const ir::Function& source,
                   const facts::SlotPointers& pointers) {
  const std::vector<FrameItem> items = find_frame_items(function, code, source, pointers);
  if (items.empty()) return;
  const IdVector<ItemId, uint64_t> placed = FrameBuilder(items, source).run();

  Frame& frame = function.frame;
  frame.size = FrameBuilder::size_of(placed);
  Depths depths;
  for (const ItemId id : placed.ids()) {
    const FrameItem& item = items[id.index()];
    depths.of(item.kind, item.index) = placed[id];
    if (item.kind == Refers::object) frame.objects.emplace_back(item.index);
  }
  apply(depths, function);

  std::stable_sort(frame.objects.begin(), frame.objects.end(), [&](ir::SlotId a, ir::SlotId b) {
    return source.slots[a].size > source.slots[b].size;
  });
  std::erase(depths.spills, 0);
  std::sort(depths.spills.begin(), depths.spills.end());
  frame.spill_bytes =
      word * (std::unique(depths.spills.begin(), depths.spills.end()) - depths.spills.begin());
}

}  // namespace osmia::codegen
