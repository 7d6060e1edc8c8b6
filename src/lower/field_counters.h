#pragma once

#include "lower/lower.h"
#include "profile/profile.h"

namespace osmia::lower {

// Replaces the Op::count marks of an optimized module by as few increments as will do, and adds
// the variable that holds the counters and `table`.
void add_field_counters(ir::Module& module, profile::Table table, const Environment& environment);

}  // namespace osmia::lower
