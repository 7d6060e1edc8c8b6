// Members, enumerators and parameters of the simplest forms, which are most of a generated header.
// These look at the tokens that are at hand, and leave whatever needs a second thought to the
// general grammar.

#include "syntax/check/enums.h"
#include "syntax/check/records.h"
#include "syntax/parser/parser.h"
#include "syntax/parser/type_words.h"

namespace osmia::syntax {
namespace {

using lex::Token;
using lex::TokenKind;

bool is_name(const Token& token) {
  return token.is(TokenKind::identifier) && keyword_of(token) == Keyword::none;
}

const Type* read_tag(Context& context, TagKind kind, const Token& name) {
  const Binding* binding = is_name(name) ? context.scopes.find_tag(name.name) : nullptr;
  const bool is_known =
      binding && binding->position == static_cast<uint32_t>(kind) && !binding->is_deprecated;
  return is_known ? binding->type : nullptr;
}

// Reads `const`, if it is there, a type that is already declared, and stars. Null if it cannot.
[[gnu::always_inline]] inline const Type* read_type(Context& context, const Token*& next) {
  Keyword keyword = keyword_of(*next);
  const bool is_const = keyword == Keyword::const_;
  if (is_const) keyword = keyword_of(*++next);

  const Location location = next->location;
  const Type* type = nullptr;
  if (keyword == Keyword::none) {
    Binding* binding = next->is(TokenKind::identifier) ? context.scopes.find(next->name) : nullptr;
    if (!binding || binding->kind != Binding::Kind::typedef_ || binding->is_deprecated)
      return nullptr;
    binding->is_used = true;
    type = binding->type;
    ++next;
  } else if (keyword < Keyword::complex) {
    TypeWords words = 0;
    for (; keyword != Keyword::none && keyword < Keyword::complex; keyword = keyword_of(*++next)) {
      words = with_word(words, keyword);
    }
    type = type_of_words(context, words);
  } else if (keyword >= Keyword::struct_ && keyword <= Keyword::enum_) {
    const TagKind kind = keyword == Keyword::struct_  ? TagKind::struct_
                         : keyword == Keyword::union_ ? TagKind::union_
                                                      : TagKind::enum_;
    type = read_tag(context, kind, next[1]);
    next += 2;
  }
  if (!type) return nullptr;
  if (is_const) type = qualify(context, location, type, {.is_const = true});
  for (; next->is(TokenKind::star); ++next) {
    type = context.types.pointer_to(type);
    check_depth(location, type);
  }
  return type;
}

const Type* read_parameter_type(Context& context, const Token*& next) {
  const Type* type = read_type(context, next);
  return type && !type->is_void() && !type->is_array() && !type->is_function() ? type : nullptr;
}

// Skips tokens of these kinds, as far as they are there.
template <TokenKind... kinds>
bool skip(const Token*& next) {
  return ((next->is(kinds) && ++next) && ...);
}

// Reads what follows the name in `result (*name)(types)`.
const Type* read_function_pointer(Context& context, const Type* result, const Token*& next,
                                  ScratchList<const Type*> parameters) {
  const Location location = next->location;
  if (!skip<TokenKind::r_paren, TokenKind::l_paren>(next)) return nullptr;
  if (keyword_of(*next) == Keyword::void_ && next[1].is(TokenKind::r_paren)) {
    ++next;
  } else {
    do {
      const Type* type = read_parameter_type(context, next);
      if (!type) return nullptr;
      parameters.add(type);
    } while (skip<TokenKind::comma>(next));
  }
  if (!skip<TokenKind::r_paren>(next) || result->is_array() || result->is_function())
    return nullptr;
  const Type* type =
      context.types.pointer_to(context.types.function(result, parameters.items(), {}));
  check_depth(location, type);
  return type;
}

std::optional<uint32_t> read_small_decimal(std::string_view digits) {
  if (digits.size() > 9 || (digits.size() > 1 && digits.front() == '0')) return {};
  uint32_t value = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9') return {};
    value = 10 * value + (digit - '0');
  }
  return value;
}

}  // namespace

// A number names nothing, so its entry has room to remember one more than its value.
std::optional<uint32_t> small_decimal(const Token& token) {
  if (!token.is(TokenKind::number)) return {};
  uint32_t& known = token.name->ordinary;
  if (known == 0) known = read_small_decimal(token.name.text()).value_or(-1) + 1;
  return known != 0 ? std::optional(known - 1) : std::nullopt;
}

// `next` is after the current token, among those at hand.
void Parser::advance_to(const Token* next) {
  token_ = next[-1];
  preprocessor_.skip_to(next);
  advance();
}

bool Parser::parse_plain_members(RecordBuilder& record) {
  const Token* const first = preprocessor_.at_hand();
  if (!first || (pushed_subjects_ & subject::member)) return false;
  const Token* end = first;
  for (const Token* next = first;; end = ++next) {
    const Type* type = read_type(context_, next);
    const bool is_function_pointer = type && next->is(TokenKind::l_paren);
    if (!type || (is_function_pointer && !skip<TokenKind::l_paren, TokenKind::star>(next))) break;
    const Token& name = *next;
    if (is_name(name)) [[likely]] {
      ++next;
    } else if (!name.is(TokenKind::colon)) {
      break;
    }
    if (is_function_pointer) {
      type = read_function_pointer(context_, type, next, ScratchList(type_stack_));
      if (!type || !next->is(TokenKind::semicolon)) break;
    }
    if (next->is(TokenKind::semicolon)) [[likely]] {
      record.add_member(name.location, name.name, type, {});
      continue;
    }
    const bool is_array = next->is(TokenKind::l_square);
    const auto number =
        is_array || next->is(TokenKind::colon) ? small_decimal(next[1]) : std::nullopt;
    if (!number || (is_array && !next[2].is(TokenKind::r_square))) break;
    const Location bracket = next->location;
    next += is_array ? 3 : 2;
    if (!next->is(TokenKind::semicolon)) break;
    if (is_array) {
      type = derive_array(context_, bracket, type, {ArrayLength::Kind::constant, *number});
      check_depth(name.location, type);
      record.add_member(name.location, name.name, type, {});
    } else {
      record.add_bit_field(name.location, name.name, type, *number, {});
    }
  }
  if (end != first) advance_to(end);
  return end != first;
}

bool Parser::parse_plain_enumerators(EnumBuilder& enumeration) {
  const Token* const first = preprocessor_.at_hand();
  const Token* next = first;
  for (; first && is_name(*next) && next[1].is(TokenKind::equal); next += 4) {
    const std::optional<uint32_t> number = small_decimal(next[2]);
    if (!number || !next[3].is(TokenKind::comma)) break;
    enumeration.add(next->location, next->name, *number, context_.int_type, {});
  }
  if (next != first) advance_to(next);
  return next != first;
}

// Returns whether that was all of them.
bool Parser::parse_unnamed_parameters(ScratchList<Variable*>& variables) {
  const Token* const first = preprocessor_.at_hand();
  if (!first) return false;
  const Token* end = first;
  for (const Token* next = first;; end = ++next) {
    const Type* type = read_parameter_type(context_, next);
    if (!type) break;
    const bool is_last = next->is(TokenKind::r_paren);
    if (!is_last && !next->is(TokenKind::comma)) break;
    variables.add(nullptr);
    type_stack_.push_back(type);
    if (is_last) {
      advance_to(next);
      return true;
    }
  }
  if (end != first) advance_to(end);
  return false;
}

}  // namespace osmia::syntax
