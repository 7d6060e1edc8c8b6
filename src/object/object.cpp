#include "object/object.h"

#include <algorithm>
#include <tuple>

namespace osmia::object {

std::vector<SymbolId> listed_symbols(const Object& object) {
  IdVector<SymbolId, uint8_t> is_referenced(object.symbols.size());
  for (const Section& section : object.sections) {
    for (const Relocation& relocation : section.relocations) is_referenced[relocation.symbol] = 1;
  }
  std::vector<SymbolId> listed;
  for (const SymbolId id : object.symbols.ids()) {
    const Symbol& symbol = object.symbols[id];
    const bool is_needed = symbol.is_defined() || symbol.is_listed || is_referenced[id];
    if (is_needed && !symbol.is_temporary()) listed.push_back(id);
  }
  const auto key = [&](SymbolId id) {
    const Symbol& symbol = object.symbols[id];
    return std::tuple(!is_private(symbol), symbol.section.index(), symbol.value,
                      std::string_view(symbol.name));
  };
  std::sort(listed.begin(), listed.end(), [&](SymbolId a, SymbolId b) { return key(a) < key(b); });
  return listed;
}

}  // namespace osmia::object
