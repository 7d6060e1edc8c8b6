// The builtins that ask for CO-RE relocations.

#include "syntax/builtins/table.h"
#include "syntax/check/conversions.h"

namespace osmia::syntax {

using types::CoreKind;

namespace {

constexpr Error<std::string_view, std::size_t> bad_kind{
    "the second argument of '{}' must be a constant from 0 to {}"};
constexpr Error<> not_field{
    "the first argument of '__builtin_preserve_field_info' must be a member, or an element of one "
    "with a constant index"};
constexpr Error<std::string_view, TypeName> unnamed_type{
    "'{}' needs a typedef, or a named struct, union or enum, not {}"};
constexpr Error<> not_enumerator{
    "the first argument of '__builtin_preserve_enum_value' must have the form *(enum E "
    "*)ENUMERATOR"};

// The one of `kinds` that the second argument selects.
std::optional<CoreKind> selected_kind(const Invocation& call,
                                      std::initializer_list<CoreKind> kinds) {
  const auto number = evaluate_integer(*call.argument(1), call.context.target, Folding::required);
  if (number && *number < kinds.size()) return kinds.begin()[*number];
  call.context.report(call.arguments[1]->location, bad_kind, call.info.name, kinds.size() - 1);
  return {};
}

// Keeps a typedef, and drops the qualifiers and tags around it.
const Type* root_type(const Type* type) {
  while (type != type->canonical() && !type->as<types::TypedefType>()) type = type->inner();
  return type;
}

bool is_named(const Type* root) {
  return root->as<types::TypedefType>() || (root->is_record() && root->record()->name) ||
         (root->is_enum() && root->enumeration()->name);
}

// A member, or an element of a member or a record that a constant selects.
bool is_field(const Expr* expr) {
  const auto* subscript = expr->as<Subscript>();
  if (!subscript) return expr->as<MemberAccess>();
  const Expr* array = as_written(subscript->pointer);
  return subscript->index->as<IntegerConstant>() &&
         (expr->type->is_record() || (array->type->is_array() && is_field(array)));
}

const Expr* make_core_constant(const Invocation& call, CoreKind kind, const Type* root,
                               uint32_t access, uint64_t value) {
  auto* constant = call.context.make<CoreConstant>(call.location, call.result_type());
  constant->relocation = {kind, root, {call.context.arena.make<uint32_t>(access), 1}, value};
  return constant;
}

}  // namespace

const Expr* check_preserve_access_index(const Invocation& call) {
  const Expr* value = call.argument(0);
  return is_error(value) ? value
                         : call.make_node(Builtin::preserve_access_index, value->type, {value});
}

const Expr* check_preserve_field_info(const Invocation& call) {
  Context& context = call.context;
  const Expr* field = call.arguments[0];
  if (!field->is_lvalue || !is_field(field)) return context.fail(field->location, not_field);
  const auto kind = selected_kind(
      call, {CoreKind::field_offset, CoreKind::field_size, CoreKind::field_exists,
             CoreKind::field_signed, CoreKind::field_left_shift, CoreKind::field_right_shift});
  if (!kind) return context.error_at(call.location);
  return call.make_node(
      Builtin::preserve_field_info, call.result_type(),
      {field, context.make_integer(call.location, context.int_type, static_cast<int>(*kind))});
}

const Expr* check_preserve_type_info(const Invocation& call) {
  const auto kind =
      selected_kind(call, {CoreKind::type_exists, CoreKind::type_size, CoreKind::type_matches});
  if (!kind) return call.context.error_at(call.location);
  const Type* root = root_type(call.arguments[0]->type);
  if (!is_named(root))
    return call.context.fail(call.arguments[0]->location, unnamed_type, call.info.name, root);
  return make_core_constant(call, *kind, root, 0, kind == CoreKind::type_size ? root->size() : 1);
}

const Expr* check_btf_type_id(const Invocation& call) {
  const auto kind = selected_kind(call, {CoreKind::type_id_local, CoreKind::type_id_target});
  if (!kind) return call.context.error_at(call.location);
  const Type* root = root_type(call.arguments[0]->type);
  if (kind == CoreKind::type_id_target && !is_named(root) && !root->is_arithmetic()) {
    return call.context.fail(call.arguments[0]->location, unnamed_type, call.info.name, root);
  }
  return make_core_constant(call, *kind, root, 0, 0);
}

const Expr* check_preserve_enum_value(const Invocation& call) {
  const auto kind = selected_kind(call, {CoreKind::enum_value_exists, CoreKind::enum_value});
  if (!kind) return call.context.error_at(call.location);

  const Expr* operand = call.arguments[0];
  const auto* dereference = operand->as<Dereference>();
  const auto* cast = dereference ? dereference->pointer->as<Cast>() : nullptr;
  const auto* name = cast ? cast->operand->as<IntegerConstant>() : nullptr;
  if (!name || !name->enumeration || name->enumeration != operand->type->enumeration() ||
      name->position >= name->enumeration->enumerators().size()) {
    return call.context.fail(operand->location, not_enumerator);
  }
  const uint64_t value = name->enumeration->enumerators()[name->position].value;
  return make_core_constant(call, *kind, root_type(operand->type), name->position,
                            kind == CoreKind::enum_value ? value : 1);
}

}  // namespace osmia::syntax
