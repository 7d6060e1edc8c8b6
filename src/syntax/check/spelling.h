#pragma once

#include <span>
#include <string>

#include "support/name.h"

namespace osmia::syntax {

// "; did you mean 'x'?" for the candidate that is spelled most like `name`, if one is close.
std::string suggest(Name name, std::span<const Name> candidates);

}  // namespace osmia::syntax
