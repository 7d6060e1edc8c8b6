#pragma once

#include "syntax/check/context.h"

namespace osmia::syntax {

// Declares the types that the compiler itself provides.
void declare_builtin_types(Context& context);

// Settles what waits for the end of the file: tentative definitions, aliases and unused names.
TranslationUnit finish_unit(Context& context);

}  // namespace osmia::syntax
