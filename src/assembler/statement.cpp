#include "assembler/statement.h"

#include <algorithm>
#include <charconv>

#include "isa/forms.h"

namespace osmia::assembler {
namespace {

constexpr Error<char> expected_punctuation{"expected '{}'"};
constexpr Error<std::string_view> unexpected_token{"unexpected '{}'"};
constexpr Error<> expected_name{"expected a name"};
constexpr Error<> expected_string{"expected a string"};
constexpr Error<> unterminated_string{"missing closing quote"};
constexpr Error<> unterminated_comment{"unterminated /* comment"};
constexpr Error<char> unknown_escape{"unknown escape sequence '\\{}'"};

constexpr std::string_view escape_letters = "bfnrt\"'\\";
constexpr std::string_view escape_values = "\b\f\n\r\t\"'\\";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
char lowercase(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c; }

// The length of the quoted text at the front; zero if the line ends first.
std::size_t quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text[0]) return at + 1;
    at += text[at] == '\\';
  }
  return 0;
}

void skip_blanks_and_comments(std::string_view& text) {
  for (;;) {
    std::size_t length = 0;
    if (!text.empty() && is_blank(text[0])) {
      length = 1;
    } else if (text.starts_with('#') || text.starts_with("//")) {
      length = std::min(text.find_first_of("\r\n"), text.size());
    } else if (text.starts_with("/*")) {
      length = text.find("*/", 2);
      if (length == std::string_view::npos) {
        const Token opening{.text = text};
        text.remove_prefix(text.size());
        fail(opening, unterminated_comment);
      }
      length += 2;
    } else {
      return;
    }
    text.remove_prefix(length);
  }
}

Token first_token(std::string_view text) {
  const char c = text[0];
  if (is_word_character(c)) {
    const auto length =
        std::find_if_not(text.begin(), text.end(), is_word_character) - text.begin();
    return {is_digit(c) ? Token::Kind::number : Token::Kind::word, text.substr(0, length)};
  }
  const std::size_t length = c == '"' || c == '\'' ? quoted_length(text) : 0;
  if (length == 0) return {Token::Kind::punctuation, text.substr(0, 1)};
  return {c == '"' ? Token::Kind::string : Token::Kind::character, text.substr(0, length)};
}

// `rest` follows a backslash.
char take_escape(const Token& token, std::string_view& rest) {
  const char letter = rest[0];
  if (const std::size_t index = escape_letters.find(letter); index != std::string_view::npos) {
    rest.remove_prefix(1);
    return escape_values[index];
  }
  const bool is_hex = lowercase(letter) == 'x';
  const std::string_view digits = is_hex ? rest.substr(1) : rest.substr(0, 3);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, is_hex ? 16 : 8);
  if (error != std::errc()) fail(token, unknown_escape, letter);
  rest.remove_prefix(end - rest.data());
  return static_cast<char>(value);
}

}  // namespace

bool is_word_character(char c) {
  const char lower = lowercase(c);
  return (lower >= 'a' && lower <= 'z') || is_digit(c) || c == '_' || c == '.' || c == '$' ||
         static_cast<uint8_t>(c) >= 0x80;
}

std::string to_lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lowercase(c);
  return result;
}

bool Token::is_word(std::string_view lower) const {
  return is_word() && std::equal(text.begin(), text.end(), lower.begin(), lower.end(),
                                 [](char a, char b) { return lowercase(a) == b; });
}

void Statement::read(std::string_view& text) {
  tokens_.assign(1, {Token::Kind::end, text.substr(0, 0)});
  next_ = 0;
  for (;;) {
    skip_blanks_and_comments(text);
    if (text.empty()) return;
    if (text[0] == ';' || text[0] == '\n' || text[0] == '\r') {
      text.remove_prefix(1);
      return;
    }
    tokens_.back() = first_token(text);
    text.remove_prefix(tokens_.back().text.size());
    tokens_.push_back({Token::Kind::end, text.substr(0, 0)});
  }
}

bool Statement::accept(char punctuation) {
  if (!peek().is(punctuation)) return false;
  take();
  return true;
}

void Statement::expect(char punctuation) {
  if (!accept(punctuation)) fail(peek(), expected_punctuation, punctuation);
}

void Statement::expect_end() const {
  if (!at_end()) fail(peek(), unexpected_token, peek().text);
}

std::string Statement::take_name() {
  const Token& token = peek();
  if (token.is_word()) return std::string(take().text);
  if (token.kind != Token::Kind::string) fail(token, expected_name);
  std::string name = take_string();
  if (name.empty() || name.find('\0') != std::string::npos) fail(token, expected_name);
  return name;
}

std::string Statement::take_string() {
  const Token& token = take();
  if (token.kind != Token::Kind::string && token.kind != Token::Kind::character) {
    fail(token, token.is('"') ? unterminated_string : expected_string);
  }
  std::string bytes;
  for (std::string_view rest = token.text.substr(1, token.text.size() - 2); !rest.empty();) {
    const char c = rest[0];
    rest.remove_prefix(1);
    bytes += c == '\\' ? take_escape(token, rest) : c;
  }
  return bytes;
}

std::string_view Statement::take_text(char stop) {
  const char* start = peek().text.data();
  const char* end = start;
  while (!at_end() && !(stop && peek().is(stop))) end = take().end();
  return {start, end};
}

std::string_view Statement::whole_text() const {
  return {tokens_.front().text.data(), tokens_.back().end()};
}

std::string quote(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const std::size_t index = c == '\'' ? std::string_view::npos : escape_values.find(c);
    if (index != std::string_view::npos) {
      text += {'\\', escape_letters[index]};
    } else if (c >= ' ' && c <= '~') {
      text += c;
    } else {
      text += format("\\{:03o}", static_cast<uint8_t>(c));
    }
  }
  return text + '"';
}

std::string spell_symbol(std::string_view name) {
  const bool is_plain = !name.empty() && name != "." && !is_digit(name[0]) &&
                        std::all_of(name.begin(), name.end(), is_word_character) &&
                        !isa::parse_register(name) && !isa::is_keyword(to_lowercase(name));
  return is_plain ? std::string(name) : quote(name);
}

}  // namespace osmia::assembler
