#include "support/text.h"

#include <boost/nowide/utf/utf.hpp>
#include <charconv>
#include <iterator>

namespace osmia {

using Utf8 = boost::nowide::utf::utf_traits<char>;

std::optional<uint64_t> parse_decimal(std::string_view text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<char32_t> consume_utf8(std::string_view& text) {
  const char* next = text.begin();
  const char32_t character = Utf8::decode(next, text.end());
  const bool is_valid = boost::nowide::utf::is_valid_codepoint(character);
  text.remove_prefix(is_valid ? next - text.begin() : 1);
  return is_valid ? std::optional(character) : std::nullopt;
}

void append_utf8(std::string& text, char32_t character) {
  Utf8::encode(character, std::back_inserter(text));
}

}  // namespace osmia
