#pragma once

// Only fmt's light interface is included here; format.cpp compiles its body once.
#include <fmt/core.h>

namespace osmia {
using fmt::format;
}  // namespace osmia
