#pragma once

#include "ir/module.h"
#include "support/arena.h"
#include "support/diagnostics.h"
#include "support/name_table.h"
#include "syntax/ast/declaration.h"
#include "target/target.h"
#include "types/type_table.h"

namespace osmia::lower {

class FieldSites;

struct Options {
  // Without BTF (-g0) nothing is relocated: preserve_access_index has no effect, and the CO-RE
  // builtins are errors.
  bool has_btf = true;
  // Set for -fprofile-fields.
  FieldSites* field_sites = nullptr;
  bool zeroes_locals = false;      // -ftrivial-auto-var-init=zero
  std::string_view trap_function;  // -ftrap-function=
};

struct Environment {
  const target::Target& target;
  Arena& arena;
  NameTable& names;
  types::TypeTable& types;
  Diagnostics& diagnostics;
  Options options;
};

// Translates what the unit's visible and `used` definitions can reach. The unit must be free of
// errors, and the result means something only if no more are reported.
ir::Module lower(const syntax::TranslationUnit& unit, const Environment& environment);

}  // namespace osmia::lower
