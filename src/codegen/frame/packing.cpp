#include "codegen/frame/packing.h"

#include <algorithm>

#include "codegen/lists.h"
#include "support/bits.h"

namespace osmia::codegen {
namespace {

using Depths = IdVector<ItemId, uint64_t>;

// Sweeps over the lifetimes, so that only items whose extents meet are compared.
Lists<ItemId, ItemId> find_conflicts(const FrameItems& items) {
  std::vector<ItemId> order;
  for (const ItemId id : items.ids()) {
    if (!items[id].lifetime.empty()) order.push_back(id);
  }
  const auto start_of = [&](ItemId id) { return items[id].lifetime.front().begin; };
  std::sort(order.begin(), order.end(), [&](ItemId a, ItemId b) {
    return std::pair(start_of(a), a) < std::pair(start_of(b), b);
  });
  Lists<ItemId, ItemId>::Entries pairs;
  std::vector<ItemId> open;
  for (const ItemId id : order) {
    const FrameItem& item = items[id];
    std::erase_if(open,
                  [&](ItemId each) { return items[each].lifetime.back().end <= start_of(id); });
    for (const ItemId other : open) {
      const FrameItem& rival = items[other];
      const bool is_nested =
          rival.scope.contains(item.scope.begin) || item.scope.contains(rival.scope.begin);
      if ((item.depth && rival.depth) || !is_nested || !overlap(item.lifetime, rival.lifetime))
        continue;
      pairs.emplace_back(id, other);
      pairs.emplace_back(other, id);
    }
    open.push_back(id);
  }
  return {items.size(), pairs};
}

class Packer {
 public:
  explicit Packer(const FrameItems& items) : items_(items), conflicts_(find_conflicts(items)) {}

  Depths place(const std::vector<ItemId>& order) {
    Depths depths(items_.size());
    for (const ItemId id : items_.ids()) depths[id] = items_[id].depth;
    for (const ItemId id : order) {
      taken_.clear();
      for (const ItemId other : conflicts_[id]) {
        if (depths[other] == 0) continue;
        taken_.emplace_back(depths[other] - items_[other].size, depths[other]);
      }
      std::sort(taken_.begin(), taken_.end());
      // The verifier follows a value only through the start of a word.
      const FrameItem& item = items_[id];
      const uint64_t tight = first_fit(item.size, item.alignment);
      const uint64_t aligned = first_fit(item.size, std::max(item.alignment, word_size));
      depths[id] = aligned == align_up(tight, word_size) ? aligned : tight;
    }
    return depths;
  }

 private:
  uint64_t first_fit(uint64_t size, uint32_t alignment) const {
    uint64_t depth = align_up(size, alignment);
    for (const auto& [top, bottom] : taken_) {
      if (depth <= top) break;
      depth = std::max(depth, align_up(bottom + size, alignment));
    }
    return depth;
  }

  const FrameItems& items_;
  const Lists<ItemId, ItemId> conflicts_;
  std::vector<std::pair<uint64_t, uint64_t>> taken_;
};

uint64_t words_of(const Depths& depths) {
  return align_up(*std::max_element(depths.begin(), depths.end()), word_size);
}

}  // namespace

// Largest first is usually best, but no one order always is.
void pack(FrameItems& items) {
  std::vector<ItemId> order;
  for (const ItemId id : items.ids()) {
    if (items[id].depth == 0) order.push_back(id);
  }
  if (order.empty()) return;
  Packer packer(items);
  Depths best;
  const auto try_order = [&](auto key) {
    const std::vector<ItemId> previous = order;
    std::stable_sort(order.begin(), order.end(),
                     [&](ItemId a, ItemId b) { return key(items[a]) > key(items[b]); });
    if (!best.empty() && order == previous) return;
    Depths depths = packer.place(order);
    if (best.empty() || words_of(depths) < words_of(best)) best = std::move(depths);
  };
  try_order([](const FrameItem& item) { return std::pair(item.size, item.alignment); });
  if (order.size() > 2) {
    try_order([](const FrameItem& item) { return item.alignment; });
    try_order([](const FrameItem& item) {
      return item.lifetime.empty() ? 0 : item.lifetime.back().end - item.lifetime.front().begin;
    });
  }
  for (const ItemId id : order) items[id].depth = best[id];
}

}  // namespace osmia::codegen
