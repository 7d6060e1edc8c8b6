#include "codegen/frame/lifetimes.h"

#include <algorithm>
#include <functional>

namespace osmia::codegen {

std::vector<Range> Lifetimes::of_object(std::span<const Access> accesses) {
  if (accesses.empty()) return {};
  begin(accesses);
  is_always_reached_ = false;
  mark_reached(accesses.back().block);
  mark_live(accesses);
  return collect(accesses, nullptr);
}

std::vector<Range> Lifetimes::of_escaping_object(std::span<const Access> accesses) const {
  if (accesses.empty()) return {{0, UINT32_MAX}};
  const BlockId loop = outermost_loop(accesses.front().block);
  return {{(loop ? ticks_of(code_.blocks[loop].times) : accesses.front().ticks).begin, UINT32_MAX}};
}

std::vector<Range> Lifetimes::of_spill(std::span<const Access> accesses,
                                       std::vector<Access>& dead) {
  begin(accesses);
  is_always_reached_ = true;
  mark_live(accesses);
  return collect(accesses, &dead);
}

BlockId Lifetimes::outermost_loop(BlockId block) const {
  BlockId loop = code_.blocks[block].loop;
  while (loop && code_.blocks[loop].outer) loop = code_.blocks[loop].outer;
  return loop;
}

void Lifetimes::begin(std::span<const Access> accesses) {
  ++search_;
  blocks_.clear();
  for (const Access& access : accesses) {
    if (marks_[access.block].is_accessed != search_) blocks_.push_back(access.block);
    marks_[access.block].is_accessed = search_;
  }
}

// Marks the blocks that can follow an access, as far as another access can follow them.
void Lifetimes::mark_reached(BlockId last_access) {
  const BlockId loop = outermost_loop(last_access);
  const BlockId last = loop ? code_.blocks[loop].loop_end : last_access;
  pending_ = blocks_;
  while (!pending_.empty()) {
    const BlockId block = pending_.back();
    pending_.pop_back();
    for (const BlockId target : code_.blocks[block].successors) {
      if (target > last || marks_[target].is_reached == search_) continue;
      marks_[target].is_reached = search_;
      pending_.push_back(target);
    }
  }
}

bool Lifetimes::is_reached(BlockId block) const {
  return is_always_reached_ || marks_[block].is_reached == search_;
}

void Lifetimes::mark_live(std::span<const Access> accesses) {
  const auto mark_live_in = [&](BlockId block) {
    Marks& marks = marks_[block];
    if (marks.is_overwritten == search_ || marks.is_live_in == search_ || !is_reached(block))
      return;
    marks.is_live_in = search_;
    pending_.push_back(block);
  };
  for (const Access& access : accesses) {
    if (access.overwrites) marks_[access.block].is_overwritten = search_;
    mark_live_in(access.block);
  }
  while (!pending_.empty()) {
    const BlockId block = pending_.back();
    pending_.pop_back();
    for (const BlockId source : code_.predecessors[block]) {
      Marks& marks = marks_[source];
      const bool is_accessed = marks.is_accessed == search_;
      if (marks.is_live_out == search_ || (!is_accessed && !is_reached(source))) continue;
      marks.is_live_out = search_;
      if (!is_accessed) blocks_.push_back(source);
      mark_live_in(source);
    }
  }
}

// Last first. Where most blocks of a stretch are listed, reading their marks is faster than
// sorting.
void Lifetimes::sort_blocks() {
  if (blocks_.empty()) return;
  const auto [first, last] = std::ranges::minmax(blocks_);
  if (last.index() - first.index() > 8 * blocks_.size()) {
    return std::sort(blocks_.begin(), blocks_.end(), std::greater());
  }
  blocks_.clear();
  for (uint32_t index = last.index() + 1; index-- > first.index();) {
    const Marks& marks = marks_[BlockId(index)];
    if (marks.is_accessed == search_ || marks.is_live_out == search_) blocks_.emplace_back(index);
  }
}

std::vector<Range> Lifetimes::collect(std::span<const Access> accesses, std::vector<Access>* dead) {
  std::vector<Range> ranges;
  const auto add = [&](uint32_t begin, uint32_t end) {
    if (ranges.empty() || ranges.back().begin > end) ranges.push_back({begin, end});
    ranges.back().begin = begin;
  };
  sort_blocks();
  for (const BlockId block : blocks_) {
    const Range ticks = ticks_of(code_.blocks[block].times);
    uint32_t end = marks_[block].is_live_out == search_ ? ticks.end : 0;
    for (; !accesses.empty() && accesses.back().block == block;
         accesses = accesses.first(accesses.size() - 1)) {
      const Access& access = accesses.back();
      if (end == 0 && access.overwrites && dead) {
        dead->push_back(access);
        continue;
      }
      add(access.ticks.begin, std::max(end, access.ticks.end));
      end = access.overwrites ? 0 : access.ticks.end;
    }
    if (end != 0 && marks_[block].is_live_in == search_) add(ticks.begin, end);
  }
  std::reverse(ranges.begin(), ranges.end());
  return ranges;
}

}  // namespace osmia::codegen
