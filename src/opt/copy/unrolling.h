#pragma once

#include <span>

#include "opt/copy/copier.h"

namespace osmia::opt {

// How many times the header of a loop is to be copied so that no loop is left, given the values
// that it starts with. Zero keeps the loop.
uint32_t copies_to_unroll(Copier& copier, ir::LoopId loop, std::span<const ir::Value> initial);

}  // namespace osmia::opt
