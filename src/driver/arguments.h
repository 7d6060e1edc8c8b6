#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/invocation.h"

namespace osmia::driver {

// What the arguments may reach beyond themselves.
struct Access {
  bool file_system = true;
  bool environment = false;
};

// Reads clang's options into `invocation`. A wrong one throws Fatal.
void parse_arguments(std::span<const char* const> arguments, Access access, Invocation& invocation);

// Splits as a shell would, with quotes and backslashes but no expansion.
std::vector<std::string> split_response_file(std::string_view text);

}  // namespace osmia::driver
