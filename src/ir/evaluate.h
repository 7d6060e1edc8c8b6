#pragma once

#include <cstdint>
#include <optional>

#include "ir/instruction.h"

namespace osmia::ir {

// The value of an instruction whose operands have these bits, if they alone decide it.
std::optional<uint64_t> evaluate(const Instruction& instruction, uint64_t a, uint64_t b);

bool holds(Condition condition, Type type, uint64_t a, uint64_t b);

}  // namespace osmia::ir
