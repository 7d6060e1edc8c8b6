#include "ir/evaluate.h"

#include <bit>
#include <cmath>

#include "support/bits.h"

namespace osmia::ir {
namespace {

template <class Float, class Bits>
std::optional<uint64_t> evaluate_floating(FloatingOp op, uint64_t a, uint64_t b) {
  const auto x = std::bit_cast<Float>(static_cast<Bits>(a));
  const auto y = std::bit_cast<Float>(static_cast<Bits>(b));
  const auto bits = [](Float value) { return std::bit_cast<Bits>(value); };
  switch (op) {
    case FloatingOp::add: return bits(x + y);
    case FloatingOp::sub: return bits(x - y);
    case FloatingOp::mul: return bits(x * y);
    case FloatingOp::divide: return bits(x / y);
    case FloatingOp::equal: return x == y;
    case FloatingOp::less: return x < y;
    case FloatingOp::less_equal: return x <= y;
    case FloatingOp::from_signed: return bits(static_cast<Float>(static_cast<int64_t>(a)));
    case FloatingOp::from_unsigned: return bits(static_cast<Float>(a));
    case FloatingOp::to_signed:
      if (!(x >= -0x1p63 && x < 0x1p63)) return x > 0 ? INT64_MAX : INT64_MIN;
      return static_cast<int64_t>(x);
    case FloatingOp::to_unsigned:
      if (!(x > -1 && x < 0x1p64)) return x > 0 ? UINT64_MAX : 0;
      return static_cast<uint64_t>(x);
    case FloatingOp::resize:
      if (sizeof(Float) == 4) return std::bit_cast<uint64_t>(static_cast<double>(x));
      return std::bit_cast<uint32_t>(static_cast<float>(x));
  }
  return std::nullopt;
}

// The operands are zero-extended from `width` bits. Bits of the result beyond it do not matter.
uint64_t evaluate_binary(Op op, unsigned width, uint64_t a, uint64_t b) {
  const int64_t signed_a = sign_extend(a, width);
  const int64_t signed_b = sign_extend(b, width);
  const unsigned count = b & (width - 1);
  switch (op) {
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::unsigned_divide: return b ? a / b : 0;
    case Op::unsigned_remainder: return b ? a % b : a;
    case Op::signed_divide: return signed_b == -1 ? -a : b ? signed_a / signed_b : 0;
    case Op::signed_remainder: return signed_b == -1 ? 0 : b ? signed_a % signed_b : a;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left: return a << count;
    case Op::shift_right: return a >> count;
    default: return signed_a >> count;
  }
}

}  // namespace

std::optional<uint64_t> evaluate(const Instruction& instruction, uint64_t a, uint64_t b) {
  const unsigned width = width_of(instruction.type);
  const uint64_t mask = low_bits(width);
  const unsigned size_in_bits = 8 * instruction.size;
  if (is_binary(instruction.op)) {
    return evaluate_binary(instruction.op, width, a & mask, b & mask) & mask;
  }
  switch (instruction.op) {
    case Op::negate: return -a & mask;
    case Op::zero_extend: return a & low_bits(size_in_bits);
    case Op::sign_extend: return sign_extend(a, size_in_bits) & mask;
    case Op::byte_swap: return __builtin_bswap64(a) >> (64 - size_in_bits);
    case Op::compare: return holds(instruction.condition, instruction.type, a, b);
    case Op::is_constant: return 1;
    case Op::floating: {
      const auto op = static_cast<FloatingOp>(instruction.index);
      return instruction.size == 4 ? evaluate_floating<float, uint32_t>(op, a, b)
                                   : evaluate_floating<double, uint64_t>(op, a, b);
    }
    default: return std::nullopt;
  }
}

bool holds(Condition condition, Type type, uint64_t a, uint64_t b) {
  // Extending the sign keeps the unsigned order too.
  const int64_t signed_a = sign_extend(a, width_of(type));
  const int64_t signed_b = sign_extend(b, width_of(type));
  a = signed_a;
  b = signed_b;
  switch (condition) {
    case Condition::equal: return a == b;
    case Condition::not_equal: return a != b;
    case Condition::less: return a < b;
    case Condition::greater_equal: return a >= b;
    case Condition::greater: return a > b;
    case Condition::less_equal: return a <= b;
    case Condition::signed_less: return signed_a < signed_b;
    case Condition::signed_greater_equal: return signed_a >= signed_b;
    case Condition::signed_greater: return signed_a > signed_b;
    case Condition::signed_less_equal: return signed_a <= signed_b;
    case Condition::any_bits: return (a & b) != 0;
    case Condition::no_bits: break;
  }
  return (a & b) == 0;
}

}  // namespace osmia::ir
