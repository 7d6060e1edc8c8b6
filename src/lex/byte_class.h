#pragma once

#include <array>
#include <cstdint>

#include "lex/scan.h"
#include "lex/token.h"

namespace osmia::lex {

// What a byte means at the start of a token, and what it means just after one.
struct ByteClass {
  enum Trait : uint8_t {
    extends_name = 1,
    extends_number = 2,
    extends_operator = 4,
    extends_period = 8
  };

  TokenKind starts = TokenKind::end_of_file;  // which sends it to the general path
  uint8_t is_extended_by = 0;
  uint8_t traits = 0;
  uint8_t space_flags = 0;
};

inline constexpr std::array<ByteClass, 256> byte_classes = [] {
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
  punctuator('<', less, ByteClass::extends_operator);
  punctuator('>', greater, ByteClass::extends_operator);
  punctuator('.', period, ByteClass::extends_period);
  punctuator('=', equal, ByteClass::extends_operator);
  for (const char c : std::string_view("=+-<>&|:%\\"))
    classes[c].traits |= ByteClass::extends_operator;
  for (const char c : std::string_view(".+-")) classes[c].traits |= ByteClass::extends_number;
  for (const char c : std::string_view(".0123456789\\")) {
    classes[c].traits |= ByteClass::extends_period;
  }
  classes[' '].space_flags = classes['\t'].space_flags = Token::follows_space;
  classes['\n'].space_flags = Token::starts_line;
  return classes;
}();

[[gnu::always_inline]] inline const ByteClass& class_of(char byte) {
  return byte_classes.data()[static_cast<unsigned char>(byte)];
}

}  // namespace osmia::lex
