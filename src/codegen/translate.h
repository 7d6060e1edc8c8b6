#pragma once

#include "codegen/machine.h"
#include "codegen/program.h"

namespace osmia::codegen {

// Compiles one function. It writes to nothing but its result, so any thread may run it.
MachineFunction translate(const Program& program, ir::SymbolId symbol);

}  // namespace osmia::codegen
