#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "codegen/virtual_code.h"

namespace osmia::codegen {

// Where each temp is defined, used and live. Constants have uses only.
class Liveness {
 public:
  // Also marks the operands that die. Fails if more than `limit` temps are live at once.
  static std::optional<Liveness> compute(VirtualCode& code, std::size_t limit);

  Ranges ranges(Temp temp) const { return ranges_[temp]; }
  uint32_t definition(Temp temp) const { return definitions_[temp]; }
  // The operations that read it, in order.
  std::span<const uint32_t> uses(Temp temp) const { return uses_[temp]; }
  std::span<const uint32_t> uses_from(Temp temp, uint32_t operation) const;
  bool is_live_at(Temp temp, uint32_t position) const { return covers(ranges_[temp], position); }

  BlockId block_of(uint32_t operation) const { return blocks_[operation]; }
  // Calls are numbered in order. These are the ones that happen within a range of positions.
  Range calls_in(Range range) const {
    return {calls_before_[(range.begin + 1) / 2], calls_before_[(range.end + 1) / 2]};
  }
  bool has_call_in(Range range) const { return calls_in(range).begin < calls_in(range).end; }
  bool crosses_call(Temp temp) const;
  // The operation of each call.
  std::span<const uint32_t> calls() const { return calls_; }

 private:
  explicit Liveness(const VirtualCode& code);

  Lists<Temp, Range> ranges_;
  Lists<Temp, uint32_t> uses_;
  IdVector<Temp, uint32_t> definitions_;
  std::vector<BlockId> blocks_;
  std::vector<uint32_t> calls_before_;
  std::vector<uint32_t> calls_;
};

}  // namespace osmia::codegen
