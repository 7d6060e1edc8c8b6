#pragma once

#include <string>

#include "preprocess/preprocessor.h"

namespace osmia::preprocess {

// These read all of the preprocessor's tokens.

// The output of -E. The preprocessor's options must have `keeps_pragmas`.
std::string print_tokens(Preprocessor& preprocessor, bool has_line_markers);
// The same text, added to the sources so that each line's position is that of its origin.
struct LocatedText {
  std::string_view text;
  Location start;
};
LocatedText print_for_assembler(Preprocessor& preprocessor);

// The output of -dM: the macros that are defined at the end, by name.
std::string print_macros(Preprocessor& preprocessor);

}  // namespace osmia::preprocess
