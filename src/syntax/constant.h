#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "syntax/ast/node.h"
#include "target/target.h"

namespace osmia::syntax {

struct Declaration;
struct Expr;
struct StringLiteral;

// A scalar that is known before the program runs.
struct Constant {
  // An integer, extended as its type asks; or the offset from `symbol` or `string`, if one is set.
  UInt128 integer = 0;
  double floating = 0;  // if the expression has a floating type
  const Declaration* symbol = nullptr;
  const StringLiteral* string = nullptr;

  bool is_address() const { return symbol || string; }
};

enum class Folding : uint8_t {
  // The expression could also run. What would be relocated, or might still become a constant for
  // __builtin_constant_p, is left alone.
  optional,
  // The same, but members lie where this program's own types put them.
  local_layout,
  // The language needs a constant here: local layout, and __builtin_constant_p answers now.
  required,
};

// Folds a scalar expression as GNU C does, reading `const` variables and string literals. Gives
// nothing if it has side effects, or if its value is unknown.
std::optional<Constant> evaluate(const Expr& expr, const target::Target& target, Folding folding);

// The same, for a result that is a plain integer.
std::optional<UInt128> evaluate_integer(const Expr& expr, const target::Target& target,
                                        Folding folding);
// The string that a pointer points to, without its terminator, if that cannot change.
std::optional<std::string> evaluate_text(const Expr& pointer, const target::Target& target);

}  // namespace osmia::syntax
