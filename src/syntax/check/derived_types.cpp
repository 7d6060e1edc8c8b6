#include "syntax/check/derived_types.h"

#include "support/fatal.h"
#include "syntax/check/conversions.h"
#include "syntax/eval/arithmetic.h"

namespace osmia::syntax {
namespace {

constexpr Error<TypeName> length_not_integer{"size of array has non-integer type {}"};
constexpr Error<> length_with_effects{
    "side effects in the length of an array parameter are not supported"};
constexpr Error<> negative_length{"array has a negative size"};
constexpr Error<> array_too_large{"array is too large"};
constexpr Error<> variable_length_at_file_scope{
    "variable length array declaration not allowed at file scope"};
constexpr Error<TypeName> array_of_functions{"array of functions of type {}"};
constexpr Error<TypeName> incomplete_element{"array has incomplete element type {}"};
constexpr Error<TypeName, uint64_t, uint32_t> overaligned_element{
    "size of array element of type {} ({} bytes) is not a multiple of its alignment ({} bytes)"};
constexpr Error<TypeName> bad_result{"function cannot return type {}"};
constexpr Error<TypeName> cannot_deduce{
    "cannot deduce this declarator's type from an initializer of type {}"};
constexpr Error<TypeName> bad_restrict{"restrict requires a pointer ({} is invalid)"};
constexpr Error<TypeName> bad_atomic{"_Atomic cannot be applied to type {}"};

}  // namespace

void refuse_depth(Location at) {
  throw Fatal(at, format("type is nested more than {} levels deep", types::max_type_depth));
}

ArrayLength array_length(Context& context, const Expr* length) {
  using Kind = ArrayLength::Kind;
  length = value_of(context, length);
  if (is_error(length)) return {Kind::invalid};
  if (!length->type->is_integer()) {
    context.report(length->location, length_not_integer, length->type);
    return {Kind::invalid};
  }
  const auto value = evaluate_integer(*length, context.target, Folding::required);
  if (!value && context.is_in_prototype && length->has_side_effects) {
    context.report(length->location, length_with_effects);
  } else if (!value) {
    if (context.function || context.is_in_prototype) return {Kind::variable, 0, length};
    context.report(length->location, variable_length_at_file_scope);
  } else if (is_negative(*value, length->type)) {
    context.report(length->location, negative_length);
  } else if (*value > UINT64_MAX) {
    context.report(length->location, array_too_large);
  } else {
    return {Kind::constant, static_cast<uint64_t>(*value)};
  }
  return {Kind::invalid};
}

const Type* derive_array(Context& context, Location at, const Type* element, ArrayLength length) {
  using Kind = ArrayLength::Kind;
  if (element->is_error() || length.kind == Kind::invalid) return context.error_type;
  if (element->is_function()) {
    context.report(at, array_of_functions, element);
  } else if (!element->is_complete()) {
    context.report(at, incomplete_element, element);
  } else if (element->size() & (element->alignment() - 1)) {
    context.report(at, overaligned_element, element, element->size(), element->alignment());
  } else if (length.kind == Kind::missing) {
    return context.types.incomplete_array_of(element);
  } else if (length.kind == Kind::variable) {
    const Type* array = context.types.variable_array_of(element);
    if (length.expression) context.variable_lengths.emplace(array, length.expression);
    return array;
  } else if (UInt128{element->size()} * length.value >= types::max_type_size) {
    context.report(at, array_too_large);
  } else {
    return context.types.array_of(element, length.value);
  }
  return context.error_type;
}

const Type* derive_function(Context& context, Location at, const Type* result,
                            std::span<const Type* const> parameters, types::FunctionFlags flags) {
  if (result->is_array() || result->is_function()) {
    context.report(at, bad_result, result);
    result = context.error_type;
  }
  return context.types.function(result, parameters, flags);
}

const Type* qualify(Context& context, Location at, const Type* type, types::Qualifiers qualifiers) {
  if (type->is_error()) return type;
  if (qualifiers.is_restrict && !type->is_pointer() && !type->is_array()) {
    context.report(at, bad_restrict, type);
    qualifiers.is_restrict = false;
  }
  if (qualifiers.is_atomic && (type->is_array() || type->is_function() || !type->is_complete())) {
    context.report(at, bad_atomic, type);
    qualifiers.is_atomic = false;
  }
  return type->is_function() ? type : context.types.qualified(type, qualifiers);
}

const Type* with_noreturn(Context& context, const Type* type) {
  const types::FunctionType* function = (type->is_pointer() ? type->pointee() : type)->function();
  if (!function || function->flags().is_noreturn) return type;
  types::FunctionFlags flags = function->flags();
  flags.is_noreturn = true;
  const Type* result = context.types.function(function->result(), function->parameters(), flags);
  if (!type->is_pointer()) return result;
  return context.types.qualified(context.types.pointer_to(result), type->qualifiers());
}

const Type* deduce_type(Context& context, Location at, const Type* pattern, const Type* value) {
  if (value->is_error()) return value;
  if (pattern->is_void()) return context.types.qualified(value, pattern->qualifiers());
  if (!pattern->is_pointer() || !value->is_pointer()) {
    context.report(at, cannot_deduce, value);
    return context.error_type;
  }
  const Type* pointee = deduce_type(context, at, pattern->pointee(), value->pointee());
  return context.types.qualified(context.types.pointer_to(pointee), pattern->qualifiers());
}

bool has_variable_size(const Type* type) {
  for (const types::ArrayType* array = type->array(); array; array = array->element()->array()) {
    if (array->has_variable_length()) return true;
  }
  return false;
}

const Type* adjust_parameter_type(Context& context, const Type* type) {
  if (type->is_array()) return context.types.pointer_to(context.types.element_of(type));
  return type->is_function() ? context.types.pointer_to(type) : type;
}

}  // namespace osmia::syntax
