#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lex/language.h"

namespace osmia::lex {

// `R"delimiter(body)delimiter"`, which the GNU dialects have from C99 on.
struct RawString {
  std::string_view encoding;  // what precedes the R
  std::string_view body;
  const char* end;

  // An equal literal on one line, so that no later stage has to know raw strings.
  std::string ordinary_spelling() const;
};

// The raw string that `quote`, a byte of `text`, opens. Nothing if it is malformed, or not raw.
std::optional<RawString> find_raw_string(std::string_view text, const char* quote,
                                         const Language& language);

}  // namespace osmia::lex
