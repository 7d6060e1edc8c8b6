#pragma once

#include "preprocess/preprocessor.h"
#include "syntax/ast/declaration.h"
#include "target/target.h"

namespace osmia::types {
class TypeTable;
}  // namespace osmia::types

namespace osmia::syntax {

// What the parser works with. The dialect is the preprocessor's.
struct Environment {
  const target::Target& target;
  Arena& arena;
  NameTable& names;
  types::TypeTable& types;
  Diagnostics& diagnostics;
  Visibility default_visibility = Visibility::default_;  // -fvisibility=
};

// Parses and checks all of the preprocessor's tokens. The result means something only if no error
// was reported. Throws Fatal when a limit is exhausted.
TranslationUnit parse(preprocess::Preprocessor& preprocessor, const Environment& environment);

// The answers to __has_builtin, __has_attribute and their kin.
preprocess::LanguageQueries language_queries();

}  // namespace osmia::syntax
