#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/diagnostics.h"

namespace osmia::assembler {

struct Token {
  enum class Kind : uint8_t { end, word, number, string, character, punctuation };

  Kind kind = Kind::end;
  std::string_view text;  // punctuation is a single character

  bool is(char c) const { return kind == Kind::punctuation && text[0] == c; }
  bool is_end() const { return kind == Kind::end; }
  bool is_word() const { return kind == Kind::word; }
  // Whether it is this lowercase word, in any case.
  bool is_word(std::string_view lowercase) const;
  const char* end() const { return text.data() + text.size(); }
};

// Abandons a statement. The assembler reports it and goes on with the next.
struct StatementError {
  const char* at;
  std::string message;
};

template <class... Args>
[[noreturn]] void fail(const Token& at, Error<Args...> error,
                       const std::type_identity_t<Args>&... args) {
  throw StatementError{at.text.data(), fmt::vformat(error.text, fmt::make_format_args(args...))};
}

// The tokens up to a ';' or the end of a line, and a cursor in them.
class Statement {
 public:
  // Takes the next statement off the front of `text`. Any text can be split into tokens.
  void read(std::string_view& text);

  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() {
    const Token& token = peek();
    next_ += !token.is_end();
    return token;
  }
  bool at_end() const { return peek().is_end(); }
  bool accept(char punctuation);
  void expect(char punctuation);
  void expect_end() const;

  // A word, or a string in its place.
  std::string take_name();
  // The bytes that a string or a character literal stands for.
  std::string take_string();
  // The text from here to the end, or to the next `stop`, as it was written.
  std::string_view take_text(char stop = 0);
  std::string_view whole_text() const;

 private:
  std::vector<Token> tokens_{Token{}};
  std::size_t next_ = 0;
};

bool is_word_character(char c);
std::string to_lowercase(std::string_view text);
// A string literal.
std::string quote(std::string_view bytes);
// The name, in quotes if it would otherwise be read as something else.
std::string spell_symbol(std::string_view name);

}  // namespace osmia::assembler
