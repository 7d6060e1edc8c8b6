#pragma once

#include <optional>
#include <string>

#include "ir/module.h"

namespace osmia::ir {

// Says which rule of the IR a body breaks first: structure, operands, edge arguments or dominance.
// Unreachable blocks are ignored.
std::optional<std::string> find_fault(const Module& module, const Function& function);

// Makes an internal error of any fault.
void check(const Module& module, const Function& function);
void check(const Module& module);

}  // namespace osmia::ir
