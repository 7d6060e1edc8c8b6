#pragma once

#include <vector>

#include "syntax/check/context.h"

namespace osmia::syntax {

// Writes a builtin out in C's own operators, which then fold and lower as any others do.
class Expansion {
 public:
  Expansion(Context& context, Location at);

  // Evaluates `value` now. What it gives may be used any number of times.
  const Expr* hold(const Expr* value);
  void run(const Expr* effect);

  const Expr* binary(BinaryOp op, const Expr* left, const Expr* right);
  const Expr* choose(const Expr* test, const Expr* if_true, const Expr* if_false);
  const Expr* number(const Type* type, UInt128 value);
  const Expr* as(const Type* type, const Expr* value);
  // The steps so far, and then `result` as a value of `type`.
  const Expr* finish(const Type* type, const Expr* result);

 private:
  Context& context_;
  Location location_;
  ScopedValue<unsigned> is_quiet_;  // the program did not write these operators
  std::vector<const Expr*> steps_;
};

}  // namespace osmia::syntax
