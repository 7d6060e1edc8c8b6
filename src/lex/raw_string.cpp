#include "lex/raw_string.h"

#include "lex/scan.h"

namespace osmia::lex {
namespace {

constexpr std::size_t longest_delimiter = 16;

bool is_encoding(std::string_view word, const Language& language) {
  return word.empty() || word == "L" ||
         (language.standard >= Standard::c11 && (word == "u" || word == "U" || word == "u8"));
}

}  // namespace

std::string RawString::ordinary_spelling() const {
  std::string text(encoding);
  text += '"';
  for (const char byte : body) {
    if (byte == '"' || byte == '\\' || byte == '\n') text += '\\';
    text += byte == '\n' ? 'n' : byte;
  }
  return text + '"';
}

std::optional<RawString> find_raw_string(std::string_view text, const char* quote,
                                         const Language& language) {
  if (quote == text.data() || quote[-1] != 'R') return {};
  const char* start = quote - 1;
  while (start != text.data() &&
         (is_name_byte(start[-1]) || start[-1] == '$' || !is_ascii(start[-1])))
    --start;
  const std::string_view encoding(start, quote - 1);
  if (!language.gnu || language.standard < Standard::c99 || language.assembly ||
      !is_encoding(encoding, language))
    return {};

  text.remove_prefix(quote + 1 - text.data());
  const std::size_t open = text.substr(0, longest_delimiter + 1).find_first_of("() \\\t\v\f\n");
  if (open == std::string_view::npos || text[open] != '(') return {};
  const std::string closing = std::string(")").append(text.substr(0, open)).append("\"");
  text.remove_prefix(open + 1);
  const std::size_t length = text.find(closing);
  if (length == std::string_view::npos) return {};
  return RawString{encoding, text.substr(0, length), text.data() + length + closing.size()};
}

}  // namespace osmia::lex
