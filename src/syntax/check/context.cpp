#include "syntax/check/context.h"

#include <algorithm>

#include "support/fatal.h"
#include "syntax/eval/arithmetic.h"

namespace osmia::syntax {

using types::IntegerKind;

namespace {

constexpr Error<TypeName> not_integer{"an integer constant is needed here, not a value of type {}"};
constexpr Error<> not_constant{"expression is not an integer constant expression"};

// Looks through the typedefs of a type and of what it points to.
std::string spell_without_typedefs(const Type* type) {
  std::string stars;
  for (; type->is_pointer() && !type->is_nullptr() && !type->pointee()->is_function() &&
         !type->pointee()->is_array();
       type = type->pointee()) {
    stars += '*';
  }
  const types::RecordType* record = type->record();
  if ((record && !record->name) || (type->is_enum() && !type->enumeration()->name)) return {};
  const types::Qualifiers qualifiers = type->qualifiers();
  if (qualifiers.address_space) return {};
  const bool is_prefixed = !type->is_array() && !type->is_pointer();
  return format("{}{}{}{}{}", is_prefixed && qualifiers.is_const ? "const " : "",
                is_prefixed && qualifiers.is_volatile ? "volatile " : "",
                to_string(type->canonical()), stars.empty() ? "" : " ", stars);
}

bool mentions_typedef(const Type* type) {
  while (type->kind() == types::TypeKind::pointer || type->kind() == types::TypeKind::qualified ||
         type->kind() == types::TypeKind::tagged) {
    type = type->inner();
  }
  return type->kind() == types::TypeKind::typedef_;
}

}  // namespace

std::string TypeName::text() const {
  const std::string written = to_string(type);
  const std::string plain = mentions_typedef(type) ? spell_without_typedefs(type) : "";
  return plain.empty() ? format("'{}'", written) : format("'{}' (aka '{}')", written, plain);
}

Context::Context(const Environment& environment, const lex::Language& language)
    : Environment(environment),
      language(language),
      scopes(arena),
      void_type(types.void_type()),
      error_type(types.error_type()),
      bool_type(types.integer(IntegerKind::bool_)),
      char_type(language.unsigned_char ? types.unsigned_plain_char()
                                       : types.integer(IntegerKind::char_)),
      int_type(types.integer(IntegerKind::int_)),
      unsigned_type(types.integer(IntegerKind::unsigned_int)),
      long_type(types.integer(IntegerKind::long_)),
      size_type(types.integer(IntegerKind::unsigned_long)),
      double_type(types.floating(types::FloatingKind::double_)),
      void_pointer_type(types.pointer_to(void_type)) {}

void Context::adopt(Expr& parent, const Expr& operand) {
  if (operand.depth >= max_expression_depth) {
    throw Fatal(parent.location,
                format("expression is more than {} operations deep", max_expression_depth));
  }
  parent.depth = std::max<uint16_t>(parent.depth, operand.depth + 1);
  parent.has_side_effects |= operand.has_side_effects;
  deepest_expression = std::max<unsigned>(deepest_expression, parent.depth);
}

const Expr* Context::error_at(Location at) {
  Expr* expr = arena.make<Expr>();
  expr->kind = ExprKind::error;
  expr->location = at;
  expr->type = error_type;
  expr->is_lvalue = true;
  expr->has_side_effects = true;
  return expr;
}

IntegerConstant* Context::make_integer(Location at, const Type* type, UInt128 value) {
  auto* constant = make<IntegerConstant>(at, type);
  constant->value = wrap(value, type);
  return constant;
}

const Expr* Context::fold(const Expr* expr, Folding folding) {
  if (!expr->type->is_arithmetic()) return expr;
  const auto value = evaluate(*expr, target, folding);
  if (!value || value->is_address()) return expr;
  if (expr->type->is_integer()) return make_integer(expr->location, expr->type, value->integer);
  auto* constant = make<FloatingConstant>(expr->location, expr->type);
  constant->value = value->floating;
  return constant;
}

std::optional<UInt128> Context::require_integer(const Expr* expr) {
  if (const auto* constant = expr->as<IntegerConstant>()) return constant->value;
  if (is_error(expr)) return {};
  if (!expr->type->is_integer()) {
    report(expr->location, not_integer, expr->type);
    return {};
  }
  const auto value = evaluate_integer(*expr, target, Folding::required);
  if (!value) report(expr->location, not_constant);
  return value;
}

}  // namespace osmia::syntax
