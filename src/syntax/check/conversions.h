#pragma once

#include "syntax/check/context.h"

// C17 6.3. Each function passes an erroneous expression on without a further report.
namespace osmia::syntax {

// Reads an lvalue, or decays an array or a function.
const Expr* value_of(Context& context, const Expr* expr);
// Converts a value between scalar types, or to void, without asking whether that is allowed.
const Expr* convert(Context& context, const Expr* value, const Type* type);

// The value after the integer promotions.
const Expr* promote(Context& context, const Expr* expr);
const Type* promoted_type(Context& context, const Type* type);
// The same, and float to double, for an argument that has no parameter type.
const Expr* promote_argument(Context& context, const Expr* expr);
const Type* promoted_argument_type(Context& context, const Type* type);
// The usual arithmetic conversions, for two promoted types.
const Type* common_type(Context& context, const Type* a, const Type* b);

// The value of an expression that is tested against zero.
const Expr* condition(Context& context, const Expr* expr);
// An expression that is evaluated only for its effects.
const Expr* discard(Context& context, const Expr* expr);

enum class Purpose : uint8_t { assigning, initializing, passing, returning };
// The value of `expr` converted as if by assignment (C17 6.5.16.1).
const Expr* convert_implicitly(Context& context, const Expr* expr, const Type* type,
                               Purpose purpose);
const Expr* explicit_cast(Context& context, Location at, const Type* type, const Expr* expr);

bool is_null_pointer_constant(const Expr* value);
// The expression under any implicit conversions and loads.
const Expr* as_written(const Expr* expr);
// The member, if the expression is an access to a bit-field.
const types::Member* bit_field_of(const Expr* expr);
// The variable that an expression names, under implicit conversions.
Variable* variable_of(const Expr* expr);
// Notes that the address of an lvalue's variable is known to the program.
void mark_address_taken(const Expr* lvalue);

// Reports a type whose objects cannot exist or be measured. `what` starts the message.
bool require_complete(Context& context, Location at, const Type* type, std::string_view what);

}  // namespace osmia::syntax
