#pragma once

#include <string>

#include "preprocess/preprocessor.h"

namespace osmia::preprocess {

// These read all of the preprocessor's tokens.

// The output of -E. The preprocessor's options must have `keeps_pragmas`.
std::string print_tokens(Preprocessor& preprocessor, bool has_line_markers);
// The output of -dM: the macros that are defined at the end, by name.
std::string print_macros(Preprocessor& preprocessor);

}  // namespace osmia::preprocess
