#include "syntax/check/size_warnings.h"

#include "support/sources.h"
#include "syntax/check/conversions.h"
#include "syntax/eval/arithmetic.h"
#include "types/compatibility.h"

namespace osmia::syntax {
namespace {

constexpr Warning<Name> array_parameter{
    "sizeof-array-argument", "sizeof on array parameter '{}' gives the size of a pointer"};
constexpr Warning<> pointer_quotient{"sizeof-pointer-div",
                                     "this divides the size of a pointer, not that of an array"};
constexpr Warning<Name> pointer_size_as_count{
    "sizeof-pointer-memaccess", "the size is that of the pointer '{}', not of what it points to"};
constexpr Warning<Name, uint64_t, std::string> overflows{
    "fortify-source", "this will always overflow; '{}' has size {}, but the size argument is {}"};
constexpr Warning<std::string, std::string> truncated{
    "bitfield-constant-conversion", "implicit truncation to bit-field changes value from {} to {}"};
constexpr Warning<std::string, std::string> truncated_to_sign{
    "single-bit-bitfield-constant-conversion", truncated.text};

// The operand of `size`, if that is a recent `sizeof`.
const Expr* measured_by(const Context& context, const Expr* size) {
  for (const Context::Measured& each : context.measured) {
    if (each.size == size) return each.operand;
  }
  return nullptr;
}

// The variable that a pointer plainly points to the start of.
const Variable* whole_variable(const Expr* pointer) {
  pointer = as_written(pointer);
  if (const auto* address = pointer->as<AddressOf>()) return variable_of(address->operand);
  return pointer->type->is_array() ? variable_of(pointer) : nullptr;
}

}  // namespace

void note_measured(Context& context, const Expr* size, const Expr* operand) {
  context.measured[1] = std::exchange(context.measured[0], {size, operand});
  const auto* reference = operand->as<VariableRef>();
  if (reference && reference->variable->is_written_as_array)
    context.report(operand->location, array_parameter, reference->variable->name);
}

void warn_about_size_quotient(Context& context, Location at, const Expr* left, const Expr* right) {
  const Expr* whole = measured_by(context, left);
  const Expr* element = measured_by(context, right);
  if (whole && element && !left->is_parenthesized && !right->is_parenthesized &&
      whole->type->is_pointer() && !element->type->is_pointer() &&
      whole->type->pointee()->canonical() == element->type->canonical()) {
    context.report(at, pointer_quotient);
  }
}

void warn_about_byte_count(Context& context, const BuiltinCall& call) {
  const Expr* count = call.arguments.back();
  if (!context.may_run() || !count->as<IntegerConstant>() || call.type->is_void() ||
      call.builtin > Builtin::memcmp) {
    return;
  }
  const Expr* operand = measured_by(context, count);
  const Variable* pointer = operand && operand->type->is_pointer() ? variable_of(operand) : nullptr;
  if (pointer && (pointer == variable_of(call.arguments[0]) ||
                  (call.builtin != Builtin::memset && pointer == variable_of(call.arguments[1])))) {
    if (!pointer->type->pointee()->is_void())
      context.report(count->location, pointer_size_as_count, pointer->name);
  }
  const Variable* target = whole_variable(call.arguments[0]);
  if (!target || call.builtin == Builtin::memcmp || target->storage != Storage::automatic) return;
  // An array of one may stand in for one of variable length.
  if (target->type->is_array() && target->type->array()->length() == 1) return;
  const UInt128 bytes = count->to<IntegerConstant>().value;
  if (bytes > target->type->size()) {
    context.report(call.location, overflows, target->name, target->type->size(),
                   to_decimal(bytes, count->type));
  }
}

void warn_about_bit_field_store(Context& context, const types::Member* field, const Expr* value) {
  const auto* constant = value->as<IntegerConstant>();
  // Macros such as `true`, and masks written as `-1` or `~0`, are left alone.
  if (!field || !constant || constant->origin != IntegerConstant::Origin::literal ||
      field->type->is_bool() || Sources::is_from_macro(value->location) ||
      !context.is_evaluated() || field->bit_width >= 8 * value->type->size()) {
    return;
  }
  const unsigned surplus = 128 - field->bit_width;
  const UInt128 at_top = constant->value << surplus;
  const UInt128 stored =
      field->type->is_signed() ? static_cast<Int128>(at_top) >> surplus : at_top >> surplus;
  if (stored == constant->value) return;
  const bool is_single_bit = field->bit_width == 1 && constant->value == 1;
  context.report(value->location, is_single_bit ? truncated_to_sign : truncated,
                 to_decimal(constant->value, value->type), to_decimal(stored, field->type));
}

}  // namespace osmia::syntax
