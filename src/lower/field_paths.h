#pragma once

#include <cstdint>
#include <optional>

#include "ir/control_flow.h"
#include "profile/profile.h"

namespace osmia::lower {

// Replaces the marks of sites by as few as will do, each of which names a counter. Adds their paths
// and counters to `table`, and returns whether there are any.
bool place_counters(ir::Function& function, profile::Table& table);

// Runs these instructions, which are in no block yet, whenever an edge is taken.
void prepend_to_edge(ir::Function& function, ir::EdgeId id, std::vector<ir::Value> instructions);

// Whether the instructions after this one might never run.
bool may_leave(const ir::Function& function, const ir::Instruction& instruction);

// The number of the helper that an instruction calls.
std::optional<uint64_t> called_helper(const ir::Function& function,
                                      const ir::Instruction& instruction);

}  // namespace osmia::lower
