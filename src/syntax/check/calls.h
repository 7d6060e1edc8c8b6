#pragma once

#include "syntax/check/context.h"

// Function calls (C17 6.5.2.2).
namespace osmia::syntax {

using Arguments = std::span<const Expr* const>;

// `end` is the closing parenthesis.
const Expr* make_call(Context& context, Location at, const Expr* callee, Arguments arguments,
                      Location end);
// The callee for a name that has no declaration.
const Expr* make_undeclared_callee(Context& context, Location at, Name name);

// Reports a call with fewer than `least` or more than `most` arguments.
bool require_argument_count(Context& context, Arguments arguments, std::size_t least,
                            std::size_t most, Location end);

}  // namespace osmia::syntax
