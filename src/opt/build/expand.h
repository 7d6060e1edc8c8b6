#pragma once

#include <span>

#include "opt/build/builder.h"

namespace osmia::opt {

// Each builds, from what the machine has, something that it lacks. Operands are the builder's.

// Accesses that are no wider than their alignment.
ir::Value expand_load(Builder& builder, ir::Instruction load);
void expand_store(Builder& builder, ir::Instruction store);
// A copy or a fill.
void expand_transfer(Builder& builder, const ir::Instruction& transfer);
// Arithmetic in the form that leaves the verifier the least to do, or none if it is that already.
ir::Value expand_for_verifier(Builder& builder, const ir::Instruction& instruction,
                              bool is_observed);

// A comparison as 0 or 1. The verifier walks both ways of a branch, so a mere number gets none.
ir::Value expand_truth_value(Builder& builder, const ir::Instruction& compare, bool is_number);
// None if the call has to stay.
ir::Value expand_library_call(Builder& builder, const ir::FunctionInfo& callee,
                              std::span<const ir::Argument> arguments);

}  // namespace osmia::opt
