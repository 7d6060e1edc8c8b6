#include "preprocess/condition.h"

#include "lex/literal.h"
#include "support/fatal.h"

namespace osmia::preprocess {
namespace {

constexpr Error<> expected_value{"expected value in expression"};
constexpr Error<> invalid_start{"invalid token at start of a preprocessor expression"};
constexpr Error<> invalid_operator{
    "token is not a valid binary operator in a preprocessor subexpression"};
constexpr Error<std::string_view> expected{"expected '{}' in preprocessor expression"};
constexpr Error<> floating_point{"floating point literal in preprocessor expression"};
constexpr Error<> division_by_zero{"division by zero in preprocessor expression"};
constexpr Error<Name> undefined_function{"function-like macro '{}' is not defined"};
constexpr Warning<Name> undefined{"undef", "'{}' is not defined, evaluates to 0"};

constexpr unsigned max_depth = 4096;

struct Value {
  uint64_t bits = 0;
  bool is_unsigned = false;
};

Value truth(bool holds) { return {holds ? 1U : 0U}; }

// Zero for a token that is no binary operator.
int precedence_of(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case star:
    case slash:
    case percent: return 12;
    case plus:
    case minus: return 11;
    case less_less:
    case greater_greater: return 10;
    case less:
    case greater:
    case less_equal:
    case greater_equal: return 9;
    case equal_equal:
    case exclaim_equal: return 8;
    case amp: return 7;
    case caret: return 6;
    case pipe: return 5;
    case amp_amp: return 4;
    case pipe_pipe: return 3;
    case question: return 2;
    case comma: return 1;
    default: return 0;
  }
}

Value divide(bool wants_remainder, Value left, Value right, bool is_unsigned) {
  if (right.bits == 0) return {0, is_unsigned};
  if (is_unsigned) return {wants_remainder ? left.bits % right.bits : left.bits / right.bits, true};
  // In 128 bits, the least number divided by -1 does not trap.
  const __int128_t a = static_cast<int64_t>(left.bits);
  const __int128_t b = static_cast<int64_t>(right.bits);
  return {static_cast<uint64_t>(wants_remainder ? a % b : a / b)};
}

Value apply(TokenKind operation, Value left, Value right) {
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  const uint64_t a = left.bits;
  const uint64_t b = right.bits;
  const bool is_less = is_unsigned ? a < b : static_cast<int64_t>(a) < static_cast<int64_t>(b);
  using enum TokenKind;
  switch (operation) {
    case star: return {a * b, is_unsigned};
    case slash:
    case percent: return divide(operation == percent, left, right, is_unsigned);
    case plus: return {a + b, is_unsigned};
    case minus: return {a - b, is_unsigned};
    case less_less: return {b < 64 ? a << b : 0, left.is_unsigned};
    case greater_greater: {
      const uint64_t count = b < 64 ? b : 63;
      return {left.is_unsigned ? a >> count : static_cast<int64_t>(a) >> count, left.is_unsigned};
    }
    case less: return truth(is_less);
    case greater: return truth(!is_less && a != b);
    case less_equal: return truth(is_less || a == b);
    case greater_equal: return truth(!is_less);
    case equal_equal: return truth(a == b);
    case exclaim_equal: return truth(a != b);
    case amp: return {a & b, is_unsigned};
    case caret: return {a ^ b, is_unsigned};
    case pipe: return {a | b, is_unsigned};
    case amp_amp: return truth(a != 0 && b != 0);
    case pipe_pipe: return truth(a != 0 || b != 0);
    default: return right;
  }
}

// `is_live` is false in an operand that is not evaluated. After an error, the line seems to end.
class Evaluator {
 public:
  Evaluator(Expander& expander, MacroTable& macros, const Context& context)
      : expander_(expander), macros_(macros), context_(context) {}

  int64_t evaluate() {
    advance();
    const Value value = binary(1, true);
    if (!token_.is(TokenKind::end_of_line)) fail(invalid_operator);
    return has_failed_ ? 0 : static_cast<int64_t>(value.bits);
  }

 private:
  void advance() {
    if (!has_failed_) token_ = expander_.next();
  }

  Value give_up() {
    has_failed_ = true;
    token_.kind = TokenKind::end_of_line;
    return {};
  }

  template <class... Args>
  Value fail(Error<Args...> error, const std::type_identity_t<Args>&... args) {
    if (!has_failed_) context_.diagnostics.report(token_.location, error, args...);
    return give_up();
  }

  void expect(TokenKind kind) {
    if (!token_.is(kind)) fail(expected, lex::spelling(kind));
    advance();
  }

  Value binary(int least_precedence, bool is_live) {
    if (++depth_ > max_depth) {
      throw Fatal(token_.location, "preprocessor expression is nested too deeply");
    }
    Value left = unary(is_live);
    while (precedence_of(token_.kind) >= least_precedence) {
      const Token operation = token_;
      advance();
      left = operation.is(TokenKind::question) ? choose(left.bits != 0, is_live)
                                               : operate(operation, left, is_live);
    }
    --depth_;
    return left;
  }

  Value choose(bool condition, bool is_live) {
    const Value yes = binary(1, is_live && condition);
    expect(TokenKind::colon);
    const Value no = binary(precedence_of(TokenKind::question), is_live && !condition);
    return {condition ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
  }

  Value operate(const Token& operation, Value left, bool is_live) {
    const bool is_decided =
        operation.is(left.bits != 0 ? TokenKind::pipe_pipe : TokenKind::amp_amp);
    const Value right = binary(precedence_of(operation.kind) + 1, is_live && !is_decided);
    const bool divides = operation.is(TokenKind::slash) || operation.is(TokenKind::percent);
    if (divides && right.bits == 0 && is_live) {
      token_.location = operation.location;
      return fail(division_by_zero);
    }
    return apply(operation.kind, left, right);
  }

  Value unary(bool is_live) {
    constexpr int tighter_than_binary = 13;
    using enum TokenKind;
    const TokenKind kind = token_.kind;
    switch (kind) {
      case identifier: return is_word(token_, "defined") ? defined() : name(is_live);
      case number:
      case character: return literal();
      case l_paren: {
        advance();
        const Value value = binary(1, is_live);
        expect(r_paren);
        return value;
      }
      case plus:
      case minus:
      case tilde:
      case exclaim: {
        advance();
        const auto [bits, is_unsigned] = binary(tighter_than_binary, is_live);
        if (kind == exclaim) return truth(bits == 0);
        return {kind == minus ? -bits : kind == tilde ? ~bits : bits, is_unsigned};
      }
      case end_of_line:
      case r_paren: return fail(expected_value);
      default: return fail(invalid_start);
    }
  }

  Value literal() {
    Value value;
    if (token_.is(TokenKind::number)) {
      const auto number = lex::read_number(token_, context_.diagnostics);
      if (!number) return give_up();
      if (number->is_floating) return fail(floating_point);
      value = {number->integer, number->is_unsigned || number->integer > INT64_MAX};
    } else {
      const auto character = lex::read_character(token_, context_.language, context_.diagnostics);
      if (!character) return give_up();
      const lex::Encoding encoding = character->encoding;
      value = {static_cast<uint64_t>(character->value),
               encoding != lex::Encoding::plain && encoding != lex::Encoding::wide};
    }
    advance();
    return value;
  }

  Value name(bool is_live) {
    const Token word = token_;
    advance();
    if (context_.language.standard >= lex::Standard::c23 &&
        (is_word(word, "true") || is_word(word, "false"))) {
      return truth(is_word(word, "true"));
    }
    if (token_.is(TokenKind::l_paren)) {
      token_.location = word.location;
      return fail(undefined_function, word.name);
    }
    if (is_live) context_.diagnostics.report(word.location, undefined, word.name);
    return {};
  }

  Value defined() {
    token_ = expander_.next_unexpanded();
    const bool has_parentheses = token_.is(TokenKind::l_paren);
    if (has_parentheses) token_ = expander_.next_unexpanded();
    if (!check_macro_name(token_, context_.diagnostics)) return give_up();
    const Value value = truth(macros_.is_defined(token_.name));
    advance();
    if (has_parentheses) expect(TokenKind::r_paren);
    return value;
  }

  Expander& expander_;
  MacroTable& macros_;
  const Context& context_;
  Token token_;
  unsigned depth_ = 0;
  bool has_failed_ = false;
};

}  // namespace

int64_t evaluate_condition(std::span<const Token> line, Location directive, Expander& expander,
                           MacroTable& macros, const Context& context) {
  expander.begin_line(line, line.empty() ? directive : line.back().location);
  const int64_t value = Evaluator(expander, macros, context).evaluate();
  expander.end_line();
  return value;
}

}  // namespace osmia::preprocess
