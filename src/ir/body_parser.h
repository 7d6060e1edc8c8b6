#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string>

#include "ir/relocation_table.h"
#include "ir/text_reader.h"
#include "support/name_table.h"
#include "types/type_table.h"

namespace osmia::ir {

// What the parsers of a module and of its bodies share.
struct ParseContext {
  TextReader reader;
  Module& module;
  Arena& arena;
  NameTable& names;
  types::TypeTable& types;
  RelocationTable relocations{module, arena};
  boost::unordered_flat_map<std::string, SymbolId> symbols;
  boost::unordered_flat_map<std::string, const types::Type*> stand_ins;

  std::string_view text() { return arena.copy_text(reader.string()); }
  // After the `@`.
  SymbolId symbol();
  const types::Type* c_type();
  // An optional `+ N` or `- N`.
  int64_t displacement();
};

// Reads from after the opening brace to after the closing one.
void parse_body(ParseContext& context, Function& function);

}  // namespace osmia::ir
