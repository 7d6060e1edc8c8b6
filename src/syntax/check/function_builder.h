#pragma once

#include "syntax/check/context.h"
#include "syntax/check/jumps.h"

namespace osmia::syntax {

// Collects the statements and variables of one function's body (C17 6.8).
class FunctionBuilder {
 public:
  FunctionBuilder(Context& context, Function& function, std::span<Variable* const> parameters);

  Function& function() { return function_; }
  Jumps& jumps() { return jumps_; }

  // Where a block began.
  struct Mark {
    std::size_t statements;
    std::size_t locals;
    std::size_t literals;
    Jumps::Mark jumps;
  };
  Mark begin_block() const {
    return {statements_.size(), locals_.size(), literals_.size(), jumps_.mark()};
  }
  const Block* end_block(const Mark& mark, Location begin, Location end);
  // The same, without a Block around a single statement.
  const Stmt* end_substatement(const Mark& mark, Location at);
  const Expr* end_statement_expression(const Mark& mark, Location begin, Location end);

  void add(const Stmt* statement) { statements_.push_back(statement); }
  const Stmt* last_statement() const { return statements_.empty() ? nullptr : statements_.back(); }
  void add_expression(const Expr* expr);
  void add_return(Location at, const Expr* value);
  // Gives an automatic variable its number and its block.
  void add_local(Variable& variable);
  void add_literal(Variable& variable);
  // Ends the declaration of an automatic variable.
  void add_declaration(Variable& variable);

  // Reports the unused names of the current scope.
  void warn_about_unused(std::span<const Scopes::Local> scope);
  void finish(const Block* body);

 private:
  Block* make_block(const Mark& mark, Location begin, Location end);
  void settle_expressions(std::size_t first);
  const Expr* checked_result(Location at, const Expr* value);

  Context& context_;
  Function& function_;
  Jumps jumps_;
  std::vector<const Stmt*> statements_;
  std::vector<const Variable*> locals_;
  std::vector<const Variable*> literals_;
  unsigned errors_before_;
};

}  // namespace osmia::syntax
