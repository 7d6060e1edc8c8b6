#pragma once

#include <vector>

#include "facts/provenance.h"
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

// The value that a pointer was made from by adding offsets and by casts between address spaces.
ir::Value arena_root(const ir::Function& function, const facts::Provenance& provenance,
                     ir::Value pointer);

// Clears Summary::is_address_taken of the statics that are only accessed by name, until
// the next find_live_functions(). The verifier knows nothing of an arena's contents, so a loop
// there may end only if a store is forwarded past stores through other pointers.
void find_private_variables(Context& context, std::span<const ir::SymbolId> functions);

}  // namespace osmia::opt
