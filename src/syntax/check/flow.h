#pragma once

#include "syntax/check/context.h"

namespace osmia::syntax {

// Warns about variables that are read before they are set, and about a missing `return`.
void warn_about_flow(Context& context, const Function& function);
// Whether its form shows that what follows the statement is reached only through a label.
bool never_completes(const Stmt& statement);

}  // namespace osmia::syntax
