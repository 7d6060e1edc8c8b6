#pragma once

#include "syntax/check/calls.h"

// Functions that the compiler knows. Their names are found through NameEntry::keyword.
namespace osmia::syntax {

// Values of NameEntry::keyword from here on belong to builtins; lower ones are keywords.
constexpr uint16_t first_builtin = 256;

void register_builtins(NameTable& names);
// For __has_builtin.
bool is_builtin_spelling(std::string_view name);
// Whether the name is one such as __builtin_expect, which needs no declaration.
bool is_builtin(Name name);
// Whether the builtin looks only at the form or the type of its arguments.
bool has_unevaluated_arguments(Name name);

const Expr* make_builtin_call(Context& context, Location at, Name name, Arguments arguments,
                              Location end);

// A call of the C library's memcpy or the like, as a builtin; null for any other function.
const Expr* make_library_builtin(Context& context, Location at, const Function& function,
                                 Arguments arguments);
// Whether it is the C library's abort or the like.
bool is_noreturn_library_function(const Function& function);
// Null if the C library has no function of this name that is known here.
const Type* library_function_type(Context& context, Name name);

const Expr* make_bit_cast(Context& context, Location at, const Type* type, const Expr* operand);
const Expr* make_unsupported(Context& context, Location at, const Type* type,
                             std::string_view message);

}  // namespace osmia::syntax
