#pragma once

#include "codegen/analyzed.h"
#include "codegen/frame/frame.h"
#include "codegen/program.h"
#include "codegen/virtual_code.h"

namespace osmia::codegen {

// Makes the blocks of the virtual code, still without operations.
VirtualCode outline_blocks(const Analyzed& function);

void select_instructions(const Program& program, const Analyzed& function, const FrameLayout& frame,
                         VirtualCode& code);

}  // namespace osmia::codegen
