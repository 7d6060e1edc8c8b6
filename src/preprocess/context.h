#pragma once

#include "preprocess/options.h"
#include "support/arena.h"
#include "support/diagnostics.h"
#include "support/name_table.h"
#include "support/sources.h"

namespace osmia::preprocess {

using lex::Token;
using lex::TokenKind;

// What every part of the preprocessor works with.
struct Context {
  const Options& options;
  const lex::Language& language;
  Arena& arena;
  NameTable& names;
  Sources& sources;
  Diagnostics& diagnostics;
};

inline bool is_word(const Token& token, std::string_view word) {
  return token.is(TokenKind::identifier) && token.name.text() == word;
}

inline bool has_space_before(const Token& token) {
  return (token.flags & (Token::starts_line | Token::follows_space)) != 0;
}

}  // namespace osmia::preprocess
