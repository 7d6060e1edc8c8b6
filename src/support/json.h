#pragma once

#include <string>
#include <string_view>

namespace osmia {

// A JSON string, with its quotes. Malformed UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);

}  // namespace osmia
