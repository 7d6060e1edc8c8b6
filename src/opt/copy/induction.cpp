#include "opt/copy/induction.h"

#include <algorithm>

#include "opt/copy/forecast.h"

namespace osmia::opt {
namespace {

using ir::Condition;
using ir::Op;
using ir::Type;
using ir::Value;

class LoopVariable {
 public:
  LoopVariable(Copier& copier, ir::LoopId loop, std::size_t index)
      : copier_(copier),
        source_(copier.source()),
        function_(source_.function),
        loop_(loop),
        parameter_(function_[source_.loops[loop].header].parameters[index]),
        next_(source_.next_values(loop, index)),
        is_narrow_(function_[parameter_].type == Type::i32) {}

  std::optional<Range> as_counter(const Range& initial);
  Range by_bits(const Range& initial);

 private:
  Value without_extensions(Value value) const;
  Range outside_or_unknown(Value value);
  std::optional<int64_t> last_passing(const ir::Block& test, Value sum, int64_t step,
                                      int64_t start);
  uint64_t bits_of(Value value);

  Copier& copier_;
  const Source& source_;
  const ir::Function& function_;
  ir::LoopId loop_;
  Value parameter_;
  std::vector<Value> next_;
  bool is_narrow_;
  std::vector<Value> visited_;
};

// A counter stays below 2^31, where an extension changes nothing.
Value LoopVariable::without_extensions(Value value) const {
  while (facts::extends_low_half(function_[value])) value = function_[value].a;
  return value;
}

Range LoopVariable::outside_or_unknown(Value value) {
  return forecast(function_, value, [&](Value part) -> std::optional<Range> {
    if (source_.is_defined_in(loop_, part)) return std::nullopt;
    return copier_.builder().range(copier_.copy_of(part));
  });
}

// The greatest value with which the counter goes round again, if this test sets one.
std::optional<int64_t> LoopVariable::last_passing(const ir::Block& test, Value sum, int64_t step,
                                                  int64_t start) {
  const ir::Instruction& branch = function_[test.terminator()];
  Condition condition = branch.condition;
  if (!source_.loops.contains(loop_, test.successors[0].target)) condition = inverse(condition);
  Value tested = without_extensions(branch.a);
  Value bound = branch.b;
  if (tested != parameter_ && tested != sum) {
    tested = without_extensions(branch.b);
    bound = branch.a;
    condition = mirrored(condition);
  }
  if ((tested != parameter_ && tested != sum) || branch.type == Type::ptr) return std::nullopt;

  const facts::Interval limits = outside_or_unknown(bound).interval(branch.type);
  const int64_t ahead = tested == sum ? step : 0;
  if (limits.max < 0 || limits.max > INT32_MAX || (limits.min < 0 && !is_signed(condition))) {
    return std::nullopt;
  }
  switch (condition) {
    case Condition::less:
    case Condition::signed_less: return limits.max - 1 - ahead;
    case Condition::less_equal:
    case Condition::signed_less_equal: return limits.max - ahead;
    case Condition::not_equal:
      if (step == 1 && limits.is_single() && start + ahead <= limits.min) {
        return limits.max - 1 - ahead;
      }
      return std::nullopt;
    default: return std::nullopt;
  }
}

// A variable that rises by a constant from zero or above, and is tested before it can overflow.
std::optional<Range> LoopVariable::as_counter(const Range& initial) {
  const facts::Interval start = initial.interval(Type::i64);
  if (next_.size() != 1 || start.min < 0 || start.max > INT32_MAX / 2) return std::nullopt;
  const Value sum = without_extensions(next_[0]);
  const ir::Instruction& increment = function_[sum];
  if (increment.op != Op::add || without_extensions(increment.a) != parameter_ ||
      function_[increment.b].op != Op::constant) {
    return std::nullopt;
  }
  const uint64_t bits = function_[increment.b].bits();
  if (bits == 0 || bits > UINT16_MAX) return std::nullopt;
  const auto step = static_cast<int64_t>(bits);

  int64_t max = INT64_MAX;
  for (const ir::BlockId test : source_.exit_tests(loop_)) {
    if (const auto last = last_passing(function_[test], sum, step, start.max)) {
      max = std::min(max, std::max(start.max, *last + step));
    }
  }
  if (max > INT32_MAX) return std::nullopt;
  return Range::between(Type::i64, {start.min, max});
}

// The bits that the last operation allows, whatever its operands are. Parameters add none.
uint64_t LoopVariable::bits_of(Value value) {
  while (is_narrow_ && facts::extends_low_half(function_[value])) value = function_[value].a;
  const ir::Instruction& instruction = function_[value];
  if (value == parameter_ || instruction.op == Op::undefined) return 0;
  if (instruction.op != Op::parameter || !source_.is_defined_in(loop_, value)) {
    const bool is_widened = !copier_.builder().target().has_alu32() && is_binary(instruction.op) &&
                            instruction.type == Type::i32 && instruction.op != Op::bit_and;
    return is_widened ? UINT64_MAX : outside_or_unknown(value).bits();
  }
  if (std::find(visited_.begin(), visited_.end(), value) != visited_.end()) return 0;
  if (visited_.size() == 16 || (instruction.type == Type::i32 && !is_narrow_)) return UINT64_MAX;
  visited_.push_back(value);
  uint64_t bits = 0;
  for (const ir::EdgeId edge : source_.flow.predecessors(source_.block_of(value))) {
    bits |= bits_of(edge_at(function_, edge).arguments[source_.spans[value].parameter_index]);
    if (bits == UINT64_MAX) break;
  }
  return bits;
}

Range LoopVariable::by_bits(const Range& initial) {
  uint64_t bits = initial.bits();
  for (const Value next : next_) {
    if (bits <= UINT32_MAX) bits |= bits_of(next);
  }
  return bits <= UINT32_MAX ? Range::within(bits) : Range();
}

}  // namespace

Range range_in_loop(Copier& copier, ir::LoopId loop, std::size_t parameter, Range initial) {
  if (!initial.has_zero_upper_half()) return {};
  LoopVariable variable(copier, loop, parameter);
  if (const auto range = variable.as_counter(initial)) return *range;
  return variable.by_bits(initial);
}

}  // namespace osmia::opt
