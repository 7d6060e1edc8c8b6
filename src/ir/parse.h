#pragma once

#include <string_view>

#include "ir/module.h"
#include "support/arena.h"
#include "support/name_table.h"
#include "types/type_table.h"

namespace osmia::ir {

// Reads what print() writes; the first byte of `text` is at `start`. Records and other C types
// that the text only names become incomplete stand-ins. The result is well formed: anything else
// throws Fatal, with a location.
Module parse(std::string_view text, Location start, Arena& arena, NameTable& names,
             types::TypeTable& types);

}  // namespace osmia::ir
