#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/function.h"

namespace osmia::lower {

using ir::BlockId;
using ir::Condition;
using ir::Op;
using ir::Value;

// A comparison that has yet to become a branch or a number.
struct Test {
  Condition condition;
  ir::Type type;
  Value a, b;

  Test inverse() const { return {ir::inverse(condition), type, a, b}; }
};

// Gives a variable another value for as long as this lives.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

// Appends instructions as they are given. After a terminator there is no current block until the
// next is begun; what is appended meanwhile goes to a block that nothing leads to.
class Builder {
 public:
  explicit Builder(ir::Function& function);

  ir::Function& function() { return function_; }
  // Instructions are attributed to `location` while the result lives.
  [[nodiscard]] Override<Location> at(Location location) {
    return {location_, location ? location : location_};
  }
  Location location() const { return location_; }

  BlockId add_block();
  BlockId current_block() const { return current_; }
  bool is_reachable() const { return bool{current_}; }
  // Falls through to a block, which a later jump may also lead to.
  void begin(BlockId block);
  // The same, for a block that only earlier jumps lead to. If none does, it is left out.
  void join(BlockId block);
  // Puts the blocks in the order in which they were begun.
  void finish();

  Value append(ir::Instruction instruction);
  Value constant(ir::Type type, uint64_t bits) { return function_.constant(type, bits); }
  Value binary(Op op, ir::Type type, Value a, Value b) {
    return append({.op = op, .type = type, .a = a, .b = b});
  }
  Value binary(Op op, ir::Type type, Value a, uint64_t b) {
    return binary(op, type, a, constant(type == ir::Type::ptr ? ir::Type::i64 : type, b));
  }
  Value negate(ir::Type type, Value a) { return append({.op = Op::negate, .type = type, .a = a}); }
  Value extend(bool is_signed, ir::Type type, Value a, unsigned size);
  Value truth(Test test);
  Value cast_address_space(Value pointer, uint32_t from, uint32_t to);
  // An error if the value is used. With the type `none`, an error if it can be reached.
  Value unsupported(std::string_view message, ir::Type type = ir::Type::none);

  void jump(BlockId target, std::vector<Value> arguments = {});
  void branch(Test test, BlockId if_true, BlockId if_false);
  Value terminate(const ir::Instruction& instruction, std::vector<ir::Edge> successors = {});

 private:
  ir::Function& function_;
  BlockId current_;
  Location location_;
  std::vector<BlockId> order_;
  IdVector<BlockId, bool> is_targeted_;
};

// An integer that can be written in formulas. Its operators are unsigned, and append instructions.
class Word {
 public:
  Word(Builder& builder, ir::Type type, Value value)
      : builder_(&builder), type_(type), value_(value) {}

  operator Value() const { return value_; }

  // The other operand is a Word, a Value or a number.
  Word operator+(auto other) const { return apply(Op::add, other); }
  Word operator-(auto other) const { return apply(Op::sub, other); }
  Word operator*(auto other) const { return apply(Op::mul, other); }
  Word operator&(auto other) const { return apply(Op::bit_and, other); }
  Word operator|(auto other) const { return apply(Op::bit_or, other); }
  Word operator^(auto other) const { return apply(Op::bit_xor, other); }
  Word operator<<(auto count) const { return apply(Op::shift_left, count); }
  Word operator>>(auto count) const { return apply(Op::shift_right, count); }
  Word shift_right(bool is_signed, auto count) const {
    return apply(is_signed ? Op::signed_shift_right : Op::shift_right, count);
  }
  Word operator~() const { return *this ^ UINT64_MAX; }
  Word operator-() const { return with(builder_->negate(type_, value_)); }
  // All ones if it is negative, else zero.
  Word sign() const { return shift_right(true, ir::width_of(type_) - 1); }
  // One if the condition holds, else zero.
  Word is(Condition condition, Value other) const {
    return with(builder_->truth({condition, type_, value_, other}));
  }
  Word is(Condition condition, uint64_t other) const { return is(condition, constant(other)); }
  // This is a mask of all ones or none.
  Word select(Word if_set, Word if_clear) const { return (if_set & *this) | (if_clear & ~*this); }
  Word constant(uint64_t bits) const { return with(builder_->constant(type_, bits)); }

 private:
  Word with(Value value) const { return {*builder_, type_, value}; }
  Word apply(Op op, auto other) const { return with(builder_->binary(op, type_, value_, other)); }

  Builder* builder_;
  ir::Type type_;
  Value value_;
};

}  // namespace osmia::lower
