#pragma once

#include <cstdint>
#include <vector>

#include "codegen/ranges.h"
#include "support/id.h"

namespace osmia::codegen {

constexpr uint32_t word_size = 8;

// Something that needs room in the frame.
struct FrameItem {
  std::vector<Range> lifetime;
  // In a preorder numbering of the scopes: its own, and those inside it.
  Range scope{0, UINT32_MAX};
  uint64_t size = word_size;
  uint32_t alignment = word_size;
  int64_t depth = 0;  // how far below r10 it starts; zero until it is placed
};

using ItemId = Id<struct ItemTag>;
using FrameItems = IdVector<ItemId, FrameItem>;

// Places the items that have no place yet.
void pack(FrameItems& items);

}  // namespace osmia::codegen
