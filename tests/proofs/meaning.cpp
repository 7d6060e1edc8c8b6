#include "proofs/meaning.h"

#include <bit>
#include <map>
#include <stdexcept>

#include "support/format.h"

namespace osmia::proofs {
namespace {

using ir::Condition;
using ir::Op;

z3::expr low(const z3::expr& value, unsigned width) { return value.extract(width - 1, 0); }

z3::expr widened(const z3::expr& value) { return z3::zext(value, 64 - value.get_sort().bv_size()); }

z3::expr holds(Condition condition, const z3::expr& a, const z3::expr& b) {
  switch (condition) {
    case Condition::equal: return a == b;
    case Condition::not_equal: return a != b;
    case Condition::less: return z3::ult(a, b);
    case Condition::greater_equal: return z3::uge(a, b);
    case Condition::greater: return z3::ugt(a, b);
    case Condition::less_equal: return z3::ule(a, b);
    case Condition::signed_less: return a < b;
    case Condition::signed_greater_equal: return a >= b;
    case Condition::signed_greater: return a > b;
    case Condition::signed_less_equal: return a <= b;
    case Condition::any_bits: return (a & b) != 0;
    case Condition::no_bits: break;
  }
  return (a & b) == 0;
}

z3::expr swapped(const z3::expr& value, unsigned size) {
  z3::expr result = low(value, 8);
  for (unsigned byte = 1; byte < size; ++byte) {
    result = z3::concat(result, value.extract(8 * byte + 7, 8 * byte));
  }
  return result;
}

class Encoder {
 public:
  Encoder(z3::context& context, const ir::Function& function, Division division)
      : context_(context), function_(function), division_(division) {}

  z3::expr run() {
    for (const ir::Value parameter : function_[ir::Function::entry].parameters) {
      const std::string name = format("p{}", values_.size());
      values_.insert_or_assign(parameter.index(), context_.bv_const(name.c_str(), 64));
    }
    return result_from(ir::Function::entry);
  }

 private:
  z3::expr operand(ir::Value value) const {
    if (function_[value].op == Op::constant) return context_.bv_val(function_[value].bits(), 64);
    return values_.at(value.index());
  }

  z3::expr test(const ir::Instruction& instruction) const {
    const unsigned width = width_of(instruction.type);
    return holds(instruction.condition, low(operand(instruction.a), width),
                 low(operand(instruction.b), width));
  }

  z3::expr result_along(const ir::Edge& edge) {
    for (std::size_t index = 0; index < edge.arguments.size(); ++index) {
      values_.insert_or_assign(function_[edge.target].parameters[index].index(),
                               operand(edge.arguments[index]));
    }
    return result_from(edge.target);
  }

  z3::expr result_from(ir::BlockId id) {
    const ir::Block& block = function_[id];
    for (const ir::Value value : block.instructions) {
      if (value == block.terminator()) break;
      values_.insert_or_assign(value.index(), widened(compute(function_[value])).simplify());
    }
    const ir::Instruction& last = function_[block.terminator()];
    if (last.op == Op::return_) return low(operand(last.a), width_of(last.type));
    if (last.op == Op::jump) return result_along(block.successors[0]);
    return z3::ite(test(last), result_along(block.successors[0]),
                   result_along(block.successors[1]));
  }

  z3::expr divide(bool is_quotient, const z3::expr& a, const z3::expr& b) const {
    const z3::expr dividend = widened(a).simplify();
    const z3::expr divisor = widened(b).simplify();
    const uint64_t known = divisor.is_numeral() ? divisor.get_numeral_uint64() : 0;
    z3::expr result = is_quotient ? z3::udiv(dividend, divisor) : z3::urem(dividend, divisor);
    if (division_ == Division::opaque && !std::has_single_bit(known)) {
      const z3::sort word = context_.bv_sort(64);
      const z3::expr any = context_.function(is_quotient ? "quotient" : "remainder", word, word,
                                             word)(dividend, divisor);
      const z3::expr most =
          is_quotient ? z3::lshr(dividend, static_cast<int>(std::bit_width(known | 1)) - 1)
                      : z3::ite(z3::ult(dividend, divisor), dividend, divisor - 1);
      result = z3::ite(z3::ule(any, most), any, most);
    }
    const z3::expr by_zero = is_quotient ? context_.bv_val(0, 64) : dividend;
    return low(z3::ite(divisor == 0, by_zero, result), a.get_sort().bv_size());
  }

  z3::expr divide_signed(bool is_quotient, const z3::expr& a, const z3::expr& b) const {
    const z3::expr result = divide(is_quotient, z3::ite(a < 0, -a, a), z3::ite(b < 0, -b, b));
    return z3::ite(is_quotient ? (a < 0) != (b < 0) : a < 0, -result, result);
  }

  z3::expr compute(const ir::Instruction& instruction) const {
    const unsigned width = width_of(instruction.type);
    const unsigned bits = 8 * instruction.size;
    const z3::expr whole = operand(instruction.a);
    switch (instruction.op) {
      case Op::negate: return -low(whole, width);
      case Op::zero_extend: return low(whole, bits);
      case Op::sign_extend: return z3::sext(low(whole, bits), width - bits);
      case Op::byte_swap: return swapped(whole, instruction.size);
      case Op::compare:
        return z3::ite(test(instruction), context_.bv_val(1, 64), context_.bv_val(0, 64));
      default:
        return combine(instruction.op, low(whole, width), low(operand(instruction.b), width));
    }
  }

  z3::expr combine(Op op, const z3::expr& a, const z3::expr& b) const {
    const z3::expr count = b & static_cast<int>(a.get_sort().bv_size() - 1);
    switch (op) {
      case Op::add: return a + b;
      case Op::sub: return a - b;
      case Op::mul: return a * b;
      case Op::unsigned_divide: return divide(true, a, b);
      case Op::unsigned_remainder: return divide(false, a, b);
      case Op::signed_divide: return divide_signed(true, a, b);
      case Op::signed_remainder: return divide_signed(false, a, b);
      case Op::bit_and: return a & b;
      case Op::bit_or: return a | b;
      case Op::bit_xor: return a ^ b;
      case Op::shift_left: return z3::shl(a, count);
      case Op::shift_right: return z3::lshr(a, count);
      case Op::signed_shift_right: return z3::ashr(a, count);
      default: throw std::invalid_argument("not arithmetic");
    }
  }

  z3::context& context_;
  const ir::Function& function_;
  Division division_;
  std::map<uint32_t, z3::expr> values_;
};

}  // namespace

z3::expr meaning_of(z3::context& context, const ir::Function& function, Division division) {
  return Encoder(context, function, division).run();
}

}  // namespace osmia::proofs
