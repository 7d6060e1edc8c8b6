// Primary expressions that begin with a keyword.

#include "syntax/builtins/builtins.h"
#include "syntax/check/access.h"
#include "syntax/check/conversions.h"
#include "syntax/check/function_builder.h"
#include "syntax/check/literals.h"
#include "syntax/parser/parser.h"
#include "types/compatibility.h"

namespace osmia::syntax {
namespace {

constexpr Error<TypeName> no_association{
    "controlling expression type {} not compatible with any generic association type"};
constexpr Error<TypeName> repeated_association{
    "type {} in generic association compatible with previously specified type"};
constexpr Error<> repeated_default{"duplicate default generic association"};

}  // namespace

const Expr* Parser::parse_keyword_expression() {
  const Nesting nesting(*this);
  switch (keyword_of(token_)) {
    case Keyword::generic: return parse_generic_selection();
    case Keyword::choose_expr: return parse_choose_expr();
    case Keyword::bit_cast: return parse_bit_cast();
    case Keyword::offsetof_: return parse_offsetof();
    case Keyword::types_compatible_p: return parse_types_compatible();
    case Keyword::va_arg_: return parse_va_arg();
    case Keyword::true_: return context_.make_integer(advance(), context_.bool_type, 1);
    case Keyword::false_: return context_.make_integer(advance(), context_.bool_type, 0);
    case Keyword::nullptr_:
      return convert(context_, context_.make_integer(advance(), context_.int_type, 0),
                     context_.types.nullptr_type());
    case Keyword::function_name:
      return make_text(context_, advance(),
                       context_.function ? context_.function->function().name.text() : "",
                       context_.types.qualified(context_.char_type, {.is_const = true}));
    default: fail_expected("expression");
  }
}

const Expr* Parser::parse_unevaluated_if(bool is_unevaluated) {
  const ScopedValue depth(context_.unevaluated_depth, context_.unevaluated_depth + is_unevaluated);
  return parse_assignment();
}

const Expr* Parser::parse_generic_selection() {
  const Location location = advance();
  expect(TokenKind::l_paren);
  const Type* selector = is_type_start(token_) ? parse_type_name()
                                               : context_.types.unqualified(adjust_parameter_type(
                                                     context_, parse_unevaluated_if(true)->type));
  expect(TokenKind::comma);

  std::vector<const Type*> seen;
  const Expr* chosen = nullptr;
  const Expr* fallback = nullptr;
  do {
    const Location item = token_.location;
    if (accept(Keyword::default_)) {
      if (fallback) context_.report(item, repeated_default);
      expect(TokenKind::colon);
      // A later association may still be chosen.
      const ScopedValue may_be_dead(context_.conditional_depth, context_.conditional_depth + 1);
      fallback = parse_unevaluated_if(chosen != nullptr);
      continue;
    }
    const Type* type = nullptr;
    {
      const ScopedValue is_in_association(is_in_association_, true);
      type = parse_type_name();
    }
    expect(TokenKind::colon);
    for (const Type* earlier : seen) {
      if (are_compatible(earlier, type)) context_.report(item, repeated_association, type);
    }
    if (!type->is_error()) seen.push_back(type);
    const bool matches = !chosen && are_compatible(type, selector);
    const Expr* value = parse_unevaluated_if(!matches);
    if (matches) chosen = value;
  } while (accept(TokenKind::comma));
  expect(TokenKind::r_paren);

  if (selector->is_error()) return context_.error_at(location);
  if (!chosen && !fallback) return context_.fail(location, no_association, selector);
  return as_parenthesized(chosen ? chosen : fallback);
}

const Expr* Parser::parse_choose_expr() {
  const Location location = advance();
  expect(TokenKind::l_paren);
  const auto test = parse_integer_constant();
  const bool is_first = test && test->value != 0;
  expect(TokenKind::comma);
  const Expr* first = parse_unevaluated_if(!is_first);
  expect(TokenKind::comma);
  const Expr* second = parse_unevaluated_if(is_first);
  expect(TokenKind::r_paren);
  return test ? as_parenthesized(is_first ? first : second) : context_.error_at(location);
}

const Expr* Parser::parse_bit_cast() {
  const Location location = advance();
  expect(TokenKind::l_paren);
  const Type* type = parse_type_name();
  expect(TokenKind::comma);
  const Expr* operand = parse_assignment();
  expect(TokenKind::r_paren);
  return make_bit_cast(context_, location, type, operand);
}

const Expr* Parser::parse_offsetof() {
  const Location location = advance();
  expect(TokenKind::l_paren);
  OffsetBuilder builder(context_, location, parse_type_name());
  expect(TokenKind::comma);
  do {
    const Token name = expect_name();
    builder.add_member(name.location, name.name);
    while (at(TokenKind::l_square)) {
      const Location open = advance();
      builder.add_index(open, parse_expression());
      expect(TokenKind::r_square);
    }
  } while (accept(TokenKind::period));
  expect(TokenKind::r_paren);
  return as_parenthesized(builder.result());
}

const Expr* Parser::parse_types_compatible() {
  const Location location = advance();
  expect(TokenKind::l_paren);
  const Type* first = parse_type_name();
  expect(TokenKind::comma);
  const Type* second = parse_type_name();
  expect(TokenKind::r_paren);
  return context_.make_integer(location, context_.int_type,
                               are_compatible_unqualified(first, second));
}

const Expr* Parser::parse_va_arg() {
  const Location location = advance();
  expect(TokenKind::l_paren);
  parse_assignment();
  expect(TokenKind::comma);
  const Type* type = context_.types.unqualified(parse_type_name());
  expect(TokenKind::r_paren);
  if (!require_complete(context_, location, type, "va_arg of")) return context_.error_at(location);
  return make_unsupported(context_, location, type,
                          "variadic functions (va_arg) are not supported in BPF programs");
}

}  // namespace osmia::syntax
