#pragma once

#include "opt/copy/copier.h"

namespace osmia::opt {

// The range of a parameter of a loop's header on every trip, given that on the first. For an i32
// parameter, a clear upper half is a promise that the back edges must be made to keep.
Range range_in_loop(Copier& copier, ir::LoopId loop, std::size_t parameter, Range initial);

}  // namespace osmia::opt
