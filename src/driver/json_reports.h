#pragma once

#include <span>
#include <string>
#include <string_view>

#include "driver/invocation.h"
#include "driver/outcome.h"

namespace osmia::driver {

// A SARIF 2.1.0 log.
std::string sarif_log(std::span<const PlacedDiagnostic> diagnostics);

// For -MJ: an entry of compile_commands.json, and the comma after it.
std::string compile_command(const Invocation& invocation, const Input& input,
                            std::string_view output);

}  // namespace osmia::driver
