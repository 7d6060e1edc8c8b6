#pragma once

#include "lex/token.h"
#include "syntax/check/context.h"

// Warnings about expressions that are valid but probably not what was meant. Builds use -Werror,
// so each is given only where clang gives it too.
namespace osmia::syntax {

// The value of `expr`, as it was written, is not used: it is a statement, or left of a comma.
void note_discarded(Context& context, const Expr* expr);

// Whether a test may leave code dead, where nothing is said about undefined behaviour.
bool may_be_constant(Context& context, const Expr* test);

void warn_about_condition(Context& context, const Expr* test);
// `test` is a condition, or an operand of `!`, `&&` or `||`.
void warn_about_truth(Context& context, const Expr* test);
void warn_about_precedence(Context& context, const lex::Token& op, const Expr* left,
                           const Expr* right);
// The operands have been promoted.
void warn_about_comparison(Context& context, Location at, BinaryOp op, const Expr* left,
                           const Expr* right);
void warn_about_right_operand(Context& context, Location at, BinaryOp op, const Type* type,
                              const Expr* right);
void warn_about_self_assignment(Context& context, Location at, const Expr* target,
                                const Expr* value);
void warn_about_subscript(Context& context, Location at, const Expr* pointer, const Expr* index);
void warn_about_result(Context& context, const Expr* value);
void warn_deprecated(Context& context, Location at, Name name, std::string_view message);
// Ends a file-scope declaration.
void report_deprecated_uses(Context& context);

}  // namespace osmia::syntax
