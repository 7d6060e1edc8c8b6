#pragma once

#include "assembler/streamer.h"
#include "codegen/data.h"
#include "codegen/machine.h"
#include "ir/module.h"

namespace osmia::codegen {

void emit_function(const MachineFunction& function, ir::SymbolId symbol, const ir::Module& module,
                   const ModuleSymbols& symbols, assembler::Streamer& streamer);

}  // namespace osmia::codegen
