#pragma once

#include "ir/function.h"

namespace osmia::lower {

// Has short loops count their rounds in a register, and add them to the counter once, as they end.
// Such a mark has the amount as its operand.
void count_rounds_in_registers(ir::Function& function);

}  // namespace osmia::lower
