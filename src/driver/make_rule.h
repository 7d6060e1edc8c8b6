#pragma once

#include <span>
#include <string>
#include <string_view>

#include "driver/invocation.h"

namespace osmia::driver {

// A path as make and ninja read it. One that they cannot read throws Fatal.
std::string quote_for_make(std::string_view path);

// The text of a depfile. `source` is the file that was compiled.
std::string make_rule(const DependencyOptions& options, std::string_view default_target,
                      std::string_view source,
                      std::span<const preprocess::Dependency> dependencies);

}  // namespace osmia::driver
