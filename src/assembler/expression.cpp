#include "assembler/expression.h"

#include <charconv>

#include "isa/forms.h"

namespace osmia::assembler {
namespace {

constexpr Error<> expected_expression{"expected an expression"};
constexpr Error<std::string_view> invalid_number{"invalid number '{}'"};
constexpr Error<> invalid_character{"a character literal holds one character"};
constexpr Error<> division_by_zero{"division by zero"};
constexpr Error<> nested_too_deeply{"expression is nested too deeply"};

constexpr unsigned max_nesting = 256;

struct BinaryOperator {
  std::string_view text;
  Operation operation;
  int precedence;
};

// Longer spellings come first.
constexpr BinaryOperator binary_operators[] = {
    {"||", Operation::logical_or, 1},    {"&&", Operation::logical_and, 2},
    {"==", Operation::equal, 3},         {"!=", Operation::not_equal, 3},
    {"<>", Operation::not_equal, 3},     {"<=", Operation::less_equal, 3},
    {">=", Operation::greater_equal, 3}, {"<<", Operation::shift_left, 6},
    {">>", Operation::shift_right, 6},   {"<", Operation::less, 3},
    {">", Operation::greater, 3},        {"+", Operation::add, 4},
    {"-", Operation::subtract, 4},       {"|", Operation::bit_or, 5},
    {"!", Operation::bit_or_not, 5},     {"^", Operation::bit_xor, 5},
    {"&", Operation::bit_and, 5},        {"*", Operation::multiply, 6},
    {"/", Operation::divide, 6},         {"%", Operation::remainder, 6}};

bool is_unary(Operation operation) {
  return operation >= Operation::negate && operation <= Operation::logical_not;
}

// A unary operation takes `right`. A comparison that holds is -1.
std::optional<int64_t> compute(Operation operation, int64_t left, int64_t right) {
  const auto a = static_cast<uint64_t>(left);
  const auto b = static_cast<uint64_t>(right);
  switch (operation) {
    case Operation::negate: return -b;
    case Operation::complement: return ~b;
    case Operation::logical_not: return b == 0;
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::multiply: return a * b;
    case Operation::divide:
      if (right == 0) break;
      return right == -1 ? static_cast<int64_t>(-a) : left / right;
    case Operation::remainder:
      if (right == 0) break;
      return right == -1 ? 0 : left % right;
    case Operation::shift_left: return a << (b & 63);
    case Operation::shift_right: return a >> (b & 63);
    case Operation::bit_and: return a & b;
    case Operation::bit_or: return a | b;
    case Operation::bit_or_not: return a | ~b;
    case Operation::bit_xor: return a ^ b;
    case Operation::equal: return -(left == right);
    case Operation::not_equal: return -(left != right);
    case Operation::less: return -(left < right);
    case Operation::less_equal: return -(left <= right);
    case Operation::greater: return -(left > right);
    case Operation::greater_equal: return -(left >= right);
    case Operation::logical_and: return left && right;
    case Operation::logical_or: return left || right;
    case Operation::number:
    case Operation::symbol: break;
  }
  return std::nullopt;
}

std::optional<Value> combine(Operation operation, Value left, Value right,
                             const object::Object& object) {
  object::SymbolId base;
  if (left.symbol && right.symbol) {
    const object::Symbol& a = object.symbols[left.symbol];
    const object::Symbol& b = object.symbols[right.symbol];
    if (operation != Operation::subtract || !a.section || a.section != b.section) return {};
    left.number = left.number + a.value;
    right.number = right.number + b.value;
  } else if (left.symbol || right.symbol) {
    const bool is_offset =
        operation == Operation::add || (operation == Operation::subtract && left.symbol);
    if (!is_offset) return {};
    base = left.symbol ? left.symbol : right.symbol;
  }
  const std::optional<int64_t> number = compute(operation, left.number, right.number);
  if (!number) return {};
  return Value{base, *number};
}

}  // namespace

class ExpressionParser {
 public:
  ExpressionParser(Statement& statement, Expression::Scope& scope)
      : statement_(statement), scope_(scope) {}

  Expression parse() {
    parse_binary(1);
    return std::move(result_);
  }

 private:
  void push_number(int64_t number) { result_.terms_.push_back({Operation::number, {{}, number}}); }

  // An absolute symbol may be set again, so it means what it is now.
  void push_symbol(object::SymbolId id) {
    const object::Symbol& symbol = scope_.object().symbols[id];
    if (symbol.is_absolute) return push_number(symbol.value);
    result_.terms_.push_back({Operation::symbol, {id}});
  }

  void push_operation(const Token& at, Operation operation) {
    auto& terms = result_.terms_;
    const std::size_t first = terms.size() - (is_unary(operation) ? 1 : 2);
    if (terms[first].operation != Operation::number ||
        terms.back().operation != Operation::number) {
      terms.push_back({operation});
      return;
    }
    const auto folded = compute(operation, terms[first].value.number, terms.back().value.number);
    if (!folded) fail(at, division_by_zero);
    terms.resize(first);
    push_number(*folded);
  }

  const BinaryOperator* peek_operator() const {
    const Token& first = statement_.peek();
    if (first.kind != Token::Kind::punctuation) return nullptr;
    const Token& second = statement_.peek(1);
    const bool is_pair =
        second.kind == Token::Kind::punctuation && second.text.data() == first.end();
    const std::string_view text(first.text.data(), 1 + is_pair);
    for (const BinaryOperator& candidate : binary_operators) {
      if (text.starts_with(candidate.text)) return &candidate;
    }
    return nullptr;
  }

  void parse_binary(int min_precedence) {
    parse_unary();
    while (const BinaryOperator* found = peek_operator()) {
      if (found->precedence < min_precedence) return;
      const Token& at = statement_.take();
      if (found->text.size() == 2) statement_.take();
      parse_binary(found->precedence + 1);
      push_operation(at, found->operation);
    }
  }

  void parse_unary() {
    const Token& token = statement_.peek();
    if (token.kind != Token::Kind::punctuation) return parse_primary();
    if (++depth_ > max_nesting) fail(token, nested_too_deeply);
    if (statement_.accept('(')) {
      parse_binary(1);
      statement_.expect(')');
    } else if (statement_.accept('+')) {
      parse_unary();
    } else if (statement_.accept('-') || statement_.accept('~') || statement_.accept('!')) {
      parse_unary();
      const Operation inversion = token.is('~') ? Operation::complement : Operation::logical_not;
      push_operation(token, token.is('-') ? Operation::negate : inversion);
    } else {
      fail(token, expected_expression);
    }
    --depth_;
  }

  void parse_primary() {
    const Token& token = statement_.peek();
    if (token.kind == Token::Kind::number) {
      parse_numeric(statement_.take());
    } else if (token.kind == Token::Kind::character) {
      const std::string bytes = statement_.take_string();
      if (bytes.size() != 1) fail(token, invalid_character);
      push_number(static_cast<uint8_t>(bytes[0]));
    } else if (token.is_end() || isa::parse_register(token.text)) {
      fail(token, expected_expression);
    } else if (token.text == ".") {
      statement_.take();
      push_symbol(scope_.here());
    } else {
      push_symbol(scope_.named(statement_.take_name()));
    }
  }

  void parse_numeric(const Token& token) {
    if (const std::optional<uint64_t> number = parse_number(token.text))
      return push_number(*number);
    const char direction = token.text.back();
    const std::optional<uint64_t> label = parse_number(token.text.substr(0, token.text.size() - 1));
    if (!label || (direction != 'f' && direction != 'b')) fail(token, invalid_number, token.text);
    push_symbol(scope_.numbered(token, *label, direction == 'f'));
  }

  Statement& statement_;
  Expression::Scope& scope_;
  Expression result_;
  unsigned depth_ = 0;
};

Expression Expression::parse(Statement& statement, Scope& scope) {
  return ExpressionParser(statement, scope).parse();
}

std::optional<int64_t> Expression::constant() const {
  if (terms_.size() != 1 || terms_[0].operation != Operation::number) return std::nullopt;
  return terms_[0].value.number;
}

object::SymbolId Expression::plain_symbol() const {
  return terms_.size() == 1 ? terms_[0].value.symbol : object::SymbolId();
}

std::optional<Value> Expression::evaluate(const object::Object& object) const {
  std::vector<Value> stack;
  for (const auto& [operation, value] : terms_) {
    if (operation == Operation::symbol && object.symbols[value.symbol].is_absolute) {
      stack.push_back({{}, static_cast<int64_t>(object.symbols[value.symbol].value)});
    } else if (operation == Operation::number || operation == Operation::symbol) {
      stack.push_back(value);
    } else {
      const Value right = stack.back();
      if (!is_unary(operation)) stack.pop_back();
      const Value left = is_unary(operation) ? Value{} : stack.back();
      const std::optional<Value> result = combine(operation, left, right, object);
      if (!result) return std::nullopt;
      stack.back() = *result;
    }
  }
  return stack.back();
}

std::optional<uint64_t> parse_number(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("uUlL") + 1);
  int base = text.starts_with('0') ? 8 : 10;
  if (text.size() > 2 && base == 8) {
    const char letter = static_cast<char>(text[1] | 0x20);
    if (letter == 'x' || letter == 'b') {
      base = letter == 'x' ? 16 : 2;
      text.remove_prefix(2);
    }
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace osmia::assembler
