#pragma once

#include "codegen/program.h"
#include "codegen/virtual_code.h"
#include "facts/slot_pointers.h"
#include "ir/control_flow.h"

namespace osmia::codegen {

// Chooses the instructions of a function, and splits its critical edges.
VirtualCode select_instructions(const Program& program, const ir::FunctionInfo& function,
                                const ir::ControlFlow& flow, const facts::SlotPointers& pointers);

}  // namespace osmia::codegen
