// Reading tokens, and going on after a syntax error.

#include "syntax/parser/parser.h"

#include "support/fatal.h"
#include "support/sources.h"
#include "syntax/check/expression_warnings.h"

namespace osmia::syntax {
namespace {

constexpr Error<std::string_view> expected{"expected {}"};
constexpr Error<> unpopped{"unterminated '#pragma clang attribute push' at end of file"};
constexpr Error<std::string_view> expected_token{"expected '{}'"};
constexpr Error<std::string_view> expected_semicolon{"expected ';' after {}"};

}  // namespace

void Parser::parse_translation_unit() {
  advance();
  while (!at(TokenKind::end_of_file)) {
    context_.defined_records.clear();
    context_.has_seen_deprecation = false;
    with_recovery([this] { parse_external_declaration(); });
    if (!context_.deprecated_uses.empty()) report_deprecated_uses(context_);
  }
  if (!pushed_attributes_.empty()) context_.report(pushed_attributes_.back().location, unpopped);
}

Location Parser::open_brace() {
  const Location location = expect(TokenKind::l_brace);
  ++open_braces_;
  return location;
}

Location Parser::close_brace() {
  const Location location = expect(TokenKind::r_brace);
  --open_braces_;
  return location;
}

Location Parser::end_of_previous() const {
  if (!previous_.location || Sources::is_from_macro(previous_.location) ||
      previous_.has(Token::is_respelled))
    return token_.location;
  return {previous_.location.raw + static_cast<uint32_t>(previous_.spelling().size())};
}

void Parser::fail_expected(TokenKind kind) {
  // Every open construct fails at the end of the file, and one report is enough.
  if (at(TokenKind::end_of_file) && std::exchange(has_reported_end_, true)) throw Abandoned{};
  fail(at(TokenKind::end_of_file) ? end_of_previous() : token_.location, expected_token,
       spelling(kind));
}

void Parser::fail_expected(std::string_view what) {
  if (at(TokenKind::end_of_file) && std::exchange(has_reported_end_, true)) throw Abandoned{};
  fail(at(TokenKind::end_of_file) ? end_of_previous() : token_.location, expected, what);
}

void Parser::refuse_nesting() const {
  throw Fatal(token_.location, format("code is nested more than {} levels deep", max_nesting));
}

// At the end of a line, the semicolon is probably all that is missing.
void Parser::report_missing_semicolon(std::string_view after) {
  context_.report(end_of_previous(), expected_semicolon, after);
  if (!token_.has(Token::starts_line) && !at(TokenKind::r_brace)) throw Abandoned{};
}

void Parser::skip_to_next_item(unsigned braces) {
  unsigned depth = std::exchange(open_braces_, braces) - braces;
  while (!at(TokenKind::end_of_file) && !(at(TokenKind::r_brace) && depth == 0)) {
    const TokenKind kind = token_.kind;
    advance();
    if (kind == TokenKind::l_brace) ++depth;
    if (kind == TokenKind::r_brace) --depth;
    if (depth != 0) continue;
    if (kind == TokenKind::semicolon) return;
    if (kind == TokenKind::r_brace && token_.has(Token::starts_line) && !at(Keyword::else_)) return;
  }
}

// Stops before the parenthesis.
void Parser::skip_to_closing_parenthesis() {
  for (unsigned depth = 0; !at(TokenKind::r_paren) || depth != 0; advance()) {
    if (at(TokenKind::end_of_file) || at(TokenKind::pragma_end)) fail_expected(TokenKind::r_paren);
    if (at(TokenKind::l_paren)) ++depth;
    if (at(TokenKind::r_paren)) --depth;
  }
}

}  // namespace osmia::syntax
