#pragma once

#include <optional>
#include <vector>

#include "facts/range.h"
#include "ir/dominators.h"

namespace osmia::facts {

struct Comparison {
  ir::Condition condition = ir::Condition::equal;
  ir::Type type = ir::Type::i64;
  ir::Value a, b;
};

// What is known about the values of a function that is being built, block by block. A check
// teaches the verifier about the compared register alone, so this also tells which values were
// checked, and when.
class Knowledge {
 public:
  Knowledge(const ir::Function& function, const ir::Dominators& dominators)
      : function_(function), dominators_(dominators) {}

  void reserve(std::size_t values) { values_.reserve(values); }
  // Values are defined in the order of their ids.
  void define(const Range& range, uint64_t true_bits) { values_.add({range, true_bits}); }
  // The comparison holds in `block` and the blocks that it dominates.
  void learn(ir::BlockId block, const Comparison& comparison);

  const Range& range(ir::Value value, ir::BlockId at) const {
    const Check* check = latest(value, at);
    return check ? check->range : values_[value].range;
  }
  uint64_t true_bits(ir::Value value, ir::BlockId at) const {
    return values_[value].true_bits & range(value, at).bits();
  }
  std::optional<bool> decide(const Comparison& comparison, ir::BlockId at) const;

  // Whether the value was held against a limit; and whether that happened after `other` was made.
  bool is_bounded(ir::Value value, ir::BlockId at) const;
  bool is_bounded_since(ir::Value value, ir::Value other, ir::BlockId at) const;
  // Whether it was held against a limit, or several constants, on any path so far. The verifier
  // follows each path, so it may still know more of the value after they have joined.
  bool was_tested(ir::Value value) const { return values_[value].tests > 1; }
  // The value itself, or the extension of its low half that was checked last.
  ir::Value carrier(ir::Value value, ir::BlockId at) const;
  // Whether it, or something made from it, was held against a limit anywhere.
  bool feeds_check(ir::Value value) const { return values_[value].feeds_check; }
  // Whether a checked pointer was made from it. The verifier gives a pointer that is made again
  // none of the range of the first, so such a value is never recomputed or rewritten.
  bool is_pinned(ir::Value value) const { return values_[value].is_pinned; }

 private:
  using CheckId = Id<struct CheckTag>;

  struct Check {
    ir::BlockId block;
    CheckId older;  // the one before it on this value, wherever that was
    CheckId outer;  // the one before it that also holds here
    Range range;
    Comparison comparison;  // with no operands if only the carrier is new
    ir::Value carrier;
    // How many values there were when it was made; when the range last shrank; and when the value
    // was last held against a limit.
    uint32_t time = 0;
    uint32_t narrowed_time = 0;
    uint32_t bounded_time = 0;
  };

  struct Known {
    Range range;
    uint64_t true_bits = UINT64_MAX;
    CheckId newest;
    mutable ir::BlockId cached_at;
    mutable CheckId cached;
    uint32_t tested_time = 0;  // of the last of several comparisons with constants
    uint8_t tests = 0;
    bool feeds_check = false;
    bool is_pinned = false;
  };

  const Check* latest(ir::Value value, ir::BlockId at) const {
    return values_[value].newest ? find_latest(value, at) : nullptr;
  }
  const Check* find_latest(ir::Value value, ir::BlockId at) const;
  Check& add_check(ir::BlockId block, ir::Value value);
  void learn_about_first(ir::BlockId block, const Comparison& comparison);
  void mark_sources(ir::Value value, bool Known::* flag, unsigned depth);
  std::optional<bool> recall(const Comparison& comparison, ir::BlockId at) const;

  const ir::Function& function_;
  const ir::Dominators& dominators_;
  IdVector<ir::Value, Known> values_;
  IdVector<CheckId, Check> checks_;
};

// Whether the instruction only extends the low half of its operand.
inline bool extends_low_half(const ir::Instruction& instruction) {
  return instruction.size == 4 &&
         (instruction.op == ir::Op::zero_extend || instruction.op == ir::Op::sign_extend);
}

}  // namespace osmia::facts
