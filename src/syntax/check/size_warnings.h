#pragma once

#include "syntax/check/context.h"

// Warnings about sizes that are probably wrong. As elsewhere, only where clang gives them too.
namespace osmia::syntax {

// `size` is the result of `sizeof operand`.
void note_measured(Context& context, const Expr* size, const Expr* operand);

void warn_about_size_quotient(Context& context, Location at, const Expr* left, const Expr* right);
// `call` is of memcpy or its kin, whose last argument counts bytes.
void warn_about_byte_count(Context& context, const BuiltinCall& call);
// `field` is null for a store to anything else.
void warn_about_bit_field_store(Context& context, const types::Member* field, const Expr* value);

}  // namespace osmia::syntax
