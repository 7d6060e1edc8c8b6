// Members and parameters of the simplest forms, which are most of a generated header. These look at
// the tokens that are at hand, and leave whatever needs a second thought to the general grammar.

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

}  // namespace

std::optional<uint32_t> small_decimal(const Token& token) {
  if (!token.is(TokenKind::number)) return {};
  const std::string_view digits = token.name.text();
  if (digits.size() > 9 || (digits.size() > 1 && digits.front() == '0')) return {};
  uint32_t value = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9') return {};
    value = 10 * value + (digit - '0');
  }
  return value;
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
    if (!type || !is_name(*next)) break;
    const Token& name = *next++;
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

// Returns whether that was all of them.
bool Parser::parse_unnamed_parameters(ScratchList<Variable*>& variables) {
  const Token* const first = preprocessor_.at_hand();
  if (!first) return false;
  const Token* end = first;
  for (const Token* next = first;; end = ++next) {
    const Type* type = read_type(context_, next);
    if (!type || type->is_void() || type->is_array() || type->is_function()) break;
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
