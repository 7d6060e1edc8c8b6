#pragma once

#include "syntax/check/context.h"

namespace osmia::syntax {

// Warns about variables that are read before they are set, and about a missing `return`.
void warn_about_flow(Context& context, const Function& function);

}  // namespace osmia::syntax
