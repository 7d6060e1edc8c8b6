#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/instruction.h"

// Arithmetic and comparisons as RFC 9669 defines them, on uint32_t or uint64_t.
namespace osmia::harness {

template <class Unsigned>
Unsigned compute(isa::AluOp operation, Unsigned a, Unsigned b) {
  using Signed = std::make_signed_t<Unsigned>;
  const auto signed_a = static_cast<Signed>(a);
  const auto signed_b = static_cast<Signed>(b);
  const unsigned count = b % (8 * sizeof a);
  switch (operation) {
    case isa::AluOp::add: return a + b;
    case isa::AluOp::sub: return a - b;
    case isa::AluOp::mul: return a * b;
    case isa::AluOp::div: return b ? a / b : 0;
    case isa::AluOp::mod: return b ? a % b : a;
    case isa::AluOp::sdiv: return b == 0 ? 0 : signed_b == -1 ? -a : signed_a / signed_b;
    case isa::AluOp::smod: return b == 0 ? a : signed_b == -1 ? 0 : signed_a % signed_b;
    case isa::AluOp::bit_or: return a | b;
    case isa::AluOp::bit_and: return a & b;
    case isa::AluOp::bit_xor: return a ^ b;
    case isa::AluOp::lsh: return a << count;
    case isa::AluOp::rsh: return a >> count;
    case isa::AluOp::arsh: return signed_a >> count;
    case isa::AluOp::mov: break;
  }
  return b;
}

template <class Unsigned>
bool holds(isa::Condition condition, Unsigned a, Unsigned b) {
  const auto signed_a = static_cast<std::make_signed_t<Unsigned>>(a);
  const auto signed_b = static_cast<std::make_signed_t<Unsigned>>(b);
  switch (condition) {
    case isa::Condition::eq: return a == b;
    case isa::Condition::ne: return a != b;
    case isa::Condition::gt: return a > b;
    case isa::Condition::ge: return a >= b;
    case isa::Condition::lt: return a < b;
    case isa::Condition::le: return a <= b;
    case isa::Condition::sgt: return signed_a > signed_b;
    case isa::Condition::sge: return signed_a >= signed_b;
    case isa::Condition::slt: return signed_a < signed_b;
    case isa::Condition::sle: return signed_a <= signed_b;
    case isa::Condition::set: break;
  }
  return (a & b) != 0;
}

}  // namespace osmia::harness
