#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace osmia::codegen {

struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool contains(uint32_t position) const { return position >= begin && position < end; }
};

// Disjoint, and in order.
using Ranges = std::span<const Range>;

// Those that end after `position`.
inline Ranges ranges_from(Ranges ranges, uint32_t position) {
  return {std::partition_point(ranges.begin(), ranges.end(),
                               [&](Range range) { return range.end <= position; }),
          ranges.end()};
}

inline bool covers(Ranges ranges, uint32_t position) {
  const Ranges rest = ranges_from(ranges, position);
  return !rest.empty() && rest.front().begin <= position;
}

inline bool overlap(Ranges few, Ranges many) {
  if (few.size() > many.size()) std::swap(few, many);
  for (const Range range : few) {
    many = ranges_from(many, range.begin);
    if (many.empty()) return false;
    if (many.front().begin < range.end) return true;
  }
  return false;
}

}  // namespace osmia::codegen
