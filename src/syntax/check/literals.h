#pragma once

#include <span>

#include "lex/token.h"
#include "syntax/check/context.h"

// Gives literals their types (C17 6.4.4 and 6.4.5).
namespace osmia::syntax {

const Expr* make_number(Context& context, const lex::Token& token);
const Expr* make_character(Context& context, const lex::Token& token);
const Expr* make_string(Context& context, std::span<const lex::Token> tokens);
// A string literal with elements of type `element`, which is one byte wide.
const Expr* make_text(Context& context, Location at, std::string_view text, const Type* element);

}  // namespace osmia::syntax
