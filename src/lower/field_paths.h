#pragma once

#include <cstdint>
#include <optional>

#include "ir/function.h"
#include "profile/profile.h"

namespace osmia::lower {

// Replaces the marks of sites by as few as will do, each of which names a counter. Adds their paths
// and counters to `table`, and returns whether there are any.
bool place_counters(ir::Function& function, profile::Table& table);

// The number of the helper that an instruction calls.
std::optional<uint64_t> called_helper(const ir::Function& function,
                                      const ir::Instruction& instruction);

}  // namespace osmia::lower
