#pragma once

#include <vector>

#include "facts/provenance.h"
#include "ir/loops.h"

namespace osmia::opt {

// Looks at one innermost loop without calls at a time. There registers are plenty, a round is
// short, and the verifier follows each round exactly.
class TightLoop {
 public:
  // Of ten registers, the rest are left for what one round of the loop works out.
  static constexpr std::size_t max_held_values = 7;

  TightLoop(ir::Function& function, const ir::ControlFlow& flow);

  const ir::Loops& all() const { return loops_; }
  // Turns to this loop, and returns whether it is a tight one.
  bool enter(ir::LoopId loop);

  ir::LoopId id() const { return loop_; }
  ir::BlockId header() const { return loops_[loop_].header; }
  std::span<const ir::BlockId> blocks() const { return loops_.blocks(loop_); }
  bool contains(ir::BlockId block) const { return loops_.contains(loop_, block); }
  std::span<const facts::Extent> writes() const { return writes_; }
  bool varies(ir::Value value) const {
    return value && value.index() < marks_.size() && marks_[value].varies_in == loop_;
  }
  // What is made above a check does not share in what the verifier learns from it.
  bool is_checked(ir::Value value) const { return marks_[value].checked_in == loop_; }
  void mark_invariant(ir::Value value) { marks_[value].varies_in = {}; }
  // The values that take a register all through the loop.
  std::size_t count_held() const;

  // Runs these just before the loop, below any branch that decides whether it is entered.
  void prepend(std::span<const ir::Value> instructions);

 private:
  // Each names the latest loop of which it was true.
  struct Marks {
    ir::LoopId varies_in;
    ir::LoopId checked_in;
  };

  bool note(ir::Value value);

  ir::Function& function_;
  const ir::ControlFlow& flow_;
  const ir::Loops loops_;
  IdVector<ir::Value, Marks> marks_;
  ir::LoopId loop_;
  std::vector<facts::Extent> writes_;
};

}  // namespace osmia::opt
