#pragma once

#include <algorithm>
#include <optional>

#include "ir/loops.h"

// Recognizes the parts of `for (i = 0; i < 8; i++) use(i * 4)`.
namespace osmia::opt {

// The product of two of these fits in 31 bits, where every width and signedness agree.
inline std::optional<uint64_t> small_constant(const ir::Function& function, ir::Value value) {
  const ir::Instruction& constant = function[value];
  return constant.op == ir::Op::constant && constant.bits() <= 1 << 14
             ? std::optional(constant.bits())
             : std::nullopt;
}

// Zero unless the value is the counter times a small constant.
inline uint64_t factor_of(const ir::Function& function, ir::Value value, ir::Value counter) {
  if (!value || function[value].a != counter) return 0;
  const ir::Instruction& product = function[value];
  if (product.op == ir::Op::mul) return small_constant(function, product.b).value_or(0);
  const uint64_t count =
      product.op == ir::Op::shift_left ? small_constant(function, product.b).value_or(64) : 64;
  return count < 14 ? uint64_t{1} << count : 0;
}

// The parameter that must be below a small constant for the loop to go past its header; or none.
inline ir::Value limited_counter(const ir::Function& function, const ir::Loops& loops,
                                 ir::LoopId loop) {
  using enum ir::Condition;
  const ir::Block& header = function[loops[loop].header];
  const ir::Instruction& test = function[header.terminator()];
  if (test.op != ir::Op::branch || !small_constant(function, test.b)) return {};
  const bool stays = loops.contains(loop, header.successors[0].target);
  const ir::Condition condition = stays ? test.condition : inverse(test.condition);
  const bool is_upper_limit = condition == less || condition == signed_less ||
                              condition == less_equal || condition == signed_less_equal;
  return is_upper_limit && stays != loops.contains(loop, header.successors[1].target) &&
                 function[test.a].type == ir::Type::i64 &&
                 std::ranges::count(header.parameters, test.a) != 0
             ? test.a
             : ir::Value();
}

}  // namespace osmia::opt
