#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "lex/language.h"
#include "lex/token.h"
#include "support/diagnostics.h"

// The values of literals, for both #if and the parser. Each function reports what is wrong with
// its token, and then returns nothing.
namespace osmia::lex {

struct NumberLiteral {
  enum class Suffix : uint8_t { none, l, ll, f, wb };

  bool is_floating = false;
  bool is_unsigned = false;  // has a `u` suffix
  bool is_decimal = false;
  Suffix suffix = Suffix::none;
  uint64_t integer = 0;
  double floating = 0;
};

std::optional<NumberLiteral> read_number(const Token& token, Diagnostics& diagnostics);

enum class Encoding : uint8_t { plain, utf8, utf16, utf32, wide };  // none, u8, u, U, L

// The bytes in one element: 1, 2 or 4.
unsigned element_size(Encoding encoding, const Language& language);

struct CharacterLiteral {
  Encoding encoding = Encoding::plain;
  int64_t value = 0;  // already extended as its type asks: '\xff' is -1
};

std::optional<CharacterLiteral> read_character(const Token& token, const Language& language,
                                               Diagnostics& diagnostics);

struct StringLiteral {
  Encoding encoding = Encoding::plain;
  std::string bytes;  // the elements, each little-endian, without the terminating zero
};

// Joins adjacent string tokens.
std::optional<StringLiteral> read_string(std::span<const Token> tokens, const Language& language,
                                         Diagnostics& diagnostics);

}  // namespace osmia::lex
