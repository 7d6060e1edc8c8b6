#pragma once

#include <cstdint>
#include <span>

#include "preprocess/expander.h"

namespace osmia::preprocess {

// The value of the expression of an #if (C11 6.10.1), or zero once an error is reported.
int64_t evaluate_condition(std::span<const Token> line, Location directive, Expander& expander,
                           MacroTable& macros, const Context& context);

}  // namespace osmia::preprocess
