// __builtin_bit_cast stores its operand in one member of a union, and reads the other.
#include "support/name_table.h"
#include "syntax/builtins/builtins.h"
#include "syntax/check/access.h"
#include "syntax/check/conversions.h"
#include "types/layout.h"

namespace osmia::syntax {
namespace {

constexpr Error<TypeName, TypeName> different_sizes{
    "'__builtin_bit_cast' needs two types of one size, unlike {} and {}"};
constexpr Error<TypeName> bad_result{"'__builtin_bit_cast' cannot give a value of type {}"};

const Type* union_of(Context& context, Location at, std::initializer_list<types::Field> fields) {
  types::RecordType* record = context.types.make_record({}, true, at);
  context.types.lay_out(*record, fields, {});
  return record;
}

// An array has no value, but a record around it has.
const Expr* whole_value(Context& context, Location at, const Expr* operand) {
  if (!operand->type->is_array()) return value_of(context, operand);
  const Type* wrapper = context.types.qualified(
      union_of(context, at, {{context.names.intern("array"), operand->type, at}}),
      operand->type->qualifiers());
  const Expr* address =
      convert(context, value_of(context, operand), context.types.pointer_to(wrapper));
  return value_of(context, make_dereference(context, at, address));
}

}  // namespace

const Expr* make_bit_cast(Context& context, Location at, const Type* type, const Expr* operand) {
  type = context.types.unqualified(type);
  if (!require_complete(context, at, type, "cannot cast to") ||
      !require_complete(context, at, operand->type, "cannot cast from"))
    return context.error_at(at);
  if (!type->is_scalar() && !type->is_record()) return context.fail(at, bad_result, type);
  const Expr* value = whole_value(context, at, operand);
  if (is_error(value)) return value;
  if (value->type->size() != type->size())
    return context.fail(at, different_sizes, type, operand->type);
  if (type->is_integer() && !type->is_bool() && value->type->is_integer())
    return explicit_cast(context, at, type, value);

  const Name result = context.names.intern("to");
  const Type* both =
      union_of(context, at, {{context.names.intern("from"), value->type, at}, {result, type, at}});
  const Expr* literal = as_written(explicit_cast(context, at, both, value));
  const Expr* bits = value_of(context, make_member_access(context, at, literal, false, result));
  return context.fold(bits, context.function ? Folding::optional : Folding::required);
}

}  // namespace osmia::syntax
