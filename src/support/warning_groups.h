#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "support/diagnostics.h"

// The names that follow -W, nested and defaulted as in clang. A group is named by its index.
namespace osmia::warning_groups {

// For the warnings that no option names.
constexpr std::size_t no_group = 0;

std::size_t count();
std::optional<std::size_t> find(std::string_view name);
// Severity::ignored, warning or error.
Severity default_severity(std::size_t group);
// Clang lacks it, so a plain -Werror must not let it break a build.
bool resists_werror(std::size_t group);
// Whether an option that names `outer` reaches `group`.
bool is_within(std::size_t group, std::size_t outer);

}  // namespace osmia::warning_groups
