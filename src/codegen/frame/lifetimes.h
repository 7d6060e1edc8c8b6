#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codegen/virtual_code.h"

namespace osmia::codegen {

// Lifetimes divide each unit of time, to tell apart the moves that serve one instruction.
constexpr uint32_t ticks_per_time = 64;
constexpr Range ticks_of(Range times) {
  return {times.begin * ticks_per_time, times.end * ticks_per_time};
}

struct Access {
  BlockId block;
  Range ticks;
  // From here on everything is written before anything is read.
  bool overwrites = false;
  uint32_t instruction = 0;  // of a spill, in its block
};

// Finds when the contents of a place matter, by following the paths back from its accesses.
class Lifetimes {
 public:
  explicit Lifetimes(const VirtualCode& code) : code_(code), marks_(code.blocks.size()) {}

  // The accesses are in order. An object may be read before it is written.
  std::vector<Range> of_object(std::span<const Access> accesses);
  // It may be used unseen, from its first access on.
  std::vector<Range> of_escaping_object(std::span<const Access> accesses) const;
  // Adds to `dead` the stores that nothing reads, and leaves them out.
  std::vector<Range> of_spill(std::span<const Access> accesses, std::vector<Access>& dead);

 private:
  // Each is set if it equals the number of the current search.
  struct Marks {
    uint32_t is_accessed = 0, is_overwritten = 0, is_reached = 0, is_live_in = 0, is_live_out = 0;
  };

  BlockId outermost_loop(BlockId block) const;
  void begin(std::span<const Access> accesses);
  void mark_reached(BlockId last_access);
  bool is_reached(BlockId block) const;
  void mark_live(std::span<const Access> accesses);
  void sort_blocks();
  std::vector<Range> collect(std::span<const Access> accesses, std::vector<Access>* dead);

  const VirtualCode& code_;
  IdVector<BlockId, Marks> marks_;
  uint32_t search_ = 0;
  bool is_always_reached_ = false;
  std::vector<BlockId> blocks_;  // that access it, or have it live at their end
  std::vector<BlockId> pending_;
};

}  // namespace osmia::codegen
