// The string functions, a byte or an aligned word at a time.

#include <algorithm>
#include <bit>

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
    for (uint64_t offset = 0; builder_.is_open() && offset < count;) {
      const unsigned size = callee_ == LibraryFunction::memcmp ? word_at(offset, count) : 1;
      step(builder_.constant(offset), size, offset + size == count);
      offset += size;
    }
    if (builder_.is_open()) ends_.push_back({builder_.suspend(), {zero_}});
    return result();
  }

  // Nothing bounds this for the verifier but what it knows of the bytes and the limit.
  Value in_loop() {
    const Builder::LoopVariable variable{zero_};
    const ir::BlockId header = builder_.begin_loop({&variable, 1}, {ir::Unrolling::Kind::never});
    const Value position = builder_.function()[header].parameters[0];
    step(position, 1, false);
    if (builder_.is_open()) {
      builder_.repeat_loop(header, {builder_.binary(Op::add, Type::i64, position, 1)});
    }
    return result();
  }

 private:
  bool has_limit() const { return arguments_.size() == 3; }

  unsigned word_at(uint64_t offset, uint64_t count) const {
    unsigned size = std::min<uint64_t>(std::bit_floor(count - offset), 8);
    for (const ir::Argument& side : arguments_.first(2)) {
      const Value base = facts::displacement_of(builder_.function(), side.value).base;
      if (constant_variable(builder_, base)) continue;
      size = std::min(size, builder_.alignment_of(side.value, offset, 1));
    }
    return size;
  }

  void step(Value position, unsigned size, bool is_last) {
    if (has_limit())
      leave_if({Condition::greater_equal, Type::i64, position, arguments_[2].value}, ends_,
               {zero_});
    if (!builder_.is_open()) return;
    const Value a = read(0, position, size);
    if (callee_ == LibraryFunction::strlen) {
      return leave_if({Condition::equal, Type::i64, a, zero_}, ends_, {position});
    }
    const Value b = read(1, position, size);
    has_words_ |= size > 1;
    leave_if({Condition::not_equal, Type::i64, a, b}, mismatches_, {a, b});
    if (callee_ != LibraryFunction::memcmp && builder_.is_open() && !is_last) {
      leave_if({Condition::equal, Type::i64, builder_.constant_of(a) ? a : b, zero_}, ends_,
               {zero_});
    }
  }

  Value read(std::size_t side, Value position, uint8_t size) {
    return expand_load(
        builder_, {.op = Op::load,
                   .type = Type::i64,
                   .size = size,
                   .alignment = 1,
                   .a = builder_.binary(Op::add, Type::ptr, arguments_[side].value, position)});
  }

  void leave_if(Comparison test, std::vector<Arrival>& exits, std::vector<Value> values) {
    if (const std::optional<bool> outcome = builder_.decide(test)) {
      if (*outcome) exits.push_back({builder_.suspend(), std::move(values)});
      return;
    }
    auto [holds, fails] = builder_.fork(test);
    exits.push_back({std::move(holds), std::move(values)});
    builder_.resume(std::move(fails));
  }

  // The answers are constants, so that a caller who asks only about equality needs none of this.
  void order_mismatch() {
    const Type types[] = {Type::i64, Type::i64};
    std::vector<Value> sides = builder_.join(mismatches_, types);
    for (Value& side : sides) {
      if (!has_words_ || builder_.target().big_endian) break;
      side = builder_.add({.op = Op::byte_swap, .type = Type::i64, .size = 8, .a = side});
    }
    leave_if({Condition::less, Type::i64, sides[0], sides[1]}, ends_, {builder_.constant(-1)});
    if (builder_.is_open()) ends_.push_back({builder_.suspend(), {builder_.constant(1)}});
  }

  Value result() {
    if (!mismatches_.empty()) order_mismatch();
    const Type type = callee_ == LibraryFunction::strlen ? Type::i64 : Type::i32;
    return builder_.join(ends_, {&type, 1})[0];
  }

  Builder& builder_;
  LibraryFunction callee_;
  std::span<const ir::Argument> arguments_;
  Value zero_;
  std::vector<Arrival> ends_;
  std::vector<Arrival> mismatches_;  // with the two bytes or words
  bool has_words_ = false;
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
