#include "facts/knowledge.h"

namespace osmia::facts {
namespace {

using ir::Condition;

// These keep each query short. Beyond them a fact is forgotten, which is always right.
constexpr unsigned max_checks_searched = 64;
constexpr unsigned max_checks_recalled = 12;

bool is_ordering(Condition condition) {
  return condition >= Condition::less && condition <= Condition::signed_less_equal;
}

}  // namespace

const Knowledge::Check* Knowledge::find_latest(ir::Value value, ir::BlockId at) const {
  const Known& known = values_[value];
  if (known.cached_at != at) {
    CheckId id = known.newest;
    for (unsigned step = 1; id && !dominators_.dominates(checks_[id].block, at); ++step) {
      id = step < max_checks_searched ? checks_[id].older : checks_[id].outer;
      if (step > 2 * max_checks_searched) id = {};
    }
    known.cached_at = at;
    known.cached = id;
  }
  return known.cached ? &checks_[known.cached] : nullptr;
}

Knowledge::Check& Knowledge::add_check(ir::BlockId block, ir::Value value) {
  Known& known = values_[value];
  const Check* outer = latest(value, block);
  Check check = outer ? *outer : Check{.range = known.range, .carrier = value};
  check.block = block;
  check.older = known.newest;
  check.outer = outer ? known.cached : CheckId();
  check.comparison = {};
  check.time = values_.size();
  known.cached_at = block;
  known.newest = known.cached = checks_.add(check);
  return checks_[known.newest];
}

void Knowledge::learn(ir::BlockId block, const Comparison& comparison) {
  const auto& [condition, type, a, b] = comparison;
  learn_about_first(block, comparison);
  learn_about_first(block, {mirrored(condition), type, b, a});
}

void Knowledge::learn_about_first(ir::BlockId block, const Comparison& comparison) {
  const auto& [condition, type, value, other] = comparison;
  const ir::Instruction& instruction = function_[value];
  if (is_floating(instruction.op)) return;

  Check& check = add_check(block, value);
  check.comparison = comparison;
  check.carrier = value;
  // Ordering two unknown values teaches old verifiers nothing.
  const bool has_limit = function_[other].op == ir::Op::constant;
  if (has_limit && (type != ir::Type::ptr || condition == Condition::equal)) {
    const Range range = check.range.given(condition, type, function_[other].bits());
    if (range != check.range) check.narrowed_time = check.time;
    check.range = range;
  }
  if (has_limit && type != ir::Type::ptr &&
      (is_ordering(condition) || condition == Condition::equal)) {
    Known& known = values_[value];
    known.tests += !was_tested(value);
    if (was_tested(value) && condition == Condition::equal) known.tested_time = check.time;
  }
  if (is_ordering(condition)) {
    if (type != ir::Type::ptr) {
      check.bounded_time = check.time;
      mark_sources(value, &Known::feeds_check, 3);
    }
    // Packet pointers are often compared as integers.
    const bool is_sum = instruction.op == ir::Op::add && instruction.type != ir::Type::i32;
    if (is_sum && !has_limit) mark_sources(value, &Known::is_pinned, 8);
  }
  if (extends_low_half(instruction)) {
    Check& inner = add_check(block, instruction.a);
    inner.carrier = value;
    if (is_ordering(condition)) inner.bounded_time = inner.time;
  }
}

void Knowledge::mark_sources(ir::Value value, bool Known::* flag, unsigned depth) {
  const ir::Instruction& instruction = function_[value];
  if (values_[value].*flag || is_floating(instruction.op)) return;
  values_[value].*flag = true;
  if (depth == 0 || !is_pure(instruction.op)) return;
  if (instruction.a) mark_sources(instruction.a, flag, depth - 1);
  if (instruction.b) mark_sources(instruction.b, flag, depth - 1);
}

std::optional<bool> Knowledge::decide(const Comparison& comparison, ir::BlockId at) const {
  const auto& [condition, type, a, b] = comparison;
  // What seems to be a 32-bit number may be a pointer from the context.
  const bool has_ranges =
      type != ir::Type::ptr || (range(a, at).constant() && range(b, at).constant());
  if (has_ranges) {
    if (const auto outcome = facts::decide(condition, type, range(a, at), range(b, at))) {
      return outcome;
    }
  }
  return recall(comparison, at);
}

// A check that is repeated teaches nothing new, unless one side has been narrowed since.
std::optional<bool> Knowledge::recall(const Comparison& comparison, ir::BlockId at) const {
  const Check* const newest = latest(comparison.a, at);
  const Check* const other = latest(comparison.b, at);
  const Check* check = newest;
  for (unsigned step = 0; check && step < max_checks_recalled; ++step) {
    if (other && std::max(newest->narrowed_time, other->narrowed_time) > check->time) break;
    const Comparison& earlier = check->comparison;
    if (earlier.b == comparison.b && width_of(earlier.type) == width_of(comparison.type)) {
      if (earlier.condition == comparison.condition) return true;
      if (earlier.condition == inverse(comparison.condition)) return false;
    }
    check = check->outer ? &checks_[check->outer] : nullptr;
  }
  return std::nullopt;
}

bool Knowledge::is_bounded(ir::Value value, ir::BlockId at) const {
  const Check* check = latest(value, at);
  return check && check->bounded_time > 0;
}

bool Knowledge::is_bounded_since(ir::Value value, ir::Value other, ir::BlockId at) const {
  const Check* check = latest(value, at);
  return (check && check->bounded_time > other.index()) ||
         values_[value].tested_time > other.index();
}

ir::Value Knowledge::carrier(ir::Value value, ir::BlockId at) const {
  const Check* check = latest(value, at);
  return check ? check->carrier : value;
}

}  // namespace osmia::facts
