#include "syntax/check/conversions.h"

#include "support/sources.h"
#include "syntax/builtins/builtins.h"
#include "syntax/check/derived_types.h"
#include "syntax/check/initializer.h"
#include "syntax/eval/arithmetic.h"
#include "types/compatibility.h"

namespace osmia::syntax {

using types::IntegerKind;
using types::Qualifiers;
using types::TypeKind;

namespace {

constexpr Error<std::string_view, TypeName> incomplete_type{"{} incomplete type {}"};
constexpr Error<> variable_length{"variable-length arrays are not supported in BPF programs"};
constexpr Error<TypeName> unsupported_type{"values of type {} are not supported in BPF programs"};
constexpr Error<TypeName> not_scalar{"a scalar is needed here, not a value of type {}"};

constexpr Error<std::string> incompatible_types{"incompatible types when {}"};
constexpr Error<std::string> changes_address_space{"{} changes the address space of a pointer"};
constexpr Warning<std::string> discards_qualifiers{"incompatible-pointer-types-discards-qualifiers",
                                                   "{} discards qualifiers"};
constexpr Warning<std::string> pointer_sign{
    "pointer-sign", "{} converts between pointers to integer types with different sign"};
constexpr Warning<std::string> incompatible_pointers{"incompatible-pointer-types",
                                                     "incompatible pointer types {}"};
constexpr Warning<std::string> incompatible_function_pointers{
    "incompatible-function-pointer-types", "incompatible function pointer types {}"};
constexpr Warning<std::string> gains_noreturn{
    "incompatible-function-pointer-types",
    "incompatible function pointer types {}, which is not 'noreturn'"};
constexpr Warning<std::string> integer_to_pointer{"int-conversion",
                                                  "incompatible integer to pointer conversion {}"};
constexpr Warning<std::string> pointer_to_integer{"int-conversion",
                                                  "incompatible pointer to integer conversion {}"};
constexpr Warning<TypeName, TypeName, std::string, std::string> constant_changes{
    "constant-conversion", "implicit conversion from {} to {} changes value from {} to {}"};

constexpr Error<TypeName, TypeName> invalid_cast{"cannot cast a value of type {} to {}"};
constexpr Warning<TypeName, TypeName> cast_from_small_integer{
    "int-to-pointer-cast", "cast to {} from smaller integer type {}"};
constexpr Warning<TypeName, TypeName> cast_to_void_pointer{"int-to-void-pointer-cast",
                                                           cast_from_small_integer.text};
constexpr Warning<TypeName, TypeName> cast_to_small_integer{
    "pointer-to-int-cast", "cast to smaller integer type {} from {}"};
constexpr Warning<TypeName, TypeName> cast_from_void_pointer{"void-pointer-to-int-cast",
                                                             cast_to_small_integer.text};

Cast* make_cast(Context& context, CastKind kind, const Expr* operand, const Type* type) {
  auto* cast = context.make<Cast>(operand->location, type, {operand});
  cast->cast = kind;
  cast->operand = operand;
  cast->is_parenthesized = operand->is_parenthesized;
  return cast;
}

const Expr* make_conversion(Context& context, const Expr* value, const Type* type,
                            Location cast_at) {
  const auto* constant = value->as<IntegerConstant>();
  if (constant && type->is_integer()) {
    auto* result = context.arena.make<IntegerConstant>(*constant);
    result->type = type;
    result->value = wrap(constant->value, type);
    if (cast_at && constant->origin != IntegerConstant::Origin::enumerator) {
      result->origin = IntegerConstant::Origin::folded;
    }
    return result;
  }
  Cast* cast =
      make_cast(context, type->is_void() ? CastKind::discard : CastKind::convert, value, type);
  if (cast_at) {
    cast->is_explicit = true;
    cast->is_parenthesized = false;
    cast->location = cast_at;
  }
  return constant || value->as<FloatingConstant>() ? context.fold(cast) : cast;
}

// The bit-field that a value was read from or stored in, which decides its promotion.
const types::Member* source_bit_field(const Expr* value) {
  while (const auto* comma = value->as<Comma>()) value = comma->right;
  if (const auto* cast = value->as<Cast>()) {
    return cast->cast == CastKind::load ? bit_field_of(cast->operand) : nullptr;
  }
  if (const auto* assign = value->as<Assign>()) return bit_field_of(assign->target);
  if (const auto* update = value->as<CompoundAssign>()) {
    return update->yields_old_value ? nullptr : bit_field_of(update->target);
  }
  return bit_field_of(value);
}

// Signed and unsigned types of one rank are neighbours in IntegerKind.
int rank(const Type* type) { return static_cast<int>(type->integer()->integer_kind()) / 2; }

bool differ_only_in_sign(const Type* a, const Type* b) {
  if (!a->integer() || !b->integer() || a->is_bool() || b->is_bool()) return false;
  return a->size() == 1 ? b->size() == 1 : rank(a) == rank(b);
}

bool includes(Qualifiers outer, Qualifiers inner) {
  return (outer.is_const || !inner.is_const) && (outer.is_volatile || !inner.is_volatile) &&
         (outer.is_restrict || !inner.is_restrict);
}

std::string describe(Purpose purpose, TypeName to, TypeName from) {
  switch (purpose) {
    case Purpose::assigning: return format("assigning to {} from {}", to, from);
    case Purpose::initializing:
      return format("initializing {} with an expression of type {}", to, from);
    case Purpose::passing: return format("passing {} to parameter of type {}", from, to);
    default: return format("returning {} from a function with result type {}", from, to);
  }
}

bool differ_only_in_nested_qualifiers(const Type* a, const Type* b) {
  if (!a->is_pointer() || !b->is_pointer()) return false;
  for (; a->is_pointer() && b->is_pointer(); b = b->pointee()) a = a->pointee();
  return a->canonical() == b->canonical();
}

bool may_return(const Expr* function_pointer) {
  const auto* address = function_pointer->as<AddressOf>();
  const auto* name = address ? address->operand->as<FunctionRef>() : nullptr;
  return !function_pointer->type->pointee()->function()->flags().is_noreturn &&
         !(name && (name->function->is_noreturn || is_noreturn_library_function(*name->function)));
}

void check_pointer_conversion(Context& context, const Expr* value, const Type* type,
                              Purpose purpose) {
  const Type* to = type->pointee();
  const Type* from = value->type->pointee();
  if (to == from) return;
  const auto report = [&](const auto& diagnostic) {
    context.report(value->location, diagnostic, describe(purpose, type, value->type));
  };
  const bool keeps_qualifiers = includes(to->qualifiers(), from->qualifiers());
  if (to->qualifiers().address_space != from->qualifiers().address_space) {
    report(changes_address_space);
  } else if (to->is_void() || from->is_void() || are_compatible_unqualified(to, from)) {
    if (!keeps_qualifiers) report(discards_qualifiers);
    if (to->is_function() && from->is_function() && to->function()->flags().is_noreturn &&
        may_return(value))
      report(gains_noreturn);
  } else if (differ_only_in_sign(to, from)) {
    keeps_qualifiers ? report(pointer_sign) : report(discards_qualifiers);
  } else if (differ_only_in_nested_qualifiers(to, from)) {
    report(discards_qualifiers);
  } else {
    report(to->is_function() && from->is_function() ? incompatible_function_pointers
                                                    : incompatible_pointers);
  }
}

// A constant that fits neither as a signed nor as an unsigned number is surely a mistake.
void check_constant_conversion(Context& context, const Expr* value, const Type* type) {
  const auto* constant = value->as<IntegerConstant>();
  if (!constant || constant->origin != IntegerConstant::Origin::literal || !type->is_integer() ||
      type->is_bool() || type->size() >= value->type->size() || !context.is_evaluated() ||
      context.conditional_depth != 0 || constant->value >> (8 * type->size()) == 0 ||
      is_negative(constant->value, value->type) || Sources::is_from_macro(value->location)) {
    return;
  }
  context.report(value->location, constant_changes, value->type, type,
                 to_decimal(constant->value, value->type),
                 to_decimal(wrap(constant->value, type), type));
}

bool fits_transparent_member(const Expr* value, const Type* member) {
  if (are_compatible_unqualified(member, value->type)) return true;
  if (!member->is_pointer()) return member->is_arithmetic() && value->type->is_arithmetic();
  if (is_null_pointer_constant(value)) return true;
  return value->type->is_pointer() &&
         (member->pointee()->is_void() || value->type->pointee()->is_void() ||
          are_compatible_unqualified(member->pointee(), value->type->pointee()));
}

const Expr* convert_to_union(Context& context, const Expr* value, const Type* type,
                             bool is_transparent) {
  for (const types::Member& member : type->record()->members()) {
    if (is_transparent ? fits_transparent_member(value, member.type)
                       : are_compatible_unqualified(member.type, value->type)) {
      const InitializerElement element{0, member.is_bit_field() ? &member : nullptr, member.type,
                                       convert(context, value, member.type)};
      const Initializer initializer{true, context.arena.copy(std::span(&element, 1))};
      return value_of(context, make_compound_literal(context, value->location, type, initializer));
    }
  }
  return nullptr;
}

void check_cast_size(Context& context, Location at, const Expr* value, const Type* type) {
  const Type* from = value->type;
  const auto is_small = [](const Type* integer) {
    return integer->is(TypeKind::integer) && !integer->is_bool() && integer->size() < 8;
  };
  if (type->is_pointer() && is_small(from) && !value->as<IntegerConstant>()) {
    context.report(at, type->pointee()->is_void() ? cast_to_void_pointer : cast_from_small_integer,
                   type, from);
  } else if (from->is_pointer() && is_small(type)) {
    context.report(at, from->pointee()->is_void() ? cast_from_void_pointer : cast_to_small_integer,
                   type, from);
  }
}

}  // namespace

bool require_complete(Context& context, Location at, const Type* type, std::string_view what) {
  if (!type->is_complete()) {
    context.report(at, incomplete_type, what, type);
    return false;
  }
  if (type->size() == 0 && has_variable_size(type)) {
    context.report(at, variable_length);
    return false;
  }
  return !type->is_error();
}

const Expr* as_written(const Expr* expr) {
  for (const Cast* cast; (cast = expr->as<Cast>()) && !cast->is_explicit;) expr = cast->operand;
  return expr;
}

const types::Member* bit_field_of(const Expr* expr) {
  const auto* access = expr->as<MemberAccess>();
  return access && access->member->is_bit_field() ? access->member : nullptr;
}

Variable* variable_of(const Expr* expr) {
  const auto* reference = as_written(expr)->as<VariableRef>();
  return reference ? reference->variable : nullptr;
}

void mark_address_taken(const Expr* lvalue) {
  while (const auto* access = lvalue->as<MemberAccess>()) lvalue = access->base;
  if (const auto* reference = lvalue->as<VariableRef>())
    reference->variable->is_address_taken = true;
  if (const auto* literal = lvalue->as<CompoundLiteral>())
    literal->variable->is_address_taken = true;
}

bool is_null_pointer_constant(const Expr* value) {
  if (value->type->is_nullptr()) return true;
  const auto* cast = value->as<Cast>();
  if (cast && cast->cast == CastKind::convert && cast->type->is_pointer() &&
      cast->type->pointee()->is_void() && cast->type->pointee()->qualifiers().empty()) {
    value = cast->operand;
  }
  const auto* constant = value->as<IntegerConstant>();
  return constant && constant->value == 0;
}

const Expr* value_of(Context& context, const Expr* expr) {
  const Type* type = expr->type;
  if (type->is_array()) {
    mark_address_taken(expr);
    return make_cast(context, CastKind::decay, expr,
                     context.types.pointer_to(context.types.element_of(type)));
  }
  if (type->is_function()) {
    if (const auto* dereference = expr->as<Dereference>()) return dereference->pointer;
    auto* address = context.make<AddressOf>(expr->location, context.types.pointer_to(type), {expr});
    address->operand = expr;
    return address;
  }
  if (!expr->is_lvalue || type->is_error()) return expr;
  if (type->is_void()) return make_cast(context, CastKind::discard, expr, context.void_type);
  if (type->is(TypeKind::unsupported)) return context.fail(expr->location, unsupported_type, type);
  if (!require_complete(context, expr->location, type, "cannot read a value of")) {
    return context.error_at(expr->location);
  }
  Cast* load = make_cast(context, CastKind::load, expr, context.types.unqualified(type));
  load->has_side_effects |= type->qualifiers().is_volatile || type->qualifiers().is_atomic;
  const Variable* variable = variable_of(expr);
  return variable && variable->is_constexpr ? context.fold(load) : load;
}

const Expr* convert(Context& context, const Expr* value, const Type* type) {
  if (value->type->canonical() == type->canonical() || is_error(value)) return value;
  if (type->is_error()) return context.error_at(value->location);
  return make_conversion(context, value, context.types.unqualified(type), {});
}

const Type* promoted_type(Context& context, const Type* type) {
  if (!type->is_integer()) return type;
  if (type->size() < context.int_type->size()) return context.int_type;
  return type->is_enum() ? type->integer() : type;
}

const Expr* promote(Context& context, const Expr* expr) {
  const Expr* value = value_of(context, expr);
  if (!value->type->is_integer()) return value;
  const types::Member* field = source_bit_field(value);
  if (field && field->bit_width <= 32) {
    const bool fits_int = field->bit_width < 32 || field->type->is_signed();
    return convert(context, value, fits_int ? context.int_type : context.unsigned_type);
  }
  return convert(context, value, promoted_type(context, value->type));
}

const Type* promoted_argument_type(Context& context, const Type* type) {
  return type->is_floating() && type->size() < 8 ? context.double_type
                                                 : promoted_type(context, type);
}

const Expr* promote_argument(Context& context, const Expr* expr) {
  const Expr* value = promote(context, expr);
  if (!require_complete(context, value->location, value->type, "cannot pass an argument of")) {
    return context.error_at(value->location);
  }
  return convert(context, value, promoted_argument_type(context, value->type));
}

const Type* common_type(Context& context, const Type* a, const Type* b) {
  if (a == b) return a;
  if (a->canonical() == b->canonical()) return a->canonical();
  if (a->is_floating() && b->is_floating()) {
    const Type* widest = context.types.floating(types::FloatingKind::long_double);
    return a->canonical() == widest || b->canonical() == widest ? widest : context.double_type;
  }
  if (a->is_floating() || b->is_floating()) return a->is_floating() ? a : b;
  if (a->is_signed() == b->is_signed()) return rank(a) >= rank(b) ? a : b;
  const Type* signed_type = a->is_signed() ? a : b;
  const Type* unsigned_type = a->is_signed() ? b : a;
  if (rank(unsigned_type) >= rank(signed_type)) return unsigned_type;
  if (signed_type->size() > unsigned_type->size()) return signed_type;
  return context.integer_type(static_cast<IntegerKind>(2 * rank(signed_type) + 1));
}

const Expr* condition(Context& context, const Expr* expr) {
  const Expr* value = value_of(context, expr);
  if (value->type->is_scalar() || is_error(value)) return value;
  return context.fail(value->location, not_scalar, value->type);
}

const Expr* discard(Context& context, const Expr* expr) {
  const bool is_unreadable = expr->is_lvalue && expr->type->is(TypeKind::unsupported);
  return is_unreadable ? make_cast(context, CastKind::discard, expr, context.void_type)
                       : value_of(context, expr);
}

const Expr* convert_implicitly(Context& context, const Expr* expr, const Type* type,
                               Purpose purpose) {
  const Expr* value = value_of(context, expr);
  const Type* from = value->type;
  if (from->canonical() == type->canonical() && !from->is_void()) return value;
  if (from->is_error() || type->is_error()) return context.error_at(value->location);

  if (type->is_arithmetic() && from->is_arithmetic()) {
    check_constant_conversion(context, value, type);
  } else if (type->is_pointer() && is_null_pointer_constant(value)) {
    return convert(context, value, type);
  } else if (type->is_nullptr() || (from->is_nullptr() && !type->is_bool())) {
    return context.fail(value->location, incompatible_types, describe(purpose, type, from));
  } else if (type->is_pointer() && from->is_pointer()) {
    check_pointer_conversion(context, value, type, purpose);
  } else if (type->is_pointer() && from->is_integer()) {
    context.report(value->location, integer_to_pointer, describe(purpose, type, from));
  } else if (type->is_integer() && from->is_pointer()) {
    if (!type->is_bool()) {
      context.report(value->location, pointer_to_integer, describe(purpose, type, from));
    }
  } else if (type->is(TypeKind::unsupported)) {
    return context.fail(value->location, unsupported_type, type);
  } else {
    const bool is_transparent =
        purpose == Purpose::passing && type->is_record() && type->record()->is_transparent_union;
    const Expr* result = is_transparent ? convert_to_union(context, value, type, true) : nullptr;
    return result
               ? result
               : context.fail(value->location, incompatible_types, describe(purpose, type, from));
  }
  return convert(context, value, type);
}

const Expr* explicit_cast(Context& context, Location at, const Type* type, const Expr* expr) {
  type = context.types.unqualified(type);
  const Expr* value = type->is_void() ? discard(context, expr) : value_of(context, expr);
  if (is_error(value) || type->is_error()) return context.error_at(at);
  if (type->is_void()) return make_conversion(context, value, type, at);
  if (type->is(TypeKind::unsupported)) return context.fail(at, unsupported_type, type);
  if (!require_complete(context, at, type, "cannot cast to")) return context.error_at(at);

  const Type* from = value->type;
  if (type->is_record()) {
    if (type->canonical() == from->canonical()) return make_conversion(context, value, type, at);
    const Expr* result =
        type->record()->is_union ? convert_to_union(context, value, type, false) : nullptr;
    if (result) return result;
  }
  if (!type->is_scalar() || !from->is_scalar() || (type->is_pointer() && from->is_floating()) ||
      (type->is_floating() && from->is_pointer()) ||
      (type->is_nullptr() && !is_null_pointer_constant(value)) ||
      (from->is_nullptr() && !type->is_pointer() && !type->is_bool())) {
    return context.fail(at, invalid_cast, from, type);
  }
  check_cast_size(context, at, value, type);
  return make_conversion(context, value, type, at);
}

}  // namespace osmia::syntax
