#pragma once

#include <optional>

#include "facts/range.h"
#include "ir/function.h"

namespace osmia::opt {

// Works out the range that a value of a function would have in a copy, without making the copy.
// `given(value)` supplies the ranges at which the search stops.
template <class Given>
facts::Range forecast(const ir::Function& function, ir::Value value, const Given& given,
                      unsigned depth = 6) {
  const ir::Instruction& instruction = function[value];
  if (!is_floating(instruction.op)) {
    if (const std::optional<facts::Range> range = given(value)) return *range;
  }
  const auto operand = [&](ir::Value part) {
    const bool matters = part && depth > 0 && is_pure(instruction.op);
    return matters ? forecast(function, part, given, depth - 1) : facts::Range();
  };
  return facts::range_of(instruction, operand(instruction.a), operand(instruction.b));
}

// The same for the outcome of a branch.
template <class Given>
std::optional<bool> forecast_branch(const ir::Function& function, const ir::Instruction& branch,
                                    const Given& given) {
  const facts::Range a = forecast(function, branch.a, given);
  const facts::Range b = forecast(function, branch.b, given);
  if (branch.type == ir::Type::ptr && !(a.constant() && b.constant())) return std::nullopt;
  return facts::decide(branch.condition, branch.type, a, b);
}

}  // namespace osmia::opt
