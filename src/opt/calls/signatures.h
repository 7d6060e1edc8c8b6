#pragma once

#include <span>

#include "opt/context.h"

namespace osmia::opt {

// Gives the static functions among these the parameters that suit them, and changes their calls to
// match: dead ones go, pointers that are only read through become the values read, and what is
// beyond the registers goes through the caller's stack. Returns the functions that changed.
std::vector<ir::SymbolId> change_signatures(Context& context,
                                            std::span<const ir::SymbolId> functions);

}  // namespace osmia::opt
