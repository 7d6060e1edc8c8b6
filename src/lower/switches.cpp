// A switch becomes comparisons of its own value, from which the verifier learns its range.

#include <algorithm>

#include "lower/body.h"

namespace osmia::lower {
namespace {

// Up to this many ranges are tested one after the other.
constexpr std::size_t linear_limit = 8;

struct Range {
  UInt128 low, high;
  BlockId target;

  bool is_listed() const { return high - low <= 1; }
};

bool has_mixed_target(std::span<const Range> ranges) {
  return std::ranges::any_of(ranges, [&](const Range& range) {
    return range.is_listed() && std::ranges::any_of(ranges, [&](const Range& other) {
             return other.target == range.target && !other.is_listed();
           });
  });
}

class Dispatch {
 public:
  Dispatch(Builder& builder, const Type* type, Scalar value, BlockId otherwise)
      : builder_(builder), type_(type), value_(value), otherwise_(otherwise) {}

  // The value is known to be at least `least`, and below `limit`, where these are given.
  void search(std::span<const Range> ranges, const UInt128* least, const UInt128* limit) {
    if (ranges.size() <= linear_limit) return scan(ranges, least, limit);
    const std::size_t half = ranges.size() / 2;
    const UInt128& pivot = ranges[half].low;
    const BlockId upper = builder_.add_block();
    leave_if(BinaryOp::greater_equal, pivot, upper);
    search(ranges.first(half), least, &pivot);
    builder_.join(upper);
    search(ranges.subspan(half), &pivot, limit);
  }

 private:
  void scan(std::span<const Range> ranges, const UInt128* least, const UInt128* limit) {
    // Tests of equality are made on whichever copy of the value is cheapest, unless one has been
    // bounded. A case that both kinds of test lead to needs them all on the same copy.
    if (!limit && has_mixed_target(ranges)) {
      leave_if(BinaryOp::greater, ranges.back().high, otherwise_);
      const UInt128 end = ranges.back().high + 1;
      return scan(ranges, least, &end);
    }
    for (const Range& range : ranges) {
      if (range.is_listed()) {
        leave_if(BinaryOp::equal, range.low, range.target);
        if (range.high != range.low) leave_if(BinaryOp::equal, range.high, range.target);
        continue;
      }
      // The ranges ascend, so a value below this one has no case.
      if (!least || *least != range.low) leave_if(BinaryOp::less, range.low, otherwise_);
      if (limit && *limit == range.high + 1) return builder_.jump(range.target);
      leave_if(BinaryOp::less_equal, range.high, range.target);
    }
    builder_.jump(otherwise_);
  }

  void leave_if(BinaryOp op, UInt128 constant, BlockId target) {
    const BlockId next = builder_.add_block();
    const Scalar bound = integer_constant(builder_, type_, constant);
    builder_.branch(compare(builder_, op, type_, value_, bound), target, next);
    builder_.join(next);
  }

  Builder& builder_;
  const Type* type_;
  Scalar value_;
  BlockId otherwise_;
};

}  // namespace

void BodyLowering::lower_switch(const syntax::Switch& statement) {
  const syntax::Label* fallback =
      statement.default_label ? statement.default_label : statement.break_label;
  if (!builder_.is_reachable()) {
    // Only a goto enters the body.
  } else if (const auto* constant = statement.value->as<syntax::IntegerConstant>()) {
    const auto chosen = std::find_if(statement.cases.begin(), statement.cases.end(),
                                     [&](const syntax::Switch::Case& each) {
                                       return constant->value - each.low <= each.high - each.low;
                                     });
    builder_.jump(block_of(chosen == statement.cases.end() ? *fallback : *chosen->label));
  } else {
    const auto lifetime = nested_lifetime();
    const Scalar value = value_of(*statement.value);
    share_adjacent_labels(*statement.body);
    const BlockId otherwise = block_of(*fallback);
    std::vector<Range> ranges;
    for (const syntax::Switch::Case& each : statement.cases) {
      const BlockId target = block_of(*each.label);
      if (!ranges.empty() && ranges.back().target == target && ranges.back().high + 1 == each.low) {
        ranges.back().high = each.high;
      } else {
        ranges.push_back({each.low, each.high, target});
      }
    }
    Dispatch(builder_, statement.value->type, value, otherwise).search(ranges, nullptr, nullptr);
  }
  lower(*statement.body);
  place_label(*statement.break_label);
}

// Gives `case 1: case 2:` one block, so that their ranges can merge.
void BodyLowering::share_adjacent_labels(const syntax::Stmt& body) {
  const auto* block = body.as<syntax::Block>();
  if (!block) return;
  const syntax::Label* previous = nullptr;
  for (const syntax::Stmt* statement : block->statements) {
    const auto* placed = statement->as<syntax::LabelStmt>();
    const syntax::Label* label = placed && !placed->label->name ? placed->label : nullptr;
    if (label && previous) labels_[label->index] = block_of(*previous);
    previous = label;
  }
}

}  // namespace osmia::lower
