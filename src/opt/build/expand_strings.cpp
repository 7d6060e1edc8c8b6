// The string functions, byte by byte.

#include <algorithm>

#include "opt/build/constant_data.h"
#include "opt/build/expand.h"

namespace osmia::opt {
namespace {

using ir::Condition;
using ir::LibraryFunction;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr uint64_t max_straight_bytes = 1024;

class Scan {
 public:
  Scan(Builder& builder, LibraryFunction callee, std::span<const ir::Argument> arguments)
      : builder_(builder), callee_(callee), arguments_(arguments), zero_(builder.constant(0)) {}

  // The most bytes that a comparison reads, or UINT64_MAX.
  uint64_t bound() const {
    if (callee_ == LibraryFunction::strlen) return UINT64_MAX;
    uint64_t most = UINT64_MAX;
    if (has_limit()) most = builder_.constant_of(arguments_[2].value).value_or(most);
    for (std::size_t side = 0; side < 2 && callee_ != LibraryFunction::memcmp; ++side) {
      const Value length =
          fold_library_call(builder_, LibraryFunction::strlen, arguments_.subspan(side, 1));
      if (length) most = std::min(most, *builder_.constant_of(length) + 1);
    }
    return most;
  }

  Value in_line(uint64_t count) {
    for (uint64_t offset = 0; builder_.is_open(); ++offset) {
      step(builder_.constant(offset), offset + 1 >= count);
    }
    return result();
  }

  // Nothing bounds this for the verifier but what it knows of the bytes and the limit.
  Value in_loop() {
    const Builder::LoopVariable variable{zero_};
    const ir::BlockId header = builder_.begin_loop({&variable, 1}, {ir::Unrolling::Kind::never});
    const Value position = builder_.function()[header].parameters[0];
    step(position, false);
    if (builder_.is_open()) {
      builder_.repeat_loop(header, {builder_.binary(Op::add, Type::i64, position, 1)});
    }
    return result();
  }

 private:
  bool has_limit() const { return arguments_.size() == 3; }

  void step(Value position, bool is_last) {
    if (has_limit()) leave_if(Condition::greater_equal, position, arguments_[2].value, zero_);
    if (!builder_.is_open()) return;
    const Value a = byte_of(0, position);
    if (callee_ == LibraryFunction::strlen) return leave_if(Condition::equal, a, zero_, position);
    const Value b = byte_of(1, position);
    const Value difference = builder_.binary(Op::sub, Type::i64, a, b);
    if (is_last) return ends_.push_back({builder_.suspend(), {difference}});
    leave_if(Condition::not_equal, difference, zero_, difference);
    if (callee_ != LibraryFunction::memcmp && builder_.is_open()) {
      leave_if(Condition::equal, builder_.constant_of(a) ? a : b, zero_, difference);
    }
  }

  Value byte_of(std::size_t side, Value position) {
    const Value address = builder_.binary(Op::add, Type::ptr, arguments_[side].value, position);
    return builder_.load(
        {.op = Op::load, .type = Type::i32, .size = 1, .alignment = 1, .a = address});
  }

  void leave_if(Condition condition, Value a, Value b, Value answer) {
    Comparison test{condition, Type::i64, a, b};
    const std::optional<bool> outcome = builder_.decide(test);
    if (outcome == true) ends_.push_back({builder_.suspend(), {answer}});
    if (outcome) return;
    auto [holds, fails] = builder_.fork(test);
    ends_.push_back({std::move(holds), {answer}});
    builder_.resume(std::move(fails));
  }

  Value result() {
    const Type type = callee_ == LibraryFunction::strlen ? Type::i64 : Type::i32;
    return builder_.join(ends_, {&type, 1})[0];
  }

  Builder& builder_;
  LibraryFunction callee_;
  std::span<const ir::Argument> arguments_;
  Value zero_;
  std::vector<Arrival> ends_;
};

}  // namespace

Value expand_library_call(Builder& builder, const ir::FunctionInfo& callee,
                          std::span<const ir::Argument> arguments) {
  using enum LibraryFunction;
  const std::size_t count = callee.library == strlen ? 1 : callee.library == strcmp ? 2 : 3;
  if (callee.library == none || arguments.size() != count) return {};
  Scan scan(builder, callee.library, arguments);
  if (const uint64_t bound = scan.bound(); bound <= max_straight_bytes) return scan.in_line(bound);
  return callee.call_problem.empty() ? Value() : scan.in_loop();
}

}  // namespace osmia::opt
