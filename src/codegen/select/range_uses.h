#pragma once

#include <cstdint>
#include <vector>

#include "codegen/analyzed.h"

namespace osmia::codegen {

// Finds where the verifier may need to know the range of a value: where it can reach an address, a
// call, the stack, a result, or a comparison that ends a loop or bounds another value.
class RangeUses {
 public:
  explicit RangeUses(const Analyzed& analyzed);

  // Whether it is held against a constant limit, which a pointer never is.
  bool is_limited(ir::Value value) const { return is_limited_[value]; }
  bool is_needed(ir::Value value) const { return last_use_[value] != 0; }
  bool is_needed_after(ir::Value value, ir::BlockId block) const {
    return last_use_[value] > time_in(block);
  }

 private:
  uint32_t time_in(ir::BlockId block) const { return 2 * loops_.position(block) + 1; }
  bool needs_operands(const ir::Instruction& instruction, ir::BlockId block) const;
  void mark(ir::Value value, uint32_t time);

  const ir::Function& function_;
  const ir::Loops& loops_;
  const facts::SlotPointers& pointers_;
  IdVector<ir::Value, uint32_t> last_use_;  // zero for none
  IdVector<ir::Value, bool> is_limited_;
  std::vector<ir::Value> pending_;
};

}  // namespace osmia::codegen
