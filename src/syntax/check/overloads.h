#pragma once

#include "syntax/check/context.h"

// Functions with the `overloadable` attribute. A name is bound to the latest of its functions,
// which leads to the others.
namespace osmia::syntax {

inline bool is_overload_set(const Function& latest) {
  return latest.is_overloadable || latest.rare->previous_overload;
}

// The function with these parameters, if there is one. `latest` may be null.
Function* find_overload(Function* latest, const Type* type);
void add_overload(Context& context, Function& function, Function* latest, bool is_marked);
// The best function for a call. Reports an error and gives null if there is none.
Function* resolve_overload(Context& context, Location at, Function& latest,
                           std::span<const Expr* const> arguments);

}  // namespace osmia::syntax
