// Expressions (C17 6.5).

#include "syntax/builtins/builtins.h"
#include "syntax/check/access.h"
#include "syntax/check/calls.h"
#include "syntax/check/conversions.h"
#include "syntax/check/expression_warnings.h"
#include "syntax/check/function_builder.h"
#include "syntax/check/literals.h"
#include "syntax/check/operators.h"
#include "syntax/parser/parser.h"

namespace osmia::syntax {

using lex::TokenKind;

namespace {

constexpr Error<> label_address{"use of the address of a label outside a function"};
constexpr Error<> complex_numbers{"complex numbers are not supported"};
constexpr Error<> raw_string{
    "raw string literal is malformed, or needs a GNU dialect from gnu99 on"};
constexpr Error<> wide_text{"a wide string literal is not allowed here"};
constexpr Error<Name> builtin_not_called{"builtin function '{}' must be directly called"};

// Zero for a token that is not a binary operator.
int precedence_of(TokenKind kind) {
  switch (kind) {
    case TokenKind::pipe_pipe: return 1;
    case TokenKind::amp_amp: return 2;
    case TokenKind::pipe: return 3;
    case TokenKind::caret: return 4;
    case TokenKind::amp: return 5;
    case TokenKind::equal_equal:
    case TokenKind::exclaim_equal: return 6;
    case TokenKind::less:
    case TokenKind::greater:
    case TokenKind::less_equal:
    case TokenKind::greater_equal: return 7;
    case TokenKind::less_less:
    case TokenKind::greater_greater: return 8;
    case TokenKind::plus:
    case TokenKind::minus: return 9;
    case TokenKind::star:
    case TokenKind::slash:
    case TokenKind::percent: return 10;
    default: return 0;
  }
}

bool is_assignment(TokenKind kind) {
  return kind >= TokenKind::equal && kind <= TokenKind::greater_greater_equal;
}

}  // namespace

const Expr* Parser::parse_expression() {
  const Expr* left = parse_assignment();
  while (at(TokenKind::comma)) {
    const Token op = token_;
    advance();
    left = make_infix(context_, op, left, parse_assignment());
  }
  return left;
}

const Expr* Parser::parse_assignment() {
  const Expr* left = parse_conditional();
  if (!is_assignment(token_.kind)) return left;
  const Nesting nesting(*this);
  const Token op = token_;
  advance();
  return make_infix(context_, op, left, parse_assignment());
}

// A chain `a ? b : c ? d : e` is read in a loop, and built from its end.
const Expr* Parser::parse_conditional() {
  const Expr* last = parse_binary(parse_cast(), 1);
  if (!at(TokenKind::question)) return last;

  struct Choice {
    Location location;
    const Expr* test;
    const Expr* if_true;
  };
  const Nesting nesting(*this);
  const ScopedValue conditional_depth(context_.conditional_depth, context_.conditional_depth);
  std::vector<Choice> choices;
  while (at(TokenKind::question)) {
    const Location location = advance();
    if (may_be_constant(context_, last)) ++context_.conditional_depth;
    choices.push_back({location, last, at(TokenKind::colon) ? nullptr : parse_expression()});
    expect(TokenKind::colon);
    last = parse_binary(parse_cast(), 1);
  }
  for (auto choice = choices.rbegin(); choice != choices.rend(); ++choice) {
    last = make_conditional(context_, choice->location, choice->test, choice->if_true, last);
  }
  return last;
}

const Expr* Parser::parse_binary(const Expr* left, int lowest_precedence) {
  for (int precedence; (precedence = precedence_of(token_.kind)) >= lowest_precedence;) {
    const Token op = token_;
    advance();
    const bool may_be_dead =
        precedence <= precedence_of(TokenKind::amp_amp) && may_be_constant(context_, left);
    const ScopedValue conditional_depth(context_.conditional_depth,
                                        context_.conditional_depth + may_be_dead);
    left = make_infix(context_, op, left, parse_binary(parse_cast(), precedence + 1));
  }
  return left;
}

const Expr* Parser::parse_cast() {
  if (!at(TokenKind::l_paren) || !is_type_start(peek())) return parse_unary();
  const Nesting nesting(*this);
  const Location location = advance();
  const Type* type = parse_type_name();
  expect(TokenKind::r_paren);
  if (at(TokenKind::l_brace)) return parse_postfix(parse_compound_literal(location, type));
  return explicit_cast(context_, location, type, parse_cast());
}

const Expr* Parser::parse_unary() {
  const Token op = token_;
  switch (op.kind) {
    case TokenKind::plus_plus:
    case TokenKind::minus_minus:
    case TokenKind::amp:
    case TokenKind::star:
    case TokenKind::plus:
    case TokenKind::minus:
    case TokenKind::tilde:
    case TokenKind::exclaim: {
      const Nesting nesting(*this);
      const ScopedValue is_under_address_of(context_.is_under_address_of,
                                            context_.is_under_address_of || at(TokenKind::amp));
      advance();
      return make_prefix(context_, op, parse_cast());
    }
    case TokenKind::amp_amp: {
      if (!context_.function) fail(op.location, label_address);
      advance();
      const Token name = expect_name();
      return context_.function->jumps().make_label_address(name.location, name.name);
    }
    default: break;
  }
  switch (keyword_of(op)) {
    case Keyword::sizeof_:
    case Keyword::alignof_:
    case Keyword::countof: return parse_measure();
    case Keyword::extension: {
      const Nesting nesting(*this);
      advance();
      return parse_cast();
    }
    case Keyword::complex_part: fail(op.location, complex_numbers);
    default: return parse_postfix(parse_primary());
  }
}

const Expr* Parser::parse_measure() {
  const Nesting nesting(*this);
  const Measure what = at(Keyword::sizeof_)   ? Measure::size
                       : at(Keyword::countof) ? Measure::count
                                              : Measure::alignment;
  const Location location = advance();
  const ScopedValue is_unevaluated(context_.unevaluated_depth, context_.unevaluated_depth + 1);
  if (!at(TokenKind::l_paren) || !is_type_start(peek()))
    return measure(context_, location, what, parse_unary());
  const Location open = advance();
  // The lengths of arrays in a type name are evaluated.
  --context_.unevaluated_depth;
  const Type* type = parse_type_name();
  ++context_.unevaluated_depth;
  expect(TokenKind::r_paren);
  if (!at(TokenKind::l_brace)) return measure(context_, location, what, type);
  return measure(context_, location, what, parse_postfix(parse_compound_literal(open, type)));
}

// Reads from the opening parenthesis, and gives the location of the closing one.
Location Parser::parse_arguments(ScratchList<const Expr*>& arguments) {
  const Nesting nesting(*this);
  ++context_.call_count;
  advance();
  if (!at(TokenKind::r_paren)) {
    do arguments.add(parse_assignment());
    while (accept(TokenKind::comma));
  }
  return expect(TokenKind::r_paren);
}

const Expr* Parser::parse_postfix(const Expr* operand) {
  for (;;) {
    const Token op = token_;
    switch (op.kind) {
      case TokenKind::l_square: {
        const Nesting nesting(*this);
        advance();
        operand = make_subscript(context_, op.location, operand, parse_expression());
        expect(TokenKind::r_square);
        break;
      }
      case TokenKind::l_paren: {
        ScratchList<const Expr*> arguments(argument_stack_);
        const Location end = parse_arguments(arguments);
        operand = make_call(context_, operand->location, operand, arguments.items(), end);
        break;
      }
      case TokenKind::period:
      case TokenKind::arrow: {
        advance();
        const Token name = expect_name();
        operand = make_member_access(context_, name.location, operand, op.is(TokenKind::arrow),
                                     name.name);
        break;
      }
      case TokenKind::plus_plus:
      case TokenKind::minus_minus:
        advance();
        operand = make_postfix(context_, op, operand);
        break;
      default: return operand;
    }
  }
}

const Expr* Parser::parse_primary() {
  const Token token = token_;
  switch (token.kind) {
    case TokenKind::identifier: return at_name() ? parse_name() : parse_keyword_expression();
    case TokenKind::number: advance(); return make_number(context_, token);
    case TokenKind::character: advance(); return make_character(context_, token);
    case TokenKind::string: return parse_string();
    case TokenKind::l_paren: {
      const Nesting nesting(*this);
      advance();
      const Expr* inner =
          at(TokenKind::l_brace) ? parse_statement_expression(token.location) : parse_expression();
      expect(TokenKind::r_paren);
      return as_parenthesized(inner);
    }
    default: fail_expected("expression");
  }
}

const Expr* Parser::parse_name() {
  const Name name = token_.name;
  const Location location = advance();
  const Binding* binding = context_.scopes.find(name);
  const bool is_called = at(TokenKind::l_paren);
  if (name->keyword && is_builtin(name) && (is_called || !binding)) {
    if (!is_called) return context_.fail(location, builtin_not_called, name);
    ScratchList<const Expr*> arguments(argument_stack_);
    Location end;
    {
      const ScopedValue is_unevaluated(
          context_.unevaluated_depth, context_.unevaluated_depth + has_unevaluated_arguments(name));
      end = parse_arguments(arguments);
    }
    return make_builtin_call(context_, location, name, arguments.items(), end);
  }
  if (!binding && at(TokenKind::string) && name.text().ends_with('R')) fail(location, raw_string);
  return !binding && is_called ? make_undeclared_callee(context_, location, name)
                               : make_identifier(context_, location, name);
}

const Expr* Parser::parse_string() {
  ScratchList<Token> tokens(string_tokens_);
  for (; at(TokenKind::string); advance()) tokens.add(token_);
  return make_string(context_, tokens.items());
}

// A narrow string literal, without its terminator.
std::string_view Parser::parse_text() {
  if (!at(TokenKind::string)) fail_expected("string literal");
  const auto* literal = parse_string()->as<StringLiteral>();
  if (!literal) throw Abandoned{};
  if (literal->type->array()->element()->size() != 1) fail(literal->location, wide_text);
  return literal->bytes.substr(0, literal->bytes.size() - 1);
}

// Generated headers hold tens of thousands of plain decimal numbers, which need no tree.
bool Parser::accept_lone_number(uint32_t& value) {
  const std::optional<uint32_t> number = small_decimal(token_);
  if (!number) return false;
  value = *number;
  const TokenKind next = peek().kind;
  if (next != TokenKind::comma && next != TokenKind::semicolon && next != TokenKind::r_square)
    return false;
  advance();
  return true;
}

std::optional<Parser::IntegerValue> Parser::parse_integer_constant() {
  if (uint32_t number = 0; accept_lone_number(number))
    return IntegerValue{number, context_.int_type};
  const Expr* expr = promote(context_, parse_conditional());
  const auto value = context_.require_integer(expr);
  if (!value) return {};
  return IntegerValue{*value, expr->type};
}

}  // namespace osmia::syntax
