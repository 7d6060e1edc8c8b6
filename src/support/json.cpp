#include "support/json.h"

#include "support/format.h"
#include "support/text.h"

namespace osmia {

constexpr char32_t replacement_character = 0xfffd;

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const char32_t c = consume_utf8(text).value_or(replacement_character);
    if (c == '"' || c == '\\') quoted += '\\';
    if (c < ' ') {
      quoted += format("\\u{:04x}", uint32_t{c});
    } else {
      append_utf8(quoted, c);
    }
  }
  return quoted + '"';
}

}  // namespace osmia
