#pragma once

#include <vector>

#include "opt/context.h"

// What the whole module says about its symbols.
namespace osmia::opt {

// Finds the variables that keep their initial value, and makes calls through them direct.
void find_constants(Context& context);

// Marks what nothing reaches as dead, and counts the uses of the rest. Returns the live functions
// that have bodies, each after those that it refers to, as far as recursion allows.
std::vector<ir::SymbolId> find_live_functions(Context& context);

// Reports what has survived, and cannot be compiled or would not work.
void report_leftovers(Context& context);

}  // namespace osmia::opt
