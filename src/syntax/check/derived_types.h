#pragma once

#include "syntax/check/context.h"

// The types that declarators derive from others (C17 6.7.6). An invalid one is reported, and
// becomes the error type.
namespace osmia::syntax {

struct ArrayLength {
  enum class Kind : uint8_t { missing, constant, variable, invalid };
  Kind kind = Kind::missing;
  uint64_t value = 0;
  const Expr* expression = nullptr;  // of a variable length
};

ArrayLength array_length(Context& context, const Expr* length);
const Type* derive_array(Context& context, Location at, const Type* element, ArrayLength length);
const Type* derive_function(Context& context, Location at, const Type* result,
                            std::span<const Type* const> parameters, types::FunctionFlags flags);
const Type* qualify(Context& context, Location at, const Type* type, types::Qualifiers qualifiers);
// A function, or a pointer to one, that does not return. Other types stay as they are.
const Type* with_noreturn(Context& context, const Type* type);
// The type of a variable that is declared with __auto_type. In `pattern`, void stands for it.
const Type* deduce_type(Context& context, Location at, const Type* pattern, const Type* value);
bool has_variable_size(const Type* type);
// Arrays and functions become pointers.
const Type* adjust_parameter_type(Context& context, const Type* type);

[[noreturn]] void refuse_depth(Location at);
inline void check_depth(Location at, const Type* type) {
  if (type->depth() > types::max_type_depth) [[unlikely]]
    refuse_depth(at);
}

}  // namespace osmia::syntax
