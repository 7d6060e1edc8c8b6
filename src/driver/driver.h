#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "driver/outcome.h"
#include "support/budget.h"

namespace osmia::driver {

struct Request {
  std::span<const char* const> arguments;
  // An input besides those that the arguments name; `provide_file` has its text.
  std::string_view extra_input;
  std::function<std::optional<std::string_view>(const std::string& path)> provide_file;
  bool reads_file_system = true;
  // Whether to write files and read the environment.
  bool is_command = false;
  bool colour = false;
  Limits limits;
};

// Does what the arguments ask. Throws only std::bad_alloc.
Outcome run(const Request& request);

}  // namespace osmia::driver
