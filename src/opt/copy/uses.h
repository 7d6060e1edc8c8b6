#pragma once

#include <vector>

#include "opt/copy/source.h"

namespace osmia::opt {

// What the values of a function end up being used for.
class Uses {
 public:
  explicit Uses(const Source& source);

  // Whether the verifier may need to know the value's bounds: it can reach an address, a call, the
  // stack, a result or the test of a loop.
  bool is_observed(ir::Value value) const { return flags_[value] & observed; }
  // The same, without the comparisons that merely could pass a bound on.
  bool is_needed_as_bound(ir::Value value) const { return flags_[value] & bounds; }
  // Whether its first operand would do as well, for the program and for the verifier.
  bool is_needless(ir::Value value) const;
  // Whether a truth value is a number to the program, and guards nothing.
  bool only_feeds_arithmetic(ir::Value value) const { return !(flags_[value] & guards); }

 private:
  enum Flag : uint8_t { observed = 1, guards = 2, bounds = 4 };

  void mark(ir::Value value, Flag flag);
  void mark_needed(ir::Value value);
  void mark_operands(ir::BlockId block, const ir::Instruction& instruction);
  void spread(ir::Value value, Flag flag);

  const Source& source_;
  IdVector<ir::Value, uint8_t> flags_;
  IdVector<ir::Value, uint64_t> demanded_;
  IdVector<ir::SlotId, uint8_t> is_read_back_;
  std::vector<std::pair<ir::Value, Flag>> pending_;
};

}  // namespace osmia::opt
