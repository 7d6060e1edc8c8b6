#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "ir/module.h"
#include "support/arena.h"

namespace osmia::ir {

// Adds relocations to a module, each once.
class RelocationTable {
 public:
  RelocationTable(Module& module, Arena& arena);

  // The access path is copied.
  RelocationId intern(types::CoreRelocation relocation);

 private:
  struct Hash {
    std::size_t operator()(const types::CoreRelocation& relocation) const;
  };

  Module& module_;
  Arena& arena_;
  boost::unordered_flat_map<types::CoreRelocation, RelocationId, Hash> ids_;
};

}  // namespace osmia::ir
