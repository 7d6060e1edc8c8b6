#pragma once

#include <string>
#include <string_view>

#include "preprocess/options.h"

namespace osmia::preprocess {

// The release of clang whose language osmia takes. Headers and build scripts test for it.
constexpr std::string_view clang_version = "22.1.0";

// One #define a line.
std::string predefined_macros(const Options& options);

}  // namespace osmia::preprocess
