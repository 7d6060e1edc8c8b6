#pragma once

#include "assembler/operands.h"

namespace osmia::assembler {

// Emits the instruction that the rest of `statement` spells.
void assemble_instruction(Statement& statement, Operands& operands, Streamer& streamer,
                          Diagnostics& diagnostics);

}  // namespace osmia::assembler
