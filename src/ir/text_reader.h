#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ir/spelling.h"
#include "support/location.h"

namespace osmia::ir {

// The words, numbers and strings of the IR's text form. Blanks and comments are skipped, but the
// end of a line is not. Every failure throws Fatal.
class TextReader {
 public:
  TextReader(std::string_view text, Location start);

  Location location() const { return {start_.raw + static_cast<uint32_t>(position_)}; }
  [[noreturn]] void fail(const std::string& message) const;

  // The next character, or a newline at the end of the text.
  char peek() const { return position_ < text_.size() ? text_[position_] : '\n'; }
  std::string_view peek_word() const;
  bool is_at_number() const;
  // Moves to the next line that is not empty, unless already on one. False at the end.
  bool find_line();
  void skip_line();
  void end_line();

  // `token` is a whole word, or punctuation.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view word();
  std::string string();
  // Decimal or hexadecimal. A negative number is given in two's complement.
  uint64_t number();
  uint64_t number(uint64_t most);

  template <class Enum, std::size_t count>
  bool accept(const Spellings<Enum, count>& spellings, Enum& result) {
    const std::string_view next = peek_word();
    const std::optional<Enum> found = next.empty() ? std::nullopt : spellings.find(next);
    if (!found) return false;
    result = *found;
    return accept(next);
  }
  template <class Enum, std::size_t count>
  Enum expect(const Spellings<Enum, count>& spellings, std::string_view what) {
    Enum result{};
    if (!accept(spellings, result)) fail("expected " + std::string(what));
    return result;
  }
  // A word that may also hold dots, or a string.
  std::string name();

 private:
  std::string_view run_of(bool allows_dots) const;
  void advance(std::size_t count);

  std::string_view text_;
  Location start_;
  std::size_t position_ = 0;
};

}  // namespace osmia::ir
