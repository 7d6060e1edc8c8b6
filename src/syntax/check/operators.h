#pragma once

#include "lex/token.h"
#include "syntax/check/context.h"

// Checks the operands of C's operators (C17 6.5.3 to 6.5.17), and builds their nodes.
namespace osmia::syntax {

// Any infix operator: arithmetic, comparison, logical, assignment or comma.
const Expr* make_infix(Context& context, const lex::Token& op, const Expr* left, const Expr* right);
// One of + - ~ ! * & ++ --.
const Expr* make_prefix(Context& context, const lex::Token& op, const Expr* operand);
const Expr* make_postfix(Context& context, const lex::Token& op, const Expr* operand);
// `if_true` is null in `a ?: b`.
const Expr* make_conditional(Context& context, Location at, const Expr* test, const Expr* if_true,
                             const Expr* if_false);

const Expr* make_binary(Context& context, Location at, BinaryOp op, const Expr* left,
                        const Expr* right);
const Expr* make_assignment(Context& context, Location at, const Expr* target, const Expr* value);
// Evaluates `first` if it has side effects, and then gives the value of `second`.
const Expr* make_sequence(Context& context, const Expr* first, const Expr* second);

// Reports an expression that cannot be assigned to.
bool require_modifiable(Context& context, Location at, const Expr* target);

}  // namespace osmia::syntax
