// The lexer's fast paths: they take the tokens that are plain at a glance, and leave the rest to
// rare_tokens.cpp.
#include "lex/lexer.h"

#include <utility>

#include "lex/byte_class.h"
#include "support/padded_text.h"

namespace osmia::lex {
namespace {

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

// Often it was only a comment or a line splice that stood in the way.
template <bool within_line>
[[gnu::noinline]] Token Lexer::scan_again(const char* start, uint8_t flags) {
  const char* next = skip_space(start, within_line, flags);
  Token token;
  if (next == start || !scan_common<within_line>(next, flags, token))
    return scan_rare(next, within_line, flags);
  next_ = next;
  return token;
}

template <bool within_line>
Token Lexer::scan() {
  const char* next = next_;
  uint8_t flags = std::exchange(next_flags_, 0);
  Token token;
  if (!scan_common<within_line>(next, flags, token)) return scan_again<within_line>(next, flags);
  next_ = next;
  return token;
}

Token Lexer::next() { return scan<false>(); }

Token Lexer::next_in_line() { return scan<true>(); }

Lexer::PlainRun Lexer::read_plain(std::span<Token> buffer) {
  // A bulk scan wastes what it has done beyond a macro, so it waits for a long plain stretch.
  constexpr std::size_t long_stretch = 96;
  if (std::exchange(is_in_plain_stretch_, false)) {
    const std::size_t count = read_in_bulk(buffer);
    is_in_plain_stretch_ = count >= long_stretch;
    if (count != 0) return {count};
  }
  const PlainRun run = read_singly(buffer.first(std::min(buffer.size(), long_stretch)));
  is_in_plain_stretch_ = run.count == long_stretch;
  return run;
}

Lexer::PlainRun Lexer::read_singly(std::span<Token> buffer) {
  Token* out = buffer.data();
  const Token* const limit = out + buffer.size();
  const char* next = next_;
  for (uint8_t flags = std::exchange(next_flags_, 0); out != limit; ++out, flags = 0) {
    if (scan_common<false>(next, flags, *out)) [[likely]] {
      if (out->name && out->name->macro != 0) break;
    } else {
      *out = scan_again<false>(next, flags);
      next = next_;
      if (needs_attention(*out)) break;
    }
  }
  next_ = next;
  return {static_cast<std::size_t>(out - buffer.data()), out != limit};
}

void Lexer::read_line(std::vector<Token>& tokens) {
  for (Token token = scan<true>(); !token.is(TokenKind::end_of_line); token = scan<true>()) {
    tokens.push_back(token);
  }
  if (next_ != end_) ++next_;
  next_flags_ = Token::starts_line;
}

}  // namespace osmia::lex
