#pragma once

#include "opt/copy/source.h"

namespace osmia::opt {

// The bits of each value on which anything depends.
IdVector<ir::Value, uint64_t> find_demanded_bits(const Source& source);

// Whether the instruction leaves these bits of its first operand as they are.
bool passes_through(const ir::Function& function, const ir::Instruction& instruction,
                    uint64_t bits);

}  // namespace osmia::opt
