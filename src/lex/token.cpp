#include "lex/token.h"

#include <iterator>

namespace osmia::lex {
namespace {

// clang-format off
constexpr std::string_view spellings[] = {
    "end of file", "identifier", "number", "character constant", "string literal", "stray character",
    "(", ")", "[", "]", "{", "}", ";", ",", ":", "::", "?", ".", "...", "->",
    "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "++", "--", "<<", ">>", "&&", "||",
    "<", ">", "<=", ">=", "==", "!=",
    "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "#", "##",
    "#pragma", "end of pragma", "end of line", "end of macro", "macro parameter", "",
};
// clang-format on
static_assert(std::size(spellings) == static_cast<std::size_t>(TokenKind::placemarker) + 1);

std::string_view digraph_spelling(TokenKind kind) {
  switch (kind) {
    case TokenKind::l_square: return "<:";
    case TokenKind::r_square: return ":>";
    case TokenKind::l_brace: return "<%";
    case TokenKind::r_brace: return "%>";
    case TokenKind::hash: return "%:";
    default: return "%:%:";
  }
}

}  // namespace

std::string_view spelling(TokenKind kind) { return spellings[static_cast<std::size_t>(kind)]; }

std::string_view Token::spelling() const {
  if (name) return name.text();
  return has(is_digraph) ? digraph_spelling(kind) : lex::spelling(kind);
}

}  // namespace osmia::lex
