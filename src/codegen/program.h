#pragma once

#include <cstdint>

#include "ir/module.h"
#include "support/id.h"
#include "target/target.h"

namespace osmia::assembler {
class Streamer;
}

namespace osmia::codegen {

class ModuleSymbols;

// What the code that refers to a symbol may assume about it.
struct SymbolUse {
  // An ld_imm64 may add an offset that lies inside it.
  bool takes_offset = false;
  // It is in a data section, so loading its address cannot fail.
  bool is_data = false;
  // Variables with the same base keep their distances when they are linked and loaded.
  ir::SymbolId base;
  int32_t distance_from_base = 0;
  // The kernel reads r0 when this function exits, even if it returns nothing.
  bool needs_result = false;
};

// All that the translation of one function reads. Nothing changes it meanwhile.
struct Program {
  const ir::Module& module;
  const target::Target& target;
  IdVector<ir::SymbolId, SymbolUse> symbols;
};

// The variables must have been emitted.
Program describe_program(const ir::Module& module, const target::Target& target,
                         const ModuleSymbols& symbols, const assembler::Streamer& streamer);

}  // namespace osmia::codegen
