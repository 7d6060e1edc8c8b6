#pragma once

#include "lower/lower.h"
#include "profile/profile.h"

namespace osmia::lower {

// Replaces the Op::count marks of an optimized module by increments, and adds the variables that
// hold the counters and `table`.
void add_field_counters(ir::Module& module, profile::Table table, bool is_always_atomic,
                        const Environment& environment);

}  // namespace osmia::lower
