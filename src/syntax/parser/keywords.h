#pragma once

#include <cstdint>
#include <string_view>

#include "lex/language.h"
#include "lex/token.h"
#include "support/name_table.h"

namespace osmia::syntax {

// The value of NameEntry::keyword. Each group is contiguous.
enum class Keyword : uint16_t {
  none,

  // Type specifiers that combine
  void_,
  bool_,
  char_,
  short_,
  int_,
  long_,
  signed_,
  unsigned_,
  int128,
  float_,
  double_,
  complex,
  // Type specifiers that stand alone
  struct_,
  union_,
  enum_,
  typeof_,
  typeof_unqual_,
  auto_type,
  bit_int,
  unsupported_type,
  // Qualifiers
  const_,
  volatile_,
  restrict_,
  atomic,
  nullability,
  attribute,
  alignas_,
  // Storage classes and function specifiers
  typedef_,
  extern_,
  static_,
  auto_,
  register_,
  thread_local_,
  constexpr_,
  inline_,
  noreturn,
  // Declarations
  static_assert_,
  extension,
  asm_,
  label,
  // Statements
  if_,
  else_,
  switch_,
  case_,
  default_,
  while_,
  do_,
  for_,
  goto_,
  continue_,
  break_,
  return_,
  // Expressions
  sizeof_,
  alignof_,
  countof,
  generic,
  true_,
  false_,
  nullptr_,
  function_name,
  complex_part,
  choose_expr,
  bit_cast,
  offsetof_,
  types_compatible_p,
  va_arg_,

  end,
};

void register_keywords(NameTable& names, const lex::Language& language);
Keyword keyword_with_spelling(std::string_view text, const lex::Language& language);

inline Keyword keyword_of(const lex::Token& token) {
  if (!token.is(lex::TokenKind::identifier)) return Keyword::none;
  const auto keyword = static_cast<Keyword>(token.name->keyword);
  return keyword < Keyword::end ? keyword : Keyword::none;
}

constexpr bool starts_type_name(Keyword keyword) {
  return keyword != Keyword::none && keyword <= Keyword::alignas_;
}
constexpr bool starts_specifiers(Keyword keyword) {
  return keyword != Keyword::none && keyword <= Keyword::noreturn;
}

}  // namespace osmia::syntax
