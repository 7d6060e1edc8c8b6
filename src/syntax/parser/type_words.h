#pragma once

#include <cstdint>

#include "syntax/check/context.h"
#include "syntax/parser/keywords.h"

namespace osmia::syntax {

// The keywords that name a type together, as a set. A second `long` has a bit of its own.
using TypeWords = uint32_t;

constexpr TypeWords word(Keyword keyword) { return TypeWords{1} << static_cast<int>(keyword); }
constexpr TypeWords second_long = word(Keyword::none);

constexpr TypeWords with_word(TypeWords words, Keyword keyword) {
  constexpr TypeWords clash = TypeWords{1} << 31;
  const bool is_sign = keyword == Keyword::signed_ || keyword == Keyword::unsigned_;
  if (!(words & word(keyword)) || is_sign) return words | word(keyword);
  return words | (keyword == Keyword::long_ && !(words & second_long) ? second_long : clash);
}

// Null for words that do not go together.
const Type* type_of_words(Context& context, TypeWords words);

}  // namespace osmia::syntax
