#pragma once

#include "codegen/analyzed.h"
#include "codegen/select/range_uses.h"

namespace osmia::codegen {

// The verifier walks the way that falls through first, and drops a later path where it joins one
// that knew no more than it does. So the way that brings the vaguest values should come first.
// For each branch that has such a way, this gives the index of its successor, and otherwise -1.
IdVector<ir::BlockId, int8_t> find_vaguer_ways(const Analyzed& function, const RangeUses& uses);

}  // namespace osmia::codegen
