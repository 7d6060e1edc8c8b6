#pragma once

#include <optional>

#include "opt/build/builder.h"

namespace osmia::opt {

// The variable that a pointer is the address of, if its contents never change.
const ir::VariableInfo* constant_variable(const Builder& builder, ir::Value address);

// The value of a load from data that never changes, or none.
ir::Value read_constant(Builder& builder, const ir::Instruction& load);

// Loaders do not relocate addresses in data, and the verifier forgets those that it reads from the
// stack at a variable place. So such a load from a table whose entries are known becomes a choice
// among them; or none, if it reads only numbers.

bool reads_address_table(const Builder& builder, const ir::Instruction& load);
ir::Value choose_from_table(Builder& builder, const ir::Instruction& load);

// The value of a call to a string function on such data, or none.
ir::Value fold_library_call(Builder& builder, ir::LibraryFunction callee,
                            std::span<const ir::Argument> arguments);

}  // namespace osmia::opt
