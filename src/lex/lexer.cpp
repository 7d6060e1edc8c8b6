// The lexer's fast paths: they take the tokens that are plain at a glance, and leave the rest to
// rare_tokens.cpp.
#include "lex/lexer.h"

#include <array>

#include "lex/scan.h"
#include "support/padded_text.h"

namespace osmia::lex {
namespace {

// What a byte means at the start of a token, and what it means just after one.
struct ByteClass {
  enum Trait : uint8_t { extends_name = 1, extends_number = 2, extends_operator = 4 };

  TokenKind starts = TokenKind::end_of_file;  // which sends it to the general path
  uint8_t is_extended_by = 0;
  uint8_t traits = 0;
  uint8_t space_flags = 0;
};

constexpr std::array<ByteClass, 256> byte_classes = [] {
  std::array<ByteClass, 256> classes{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    const auto c = static_cast<char>(byte);
    ByteClass& each = classes[byte];
    if (is_name_byte(c)) each = {TokenKind::identifier, ByteClass::extends_name};
    if (is_digit(c)) each = {TokenKind::number, ByteClass::extends_number};
    if (!is_ascii(c) || c == '\\' || c == '$' || c == '\'' || c == '"') {
      each.traits = ByteClass::extends_name | ByteClass::extends_number;
    }
  }
  const auto punctuator = [&](char c, TokenKind kind, uint8_t is_extended_by = 0) {
    classes[c].starts = kind;
    classes[c].is_extended_by = is_extended_by;
  };
  using enum TokenKind;
  punctuator('(', l_paren);
  punctuator(')', r_paren);
  punctuator('[', l_square);
  punctuator(']', r_square);
  punctuator('{', l_brace);
  punctuator('}', r_brace);
  punctuator(';', semicolon);
  punctuator(',', comma);
  punctuator('?', question);
  punctuator('~', tilde);
  punctuator(':', colon, ByteClass::extends_operator);
  punctuator('+', plus, ByteClass::extends_operator);
  punctuator('-', minus, ByteClass::extends_operator);
  punctuator('*', star, ByteClass::extends_operator);
  punctuator('&', amp, ByteClass::extends_operator);
  punctuator('|', pipe, ByteClass::extends_operator);
  punctuator('!', exclaim, ByteClass::extends_operator);
  punctuator('=', equal, ByteClass::extends_operator);
  for (const char c : std::string_view("=+->&|:\\"))
    classes[c].traits |= ByteClass::extends_operator;
  for (const char c : std::string_view(".+-")) classes[c].traits |= ByteClass::extends_number;
  classes[' '].space_flags = classes['\t'].space_flags = Token::follows_space;
  classes['\n'].space_flags = Token::starts_line;
  return classes;
}();

[[gnu::always_inline]] inline const ByteClass& class_of(char byte) {
  return byte_classes.data()[static_cast<unsigned char>(byte)];
}

bool needs_attention(const Token& token) {
  if (token.is(TokenKind::identifier)) return token.name->macro != 0;
  return token.is(TokenKind::hash) || token.is(TokenKind::stray) ||
         token.is(TokenKind::end_of_file);
}

}  // namespace

Lexer::Lexer(std::string_view text, Location start, NameTable& names, const Language& language,
             Diagnostics* diagnostics)
    : begin_(text.data()),
      next_(begin_),
      end_(begin_ + text.size()),
      origin_(start.raw),
      names_(&names),
      language_(&language),
      diagnostics_(diagnostics) {}

// Skips ordinary space, and then either reads a token or returns false.
template <bool within_line>
[[gnu::always_inline]] inline bool Lexer::scan_common(const char*& next, uint8_t& flags,
                                                      Token& token) {
  ByteClass first = class_of(*next);
  while (within_line ? first.space_flags == Token::follows_space : first.space_flags != 0) {
    flags |= first.space_flags;
    first = class_of(*++next);
  }
  if (first.starts == TokenKind::end_of_file) return false;

  const bool is_word = first.starts <= TokenKind::number;
  const char* end = is_word ? skip_name_bytes(next) : next + 1;
  if ((class_of(*end).traits & first.is_extended_by) != 0) return false;
  token = {.kind = first.starts, .flags = flags, .location = location_of(next)};
  if (is_word) token.name = PaddedText(next, end - next).intern(*names_);
  next = end;
  return true;
}

template <bool within_line>
Token Lexer::scan() {
  const char* next = next_;
  uint8_t flags = std::exchange(next_flags_, 0);
  Token token;
  if (!scan_common<within_line>(next, flags, token)) return scan_rare(next, within_line, flags);
  next_ = next;
  return token;
}

Token Lexer::next() { return scan<false>(); }

Token Lexer::next_in_line() { return scan<true>(); }

Token* Lexer::read_plain(Token* out, const Token* limit) {
  const char* next = next_;
  for (uint8_t flags = std::exchange(next_flags_, 0); out != limit; ++out, flags = 0) {
    if (scan_common<false>(next, flags, *out)) [[likely]] {
      if (out->name && out->name->macro != 0) break;
    } else {
      *out = scan_rare(next, false, flags);
      next = next_;
      if (needs_attention(*out)) break;
    }
  }
  next_ = next;
  return out;
}

void Lexer::read_line(std::vector<Token>& tokens) {
  for (Token token = scan<true>(); !token.is(TokenKind::end_of_line); token = scan<true>()) {
    tokens.push_back(token);
  }
  if (next_ != end_) ++next_;
  next_flags_ = Token::starts_line;
}

}  // namespace osmia::lex
