#pragma once

#include "opt/context.h"

namespace osmia::opt {

// Roughly how many machine instructions an instruction becomes.
uint32_t cost_of(const Context& context, const ir::Function& function,
                 const ir::Instruction& instruction);

// How large a loop of this size may get by being unrolled unasked.
uint64_t unrolling_allowance(const Context& context, uint64_t rolled_size);

}  // namespace osmia::opt
