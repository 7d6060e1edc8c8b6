#pragma once

#include "syntax/check/calls.h"

namespace osmia::syntax {

// Compares the arguments of a function that has `format(printf, ...)` with its literal format.
void check_format_string(Context& context, const Function& function, Arguments arguments);

}  // namespace osmia::syntax
