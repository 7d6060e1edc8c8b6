#include "ir/text_reader.h"

#include <algorithm>
#include <charconv>

#include "support/fatal.h"
#include "support/format.h"
#include "support/text.h"

namespace osmia::ir {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::optional<uint64_t> parse_digits(std::string_view digits, int base) {
  uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace

TextReader::TextReader(std::string_view text, Location start) : text_(text), start_(start) {
  advance(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

void TextReader::fail(const std::string& message) const { throw Fatal(location(), message); }

void TextReader::advance(std::size_t count) {
  position_ = std::min(text_.find_first_not_of(" \t\r", position_ + count), text_.size());
  const std::string_view rest = text_.substr(position_);
  if (rest.starts_with(';') || rest.starts_with("//")) {
    position_ += std::min(rest.find('\n'), rest.size());
  }
}

std::string_view TextReader::run_of(bool allows_dots) const {
  const std::string_view rest = text_.substr(position_);
  return {rest.begin(), std::find_if(rest.begin(), rest.end(), [&](char c) {
            return !is_word_character(c) && !(allows_dots && c == '.');
          })};
}

std::string_view TextReader::peek_word() const { return run_of(false); }

bool TextReader::is_at_number() const {
  const std::string_view rest = text_.substr(position_);
  return is_digit(peek()) || (rest.size() > 1 && rest[0] == '-' && is_digit(rest[1]));
}

bool TextReader::find_line() {
  while (position_ < text_.size() && peek() == '\n') advance(1);
  return position_ < text_.size();
}

void TextReader::skip_line() { position_ = std::min(text_.find('\n', position_), text_.size()); }

void TextReader::end_line() {
  if (peek() != '\n') fail("expected the end of the line");
}

bool TextReader::accept(std::string_view token) {
  const bool is_next = is_word_character(token[0]) ? peek_word() == token
                                                   : text_.substr(position_).starts_with(token);
  if (is_next) advance(token.size());
  return is_next;
}

void TextReader::expect(std::string_view token) {
  if (!accept(token)) fail(format("expected '{}'", token));
}

std::string_view TextReader::word() {
  const std::string_view result = peek_word();
  if (result.empty()) fail("expected a name");
  advance(result.size());
  return result;
}

std::string TextReader::name() {
  if (peek() == '"') return string();
  const std::string_view result = run_of(true);
  if (result.empty()) fail("expected a name");
  advance(result.size());
  return std::string(result);
}

std::string TextReader::string() {
  if (peek() != '"') fail("expected a string");
  std::string result;
  for (++position_; peek() != '"'; ++position_) {
    if (peek() == '\n') fail("the string does not end");
    if (peek() != '\\') {
      result += peek();
      continue;
    }
    ++position_;
    if (peek() == 'n' || peek() == '"' || peek() == '\\') {
      result += peek() == 'n' ? '\n' : peek();
      continue;
    }
    const std::string_view digits = text_.substr(position_, 2);
    const std::optional<uint64_t> byte = parse_digits(digits, 16);
    if (!byte || digits.size() != 2) fail("expected two hexadecimal digits");
    result += static_cast<char>(*byte);
    ++position_;
  }
  advance(1);
  return result;
}

uint64_t TextReader::number() {
  const bool is_negative = accept("-");
  const std::string_view whole = peek_word();
  std::string_view digits = whole;
  const int base = consume_prefix(digits, "0x") ? 16 : 10;
  const std::optional<uint64_t> value = parse_digits(digits, base);
  if (!value) fail("expected a number of at most 64 bits");
  advance(whole.size());
  return is_negative ? -*value : *value;
}

uint64_t TextReader::number(uint64_t most) {
  const Location at = location();
  const uint64_t value = number();
  if (value > most) throw Fatal(at, format("expected a number from 0 to {}", most));
  return value;
}

}  // namespace osmia::ir
