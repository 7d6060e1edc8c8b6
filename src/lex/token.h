#pragma once

#include <cstdint>
#include <string_view>

#include "support/location.h"
#include "support/name.h"

namespace osmia::lex {

enum class TokenKind : uint8_t {
  end_of_file,

  // These have a `name`: their whole spelling, with prefixes and quotes. Keywords are identifiers.
  identifier,
  number,
  character,
  string,
  stray,  // a byte that starts no token, or an unterminated literal; never reaches the parser

  l_paren,
  r_paren,
  l_square,
  r_square,
  l_brace,
  r_brace,
  semicolon,
  comma,
  colon,
  colon_colon,
  question,
  period,
  ellipsis,
  arrow,
  plus,
  minus,
  star,
  slash,
  percent,
  amp,
  pipe,
  caret,
  tilde,
  exclaim,
  plus_plus,
  minus_minus,
  less_less,
  greater_greater,
  amp_amp,
  pipe_pipe,
  less,
  greater,
  less_equal,
  greater_equal,
  equal_equal,
  exclaim_equal,
  equal,
  plus_equal,
  minus_equal,
  star_equal,
  slash_equal,
  percent_equal,
  amp_equal,
  pipe_equal,
  caret_equal,
  less_less_equal,
  greater_greater_equal,
  hash,
  hash_hash,

  // Around the body of a pragma that the parser handles. They may come between any two tokens.
  pragma_begin,
  pragma_end,

  // Private to the preprocessor.
  end_of_line,
  end_of_macro,
  parameter,
  placemarker,
};

// Which pragma a `pragma_begin` starts. The body is what follows these words, with macros expanded.
enum class Pragma : uint8_t {
  pack,        // pack
  attribute,   // clang attribute
  unroll,      // unroll, GCC unroll
  nounroll,    // nounroll, GCC nounroll
  loop,        // clang loop
  visibility,  // GCC visibility
  weak,        // weak
  // osmia kernel_types, and osmia kernel_types_and_kfuncs. The body is pairs of names: each
  // macro that stands for one identifier, and that identifier.
  kernel_types,
  kernel_types_and_kfuncs,
  other,  // only in preprocessed output; the body is the whole pragma
};

struct Token {
  enum Flag : uint8_t {
    starts_line = 1,
    follows_space = 2,
    never_expand = 4,
    is_digraph = 8,
    is_respelled = 16,  // a raw string, whose spelling is not its text in the source
  };

  TokenKind kind = TokenKind::end_of_file;
  uint8_t flags = 0;
  uint16_t index = 0;  // a pragma's kind, or a macro parameter's number
  Location location;
  Name name;

  bool is(TokenKind other) const { return kind == other; }
  bool has(Flag flag) const { return (flags & flag) != 0; }
  Pragma pragma() const { return static_cast<Pragma>(index); }
  std::string_view spelling() const;
};
static_assert(sizeof(Token) == 16);

// A punctuator's text, or words for another kind, such as "identifier" and "end of file".
std::string_view spelling(TokenKind kind);

}  // namespace osmia::lex
