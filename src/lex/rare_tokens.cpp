// The lexer's general paths: comments, literals, long operators, line splices and Unicode.
#include <algorithm>
#include <cstring>
#include <utility>

#include "lex/lexer.h"
#include "lex/raw_string.h"
#include "lex/scan.h"
#include "support/diagnostics.h"
#include "support/padded_text.h"
#include "support/text.h"

namespace osmia::lex {
namespace {

constexpr Error<> unterminated_comment{"unterminated /* comment"};
constexpr Warning<> spaced_splice{"backslash-newline-escape",
                                  "backslash and newline separated by space"};
constexpr Warning<> null_character{"null-character", "null character ignored"};
constexpr Warning<uint32_t> unicode_space{"unicode-whitespace",
                                          "treating Unicode character <U+{:04X}> as whitespace"};

// The byte after the line splice at `next`, or null.
const char* end_of_splice(const char* next) {
  if (*next != '\\') return nullptr;
  do ++next;
  while (is_blank(*next));
  return *next == '\n' ? next + 1 : nullptr;
}

const char* skip_splices(const char* next) {
  while (const char* after = end_of_splice(next)) next = after;
  return next;
}

const char* step(const char* next) { return skip_splices(next + 1); }

std::string without_splices(const char* next, const char* end) {
  std::string text;
  for (; next < end; next = step(next)) text += *next;
  return text;
}

bool is_unicode_space(char32_t c) {
  return c == 0x85 || c == 0xa0 || c == 0x1680 || c == 0x180e || (c >= 0x2000 && c <= 0x200b) ||
         c == 0x2028 || c == 0x2029 || c == 0x202f || c == 0x205f || c == 0x3000 || c == 0xfeff;
}

// C11 annex D, less the invisible marks and the full-width punctuation that get typed by mistake.
bool is_identifier_character(char32_t c) {
  constexpr std::pair<char32_t, char32_t> ranges[] = {
      {0xaa, 0xaa},      {0xb5, 0xb5},     {0xb7, 0xba},     {0xc0, 0xd6},     {0xd8, 0xf6},
      {0xf8, 0x167f},    {0x1681, 0x180d}, {0x180f, 0x1fff}, {0x203f, 0x2040}, {0x2070, 0x218f},
      {0x2460, 0x24ff},  {0x2c00, 0x2dff}, {0x2e80, 0x2fff}, {0x3004, 0x3007}, {0x3021, 0xd7ff},
      {0xf900, 0xfd3d},  {0xfd40, 0xfefe}, {0xff21, 0xff3a}, {0xff41, 0xff5a}, {0xff66, 0xffdc},
      {0x10000, 0xefffd}};
  return std::any_of(std::begin(ranges), std::end(ranges),
                     [c](const auto& range) { return c >= range.first && c <= range.second; });
}

// Reads a UTF-8 sequence or a universal character name. A bad one is U+0000, and one byte long.
char32_t read_extended_character(const char*& next) {
  if (*next != '\\') {
    std::string_view bytes(next, 4);
    const char32_t character = consume_utf8(bytes).value_or(0);
    next = bytes.data();
    return character;
  }
  const int length = next[1] == 'u' ? 6 : next[1] == 'U' ? 10 : 1;
  char32_t character = 0;
  for (int index = 2; index < length; ++index) {
    if (digit_value(next[index]) == 16) return ++next, 0;
    character = character << 4 | digit_value(next[index]);
  }
  next += length;
  return character;
}

// The byte after the closing quote. An unterminated literal runs to the end of its line.
const char* skip_quoted(const char* next, const char* end, bool& is_terminated) {
  const char quote = *next++;
  for (;;) {
    next = find_any<'"', '\'', '\\', '\n'>(next);
    is_terminated = *next == quote;
    if (is_terminated) return next + 1;
    if (*next == '\n' || next >= end) return std::min(next, end);
    if (const char* after = end_of_splice(next)) {
      next = after;
    } else if (*next == '\\') {
      next = step(next);
      if (*next != '\n') ++next;
    } else {
      ++next;
    }
  }
}

class OperatorScanner {
 public:
  explicit OperatorScanner(const char* start) : last_(start) {}

  const char* end() const { return last_ + 1; }
  bool is_digraph() const { return is_digraph_; }

  TokenKind scan() {
    using enum TokenKind;
    switch (*last_) {
      case '(': return l_paren;
      case ')': return r_paren;
      case '[': return l_square;
      case ']': return r_square;
      case '{': return l_brace;
      case '}': return r_brace;
      case ';': return semicolon;
      case ',': return comma;
      case '?': return question;
      case '~': return tilde;
      case '.': return take('.', '.') ? ellipsis : period;
      case ':': return take(':') ? colon_colon : take('>') ? digraph(r_square) : colon;
      case '+': return take('+') ? plus_plus : take('=') ? plus_equal : plus;
      case '-':
        return take('>') ? arrow : take('-') ? minus_minus : take('=') ? minus_equal : minus;
      case '*': return take('=') ? star_equal : star;
      case '/': return take('=') ? slash_equal : slash;
      case '&': return take('&') ? amp_amp : take('=') ? amp_equal : amp;
      case '|': return take('|') ? pipe_pipe : take('=') ? pipe_equal : pipe;
      case '^': return take('=') ? caret_equal : caret;
      case '!': return take('=') ? exclaim_equal : exclaim;
      case '=': return take('=') ? equal_equal : equal;
      case '#': return take('#') ? hash_hash : hash;
      case '%':
        if (take(':')) return digraph(take('%', ':') ? hash_hash : hash);
        return take('>') ? digraph(r_brace) : take('=') ? percent_equal : percent;
      case '<':
        if (take('<')) return take('=') ? less_less_equal : less_less;
        if (take('=')) return less_equal;
        return take(':') ? digraph(l_square) : take('%') ? digraph(l_brace) : less;
      case '>':
        if (take('>')) return take('=') ? greater_greater_equal : greater_greater;
        return take('=') ? greater_equal : greater;
      default: return stray;
    }
  }

 private:
  bool take(char c) { return *step(last_) == c && (last_ = step(last_), true); }
  bool take(char c, char d) {
    return *step(last_) == c && *step(step(last_)) == d && take(c) && take(d);
  }

  TokenKind digraph(TokenKind kind) {
    is_digraph_ = true;
    return kind;
  }

  const char* last_;
  bool is_digraph_ = false;
};

}  // namespace

// Returns `slash` itself if it starts no comment. A line comment ends before its newline.
const char* Lexer::skip_comment(const char* slash) {
  const char* next = step(slash);
  if (*next == '/') {
    for (;;) {
      next = find_any<'\n', '\\'>(next);
      if (*next == '\n' || next >= end_) return std::min(next, end_);
      const char* after = end_of_splice(next);
      next = after ? after : next + 1;
    }
  }
  if (*next != '*') return slash;

  const char* body = next + 1;
  const auto find_slash = [this](const char* from) {
    return static_cast<const char*>(std::memchr(from, '/', end_ - from));
  };
  for (next = find_slash(body); next; next = find_slash(next + 1)) {
    const char* before = next - 1;
    while (before > body && *before == '\n') {
      do --before;
      while (is_blank(*before));
      if (*before != '\\') {
        before = slash;
        break;
      }
      --before;
    }
    if (before >= body && *before == '*') return next + 1;
  }
  if (diagnostics_) diagnostics_->report(location_of(slash), unterminated_comment);
  return end_;
}

// Skips one character that only passes for space, or returns `next` itself.
const char* Lexer::skip_unusual_space(const char* next) {
  constexpr char end_of_dos_file = '\x1a';
  if (next == end_) return next;
  if (*next == 0) {
    if (diagnostics_) diagnostics_->report(location_of(next), null_character);
    while (next != end_ && *next == 0) ++next;
    return next;
  }
  if (*next == end_of_dos_file && next + 1 == end_) return end_;
  if (is_ascii(*next)) return next;
  const char* after = next;
  const char32_t character = read_extended_character(after);
  if (!is_unicode_space(character)) return next;
  if (diagnostics_) diagnostics_->report(location_of(next), unicode_space, character);
  return after;
}

const char* Lexer::skip_space(const char* next, bool within_line, uint8_t& flags) {
  for (;;) {
    if (*next == '\n') {
      if (within_line) return next;
      flags |= Token::starts_line;
      ++next;
    } else if (*next == ' ' || *next == '\t') {
      flags |= Token::follows_space;
      ++next;
    } else if (*next > ' ' && is_ascii(*next) && *next != '/' && *next != '\\') {
      return next;
    } else if (const char* line = end_of_splice(next)) {
      if (line != next + 2 && diagnostics_) diagnostics_->report(location_of(next), spaced_splice);
      next = line;
    } else {
      const char* after = is_blank(*next) ? next + 1
                          : *next == '/'  ? skip_comment(next)
                                          : skip_unusual_space(next);
      if (after == next) return next;
      flags |= Token::follows_space;
      next = after;
    }
  }
}

// Skipping is for good: the flags wait for the next token.
const char* Lexer::peek_past_space() { return next_ = skip_space(next_, false, next_flags_); }

bool Lexer::is_at_l_paren() { return *next_ == '(' || *peek_past_space() == '('; }

Location Lexer::peek_location() { return peek_past_space() == end_ ? Location{} : location(); }

// Returns `next` itself if no such character stands there.
const char* Lexer::skip_identifier_character(const char* next) const {
  if (is_name_byte(*next) || (*next == '$' && !language_->assembly)) return next + 1;
  if (is_ascii(*next) && *next != '\\') return next;
  const char* after = next;
  return is_identifier_character(read_extended_character(after)) ? after : next;
}

const char* Lexer::skip_number(const char* next) const {
  for (const char* last = next;; last = next) {
    next = step(last);
    const bool follows_exponent = (*last | 0x20) == 'e' || (*last | 0x20) == 'p';
    const bool is_separator =
        *next == '\'' && language_->standard >= Standard::c23 && is_name_byte(*step(next));
    if (*next == '.' || is_separator || (follows_exponent && (*next == '+' || *next == '-'))) {
      continue;
    }
    const char* after = skip_identifier_character(next);
    if (after == next) return last + 1;
    next = after - 1;
  }
}

// Returns `start` itself for a punctuator or a stray character.
const char* Lexer::scan_word_or_literal(const char* start, TokenKind& kind) const {
  if (is_digit(*start) || (*start == '.' && is_digit(*step(start)))) {
    kind = TokenKind::number;
    return skip_number(start);
  }

  const char* quote = start;
  const bool has_unicode_prefixes = language_->standard >= Standard::c11;
  if (*start == 'L' || (has_unicode_prefixes && (*start == 'u' || *start == 'U'))) {
    quote = step(start);
    if (*start == 'u' && *quote == '8' &&
        (*step(quote) == '"' || language_->standard >= Standard::c23)) {
      quote = step(quote);
    }
  }
  if (*quote == '"' || *quote == '\'') {
    bool is_terminated = false;
    const char* end = skip_quoted(quote, end_, is_terminated);
    if (is_terminated) kind = *quote == '"' ? TokenKind::string : TokenKind::character;
    return end;
  }

  for (const char* end = start;;) {
    const char* next = skip_splices(end = skip_name_bytes(end));
    if (end != start) kind = TokenKind::identifier;
    const char* after = skip_identifier_character(next);
    if (after == next) return end;
    end = after;
  }
}

Name Lexer::intern_spelling(const char* start, const char* end, TokenKind kind) {
  if (std::find(start, end, '\\') == end) return PaddedText(start, end - start).intern(*names_);
  const std::string joined = without_splices(start, end);
  if (kind != TokenKind::identifier) return names_->intern(joined);
  std::string decoded;
  for (const char* next = joined.c_str(); *next != 0;) {
    if (*next == '\\') {
      append_utf8(decoded, read_extended_character(next));
    } else {
      decoded += *next++;
    }
  }
  return names_->intern(decoded);
}

Token Lexer::scan_rare(const char* start, bool within_line, uint8_t flags) {
  next_ = start;
  Token token{.kind = TokenKind::stray, .flags = flags, .location = location_of(start)};
  if (start == end_ || *start == '\n') {
    token.kind = within_line ? TokenKind::end_of_line : TokenKind::end_of_file;
    return token;
  }

  if (*start != '#') next_ = scan_word_or_literal(start, token.kind);
  if (*next_ == '"' && token.is(TokenKind::identifier)) {
    if (const auto raw = find_raw_string({begin_, end_}, next_, *language_)) {
      next_ = raw->end;
      token.kind = TokenKind::string;
      token.flags |= Token::is_respelled;
      token.name = names_->intern(raw->ordinary_spelling());
      return token;
    }
  }
  if (next_ == start) {
    OperatorScanner scanner(start);
    token.kind = scanner.scan();
    if (!token.is(TokenKind::stray)) {
      if (scanner.is_digraph()) token.flags |= Token::is_digraph;
      next_ = scanner.end();
      return token;
    }
    read_extended_character(next_);
  }
  token.name = intern_spelling(start, next_, token.kind);
  return token;
}

std::optional<Token> Lexer::read_header_name() {
  next_ = skip_space(next_, true, next_flags_);
  if (*next_ != '<') return std::nullopt;
  const char* last = next_;
  while (*last != '>' && *last != '\n' && last < end_) last = step(last);
  if (*last != '>') return std::nullopt;
  const char* start = std::exchange(next_, last + 1);
  return Token{.kind = TokenKind::string,
               .flags = std::exchange(next_flags_, 0),
               .location = location_of(start),
               .name = intern_spelling(start, next_, TokenKind::string)};
}

void Lexer::skip_line() {
  const char* next = next_;
  for (;;) {
    next = find_any<'\n', '/', '"', '\'', '\\'>(next);
    if (*next == '\n' || next >= end_) break;
    if (*next == '"') {
      if (const auto raw = find_raw_string({begin_, end_}, next, *language_)) {
        next = raw->end;
        continue;
      }
    }
    bool is_terminated = false;
    const char* after = *next == '/'    ? skip_comment(next)
                        : *next == '\\' ? skip_splices(next)
                        : *next == 0    ? next
                                        : skip_quoted(next, end_, is_terminated);
    next = std::max(after, next + 1);
  }
  next_ = std::min(next + 1, end_);
  next_flags_ = Token::starts_line;
}

bool Lexer::skip_plain_line() {
  // A splice here might hide the parenthesis of a macro's parameters.
  if (*next_ == '\\') return false;
  for (const char* next = next_;;) {
    next = find_any_or_wide<'\n', '/', '"', '\'', '\\', '#', '%'>(next);
    bool is_plain = true;
    if (*next == '\n') {
      next_ = next + 1;
      next_flags_ = Token::starts_line;
      return true;
    }
    if (*next == '/') {
      Lexer silent = *this;
      silent.diagnostics_ = nullptr;
      next = std::max(silent.skip_comment(next), next + 1);
    } else if (*next == '"' || *next == '\'') {
      // After a word, a quote may be part of a number or start a raw string.
      if (is_name_byte(next[-1]) || next[-1] == '\n') return false;
      next = skip_quoted(next, end_, is_plain);
    } else {
      is_plain =
          *next == '\\' ? next[1] == '\n' : *next == '%' && next[1] != ':' && next[1] != '\\';
      next += *next == '%' ? 1 : 2;
    }
    if (!is_plain) return false;
  }
}

std::string Lexer::read_line_text() {
  uint8_t flags = 0;
  const char* start = next_ = skip_space(next_, true, flags);
  skip_line();
  std::string text = without_splices(start, next_);
  text.erase(std::min(text.find('\n'), text.size()));
  return text;
}

Token Lexer::skip_to_directive() {
  while (peek_past_space() != end_) {
    if (*next_ == '#' || *next_ == '%') {
      if (const Token token = next(); token.is(TokenKind::hash)) return token;
    }
    skip_line();
  }
  return next();
}

}  // namespace osmia::lex
