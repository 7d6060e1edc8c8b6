#pragma once

#include <z3++.h>

#include "ir/function.h"

namespace osmia::proofs {

// Dividers are too large for the solver to see through. Two divisions whose operands it can prove
// equal have equal results all the same, which is all that most rewrites need.
enum class Division : uint8_t { opaque, exact };

// What a function without loops, calls or memory returns, as a formula of its parameters.
z3::expr meaning_of(z3::context& context, const ir::Function& function, Division division);

}  // namespace osmia::proofs
