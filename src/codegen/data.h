#pragma once

#include "assembler/streamer.h"
#include "ir/module.h"
#include "object/object.h"
#include "support/diagnostics.h"

namespace osmia::codegen {

// The object's symbols for those of a module, and everything about them but their code.
class ModuleSymbols {
 public:
  // Declares the live symbols, and emits the file-scope assembly and the variables.
  ModuleSymbols(const ir::Module& module, assembler::Streamer& streamer, Diagnostics& diagnostics);

  object::SymbolId operator[](ir::SymbolId symbol) const { return symbols_[symbol]; }
  // Where a function's code goes. The section is made when it is first asked for.
  object::SectionId section_of(ir::SymbolId function) const;
  // Call it after the last function: an alias needs its target's place.
  void define_aliases() const;

 private:
  void declare(ir::SymbolId id);
  void emit_variable(ir::SymbolId id) const;
  object::SectionId find_section(const ir::Symbol& symbol, std::string_view name,
                                 object::SectionAttributes attributes) const;

  const ir::Module& module_;
  assembler::Streamer& streamer_;
  Diagnostics& diagnostics_;
  IdVector<ir::SymbolId, object::SymbolId> symbols_;
};

}  // namespace osmia::codegen
