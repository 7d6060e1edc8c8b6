#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "support/id.h"
#include "support/location.h"

// An object file before it is written: what the streamer builds, and the writers read.
namespace osmia::object {

using SectionId = Id<struct Section>;
using SymbolId = Id<struct Symbol>;

enum class Binding : uint8_t { local, global, weak };
enum class SymbolKind : uint8_t { none, variable, function };
enum class Visibility : uint8_t { normal, internal, hidden, protect };

struct Symbol {
  std::string name;   // one that starts with ".L" stays out of the symbol table
  SectionId section;  // none while it is undefined
  uint64_t value = 0;
  uint64_t size = 0;
  Binding binding = Binding::local;
  SymbolKind kind = SymbolKind::none;
  Visibility visibility = Visibility::normal;
};

}  // namespace osmia::object
