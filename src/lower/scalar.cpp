#include "lower/scalar.h"

#include <algorithm>
#include <bit>

#include "lower/wide.h"
#include "support/fatal.h"

namespace osmia::lower {
namespace {

using ir::FloatingOp;
constexpr ir::Type i32 = ir::Type::i32;
constexpr ir::Type i64 = ir::Type::i64;

Value floating(Builder& builder, FloatingOp op, ir::Type result, const Type* floating_type, Value a,
               Value b = {}) {
  return builder.append({.op = Op::floating,
                         .type = result,
                         .size = static_cast<uint8_t>(floating_type->size()),
                         .a = a,
                         .b = b,
                         .index = static_cast<uint32_t>(op)});
}

Value widen(Builder& builder, const Type* type, Value value) {
  return type->size() > 4 ? value : builder.extend(type->is_signed(), i64, value, 4);
}

Scalar convert_floating(Builder& builder, Scalar value, const Type* from, const Type* to) {
  const ir::Type result = register_type(to);
  if (is_wide(from) || is_wide(to)) {
    const Value error = builder.unsupported("BPF has no floating-point arithmetic", result);
    return {error, is_wide(to) ? error : Value()};
  }
  if (!from->is_floating()) {
    const auto op = from->is_signed() ? FloatingOp::from_signed : FloatingOp::from_unsigned;
    return {floating(builder, op, result, to, widen(builder, from, value.low))};
  }
  if (!to->is_floating()) {
    const auto op = to->is_signed() ? FloatingOp::to_signed : FloatingOp::to_unsigned;
    return {normalize(builder, to, floating(builder, op, i64, from, value.low))};
  }
  if (from->size() == to->size()) return value;
  return {floating(builder, FloatingOp::resize, result, from, value.low)};
}

Scalar convert_integer(Builder& builder, Scalar value, const Type* from, const Type* to) {
  if (to->size() <= 4) {
    const bool fits = from->is_signed() == to->is_signed()
                          ? from->size() <= to->size()
                          : from->size() < to->size() && to->is_signed();
    return {fits ? value.low : normalize(builder, to, value.low)};
  }
  const Word low(builder, i64, widen(builder, from, value.low));
  if (!is_wide(to)) return {low};
  if (is_wide(from)) return value;
  return {low, from->is_signed() ? low.sign() : low.constant(0)};
}

Op integer_op(BinaryOp op, bool is_signed) {
  switch (op) {
    case BinaryOp::add: return Op::add;
    case BinaryOp::subtract: return Op::sub;
    case BinaryOp::multiply: return Op::mul;
    case BinaryOp::divide: return is_signed ? Op::signed_divide : Op::unsigned_divide;
    case BinaryOp::remainder: return is_signed ? Op::signed_remainder : Op::unsigned_remainder;
    case BinaryOp::bit_and: return Op::bit_and;
    case BinaryOp::bit_or: return Op::bit_or;
    case BinaryOp::bit_xor: return Op::bit_xor;
    case BinaryOp::shift_left: return Op::shift_left;
    case BinaryOp::shift_right: return is_signed ? Op::signed_shift_right : Op::shift_right;
    default: internal_error("not an integer operator");
  }
}

FloatingOp floating_op(BinaryOp op) {
  switch (op) {
    case BinaryOp::add: return FloatingOp::add;
    case BinaryOp::subtract: return FloatingOp::sub;
    case BinaryOp::multiply: return FloatingOp::mul;
    case BinaryOp::divide: return FloatingOp::divide;
    case BinaryOp::equal:
    case BinaryOp::not_equal: return FloatingOp::equal;
    case BinaryOp::less:
    case BinaryOp::greater: return FloatingOp::less;
    case BinaryOp::less_equal:
    case BinaryOp::greater_equal: return FloatingOp::less_equal;
    default: internal_error("not a floating-point operator");
  }
}

Condition condition_of(BinaryOp op, bool is_signed) {
  using enum Condition;
  switch (op) {
    case BinaryOp::equal: return equal;
    case BinaryOp::not_equal: return not_equal;
    case BinaryOp::less: return is_signed ? signed_less : less;
    case BinaryOp::less_equal: return is_signed ? signed_less_equal : less_equal;
    case BinaryOp::greater: return is_signed ? signed_greater : greater;
    case BinaryOp::greater_equal: return is_signed ? signed_greater_equal : greater_equal;
    default: internal_error("not a comparison");
  }
}

Value pointer_arithmetic(Builder& builder, BinaryOp op, uint64_t stride, Value pointer,
                         Value other) {
  if (op == BinaryOp::pointer_difference) {
    const Word bytes = Word(builder, i64, pointer) - other;
    if (stride <= 1) return bytes;
    if (std::has_single_bit(stride)) return bytes.shift_right(true, std::countr_zero(stride));
    return builder.binary(Op::signed_divide, i64, bytes, stride);
  }
  const bool adds = op == BinaryOp::pointer_add;
  if (const ir::Instruction& count = builder.function()[other]; count.op == Op::constant) {
    const uint64_t bytes = count.bits() * stride;
    return builder.binary(Op::add, ir::Type::ptr, pointer, adds ? bytes : -bytes);
  }
  const Value bytes = stride == 1 ? other : builder.binary(Op::mul, i64, other, stride);
  return builder.binary(adds ? Op::add : Op::sub, ir::Type::ptr, pointer, bytes);
}

}  // namespace

Scalar integer_constant(Builder& builder, const Type* type, UInt128 value) {
  const Value low = builder.constant(register_type(type), static_cast<uint64_t>(value));
  return {low, is_wide(type) ? builder.constant(i64, static_cast<uint64_t>(value >> 64)) : Value()};
}

Scalar floating_constant(Builder& builder, const Type* type, double value) {
  if (type->size() > 4) return {builder.constant(i64, std::bit_cast<uint64_t>(value))};
  return {builder.constant(i32, std::bit_cast<uint32_t>(static_cast<float>(value)))};
}

Scalar undefined(Builder& builder, const Type* type) {
  const Value value = builder.function().undefined();
  return {value, is_wide(type) ? value : Value()};
}

Value normalize(Builder& builder, const Type* type, Value value) {
  return type->size() >= 4 ? value : builder.extend(type->is_signed(), i32, value, type->size());
}

Scalar convert(Builder& builder, Scalar value, const Type* from, const Type* to) {
  if (from->canonical() == to->canonical()) return value;
  if (to->is_bool()) return {builder.truth(is_nonzero(builder, from, value))};
  if (from->is_floating() || to->is_floating()) return convert_floating(builder, value, from, to);
  if (!from->is_pointer() || !to->is_pointer()) return convert_integer(builder, value, from, to);
  const ir::Instruction& pointer = builder.function()[value.low];
  if (pointer.op == Op::constant && pointer.bits() == 0) return value;
  return {builder.cast_address_space(value.low, address_space_of(from->pointee()),
                                     address_space_of(to->pointee()))};
}

Scalar negate(Builder& builder, const Type* type, Scalar value) {
  if (is_wide(type)) return -Wide(builder, value);
  const Word word(builder, register_type(type), value.low);
  return {type->is_floating() ? word ^ (uint64_t{1} << (8 * type->size() - 1)) : -word};
}

Scalar complement(Builder& builder, const Type* type, Scalar value) {
  const Value low = ~Word(builder, register_type(type), value.low);
  return {low, is_wide(type) ? Value(~Word(builder, i64, value.high)) : Value()};
}

Scalar arithmetic(Builder& builder, BinaryOp op, const Type* type, Scalar left, Scalar right) {
  if (type->is_pointer()) {
    return {pointer_arithmetic(builder, op, type->pointee()->size(), left.low, right.low)};
  }
  if (type->is_floating()) {
    return {floating(builder, floating_op(op), register_type(type), type, left.low, right.low)};
  }
  const Op operation = integer_op(op, type->is_signed());
  if (is_wide(type)) return wide_binary(builder, operation, left, right);
  const Value result = builder.binary(operation, register_type(type), left.low, right.low);
  builder.function()[result].flags.is_signed_sum =
      type->is_signed() && (operation == Op::add || operation == Op::sub);
  return {result};
}

Test compare(Builder& builder, BinaryOp op, const Type* type, Scalar left, Scalar right) {
  if (type->is_floating()) {
    if (op == BinaryOp::greater || op == BinaryOp::greater_equal) std::swap(left, right);
    const Value holds = floating(builder, floating_op(op), i32, type, left.low, right.low);
    const Condition condition = op == BinaryOp::not_equal ? Condition::equal : Condition::not_equal;
    return {condition, i32, holds, builder.constant(i32, 0)};
  }
  const Condition condition = condition_of(op, type->is_signed());
  if (is_wide(type)) return wide_compare(builder, condition, left, right);
  return {condition, register_type(type), left.low, right.low};
}

Test is_nonzero(Builder& builder, const Type* type, Scalar value) {
  return compare(builder, BinaryOp::not_equal, type, value, integer_constant(builder, type, 0));
}

Merge::Merge(Builder& builder, const Type* type) : builder_(builder), block_(builder.add_block()) {
  if (!type->is_scalar()) return;
  result_.low = builder.function().add_parameter(block_, register_type(type));
  if (is_wide(type)) result_.high = builder.function().add_parameter(block_, i64);
}

void Merge::arrive_with(Scalar value) {
  std::vector<Value> arguments;
  if (result_.low) arguments.push_back(value.low);
  if (result_.high) arguments.push_back(value.high);
  builder_.jump(block_, std::move(arguments));
}

Scalar Merge::finish() {
  builder_.join(block_);
  return result_;
}

}  // namespace osmia::lower
