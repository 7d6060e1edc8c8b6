#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lex/language.h"
#include "lex/token.h"

namespace osmia {
class Diagnostics;
class NameTable;
}  // namespace osmia

namespace osmia::lex {

// Cuts text into preprocessing tokens (translation phases 2 and 3).
class Lexer {
 public:
  // `text` is normalized and padded (see source_text.h). Without `diagnostics` it is silent.
  Lexer(std::string_view text, Location start, NameTable& names, const Language& language,
        Diagnostics* diagnostics);

  Token next();
  // Tokens that mean nothing to the preprocessor, and perhaps after them one that does.
  struct PlainRun {
    std::size_t count;
    bool is_followed_by_special = false;
  };
  // Reads at least one token into `buffer`.
  PlainRun read_plain(std::span<Token> buffer);
  // Whether the next token is `(`.
  bool is_at_l_paren();

  // Directives. The next token on this line, or `end_of_line`, which does not consume the newline.
  Token next_in_line();
  // These three consume the rest of the line.
  void read_line(std::vector<Token>& tokens);
  std::string read_line_text();
  void skip_line();
  // The same, but only if the line has no # and nothing that reading it would warn about.
  bool skip_plain_line();
  // A string token that holds `<...>`, if one comes next on this line.
  std::optional<Token> read_header_name();
  // From the start of a line, skips to the `#` of the next directive and returns it, or the end.
  Token skip_to_directive();
  // The location of the next token, or nowhere at the end of the file.
  Location peek_location();

  std::string_view rest() const { return {next_, end_}; }
  std::string_view text_since(Location start) const {
    return {begin_ + (start.raw - origin_), next_};
  }
  uint32_t offset() const { return next_ - begin_; }
  Location location() const { return location_of(next_); }
  // Gives the next byte a new location.
  void relocate(Location at) { origin_ = at.raw - offset(); }

 private:
  Location location_of(const char* byte) const {
    return {origin_ + static_cast<uint32_t>(byte - begin_)};
  }

  PlainRun read_singly(std::span<Token> buffer);
  // In bulk_scan.cpp. It reads only plain tokens, and may stop anywhere.
  std::size_t read_in_bulk(std::span<Token> buffer);
  template <bool within_line>
  bool scan_common(const char*& next, uint8_t& flags, Token& token);
  template <bool within_line>
  Token scan();
  template <bool within_line>
  Token scan_again(const char* start, uint8_t flags);

  // The general paths, in rare_tokens.cpp. They see through line splices.
  const char* skip_space(const char* next, bool within_line, uint8_t& flags);
  const char* peek_past_space();
  const char* skip_comment(const char* slash);
  const char* skip_unusual_space(const char* next);
  Token scan_rare(const char* start, bool within_line, uint8_t flags);
  const char* skip_identifier_character(const char* next) const;
  const char* skip_number(const char* next) const;
  const char* scan_word_or_literal(const char* start, TokenKind& kind) const;
  Name intern_spelling(const char* start, const char* end, TokenKind kind);

  const char* begin_;
  const char* next_;
  const char* end_;
  uint32_t origin_;  // the location of `begin_`, modulo 2^32
  uint8_t next_flags_ = Token::starts_line;
  bool is_in_plain_stretch_ = false;
  NameTable* names_;
  const Language* language_;
  Diagnostics* diagnostics_;
};

}  // namespace osmia::lex
