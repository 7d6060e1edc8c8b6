#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "assembler/statement.h"
#include "object/object.h"

namespace osmia::assembler {

enum class Operation : uint8_t {
  number,
  symbol,
  negate,
  complement,
  logical_not,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_or_not,
  bit_xor,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  logical_and,
  logical_or,
};

// A number, or a distance from a symbol.
struct Value {
  object::SymbolId symbol;
  int64_t number = 0;
};

// An expression in postfix order. It is kept until its labels have their final places.
class Expression {
 public:
  // Gives the names in an expression their meaning.
  class Scope {
   public:
    virtual object::SymbolId named(std::string_view name) = 0;
    virtual object::SymbolId here() = 0;
    // As in `1f` and `1b`.
    virtual object::SymbolId numbered(const Token& reference, uint64_t number, bool is_forward) = 0;
    virtual const object::Object& object() const = 0;

   protected:
    ~Scope() = default;
  };

  // Operators have the precedence of GNU as, which is not that of C.
  static Expression parse(Statement& statement, Scope& scope);

  // The value, if it is written with numbers alone.
  std::optional<int64_t> constant() const;
  // The symbol, if that is all there is.
  object::SymbolId plain_symbol() const;
  // Nothing if the value is not known yet, or no relocation could give it.
  std::optional<Value> evaluate(const object::Object& object) const;

 private:
  friend class ExpressionParser;

  struct Term {
    Operation operation;
    Value value;
  };

  std::vector<Term> terms_;
};

// The value of a number token, without a suffix such as `ULL`.
std::optional<uint64_t> parse_number(std::string_view text);

}  // namespace osmia::assembler
