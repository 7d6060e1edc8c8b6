#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace osmia {

// Removes `prefix` from `text`, if it is there.
constexpr bool consume_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes and returns what precedes the first `separator` (or everything), and drops the separator.
constexpr std::string_view consume_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(head.size() + (head.size() < text.size() ? 1 : 0));
  return head;
}

// The value of a text that holds only decimal digits.
std::optional<uint64_t> parse_decimal(std::string_view text);

// Removes the first character. Malformed UTF-8 gives nothing, and loses one byte.
std::optional<char32_t> consume_utf8(std::string_view& text);
void append_utf8(std::string& text, char32_t character);

}  // namespace osmia
