#include "syntax/check/access.h"

#include "syntax/check/conversions.h"
#include "syntax/check/derived_types.h"
#include "syntax/check/enums.h"
#include "syntax/check/expression_warnings.h"
#include "syntax/check/operators.h"
#include "syntax/check/size_warnings.h"
#include "syntax/check/spelling.h"

namespace osmia::syntax {

using types::Member;
using types::RecordType;

namespace {

constexpr Error<Name, std::string> undeclared{"use of undeclared identifier '{}'{}"};
constexpr Error<Name> unexpected_type{"unexpected type name '{}': expected expression"};
constexpr Error<Name> unavailable{"'{}' is unavailable"};
constexpr Error<Name> own_initializer{
    "variable '{}' has a deduced type, and cannot appear in its own initializer"};
constexpr Error<TypeName> not_pointer{"indirection requires pointer operand ({} invalid)"};
constexpr Error<TypeName> address_of_value{"cannot take the address of an rvalue of type {}"};
constexpr Error<> address_of_bit_field{"address of bit-field requested"};
constexpr Error<> address_of_register{"address of register variable requested"};
constexpr Error<> nullptr_arithmetic{"arithmetic on a value of type 'nullptr_t'"};
constexpr Error<> not_subscriptable{"subscripted value is not an array or a pointer"};
constexpr Error<> index_not_integer{"array subscript is not an integer"};
constexpr Error<TypeName> not_record{"member reference base type {} is not a structure or union"};
constexpr Error<TypeName> atomic_record{"cannot access a member of the atomic type {}"};
constexpr Error<TypeName> needs_arrow{
    "member reference type {} is a pointer; did you mean to use '->'?"};
constexpr Error<TypeName> needs_period{
    "member reference type {} is not a pointer; did you mean to use '.'?"};
constexpr Error<Name, TypeName, std::string> no_member{"no member named '{}' in {}{}"};
constexpr Error<> measured_bit_field{"cannot take the size, alignment or offset of a bit-field"};
constexpr Error<TypeName> not_array{"an array is needed here, not type {}"};

// A scan of this many members costs less than building an index.
constexpr std::size_t max_scanned_members = 400;

bool is_anonymous_record(const Member& member) { return !member.name && member.type->is_record(); }

template <class Visit>
void for_each_name(const Member& member, Visit visit) {
  if (!is_anonymous_record(member)) return visit(member.name);
  for (const Member& inner : member.type->record()->members()) for_each_name(inner, visit);
}

const Member* find_indexed_member(Context& context, const RecordType& record, Name name) {
  NameMap<uint32_t>& index = context.member_indexes[&record];
  if (index.empty()) {
    for (const Member& member : record.members()) {
      for_each_name(member, [&](Name each) { index.emplace(each, record.position_of(member)); });
    }
  }
  const auto found = index.find(name);
  return found == index.end() ? nullptr : &record.members()[found->second];
}

const Expr* build_member(Context& context, Location at, const Expr* base, const Member& member) {
  types::Qualifiers inherited = base->type->qualifiers();
  inherited.is_atomic = inherited.is_restrict = false;
  const Type* type = context.types.qualified(member.type, inherited);
  if (!base->is_lvalue && !type->is_array()) type = context.types.unqualified(type);
  auto* access = context.make<MemberAccess>(at, type, {base});
  access->is_lvalue = base->is_lvalue;
  access->base = base;
  access->member = &member;
  return access;
}

const Expr* make_size(Context& context, Location at, uint64_t value) {
  IntegerConstant* constant = context.make_integer(at, context.size_type, value);
  constant->origin = IntegerConstant::Origin::size;
  return constant;
}

// As in `sizeof(char[1 - 2 * !!broken])`. Null unless the lengths are part of this very operand.
const Expr* variable_size(Context& context, Location at, const Type* type) {
  if (!has_variable_size(type)) return make_size(context, at, type->size());
  const auto* array = type->as<types::ArrayType>();
  if (!array) return nullptr;
  const Expr* length = make_size(context, at, array->length());
  if (array->has_variable_length()) {
    const auto entry = context.variable_lengths.extract(array);
    if (!entry) return nullptr;
    length = convert(context, entry.mapped(), context.size_type);
  }
  const Expr* element = variable_size(context, at, array->element());
  return element ? make_binary(context, at, BinaryOp::multiply, length, element) : nullptr;
}

}  // namespace

const Expr* make_reference(Context& context, Location at, Declaration& declaration) {
  declaration.is_referenced = true;
  if (context.is_evaluated()) declaration.is_evaluated = true;
  if (!declaration.type) return context.fail(at, own_initializer, declaration.name);
  if (declaration.is_unavailable) context.report(at, unavailable, declaration.name);
  if (declaration.is_deprecated) {
    warn_deprecated(context, at, declaration.name, declaration.rare->deprecation_message);
  }
  if (auto* function = declaration.as<Function>()) {
    auto* reference = context.make<FunctionRef>(at, function->type);
    reference->function = function;
    return reference;
  }
  auto* reference = context.make<VariableRef>(at, declaration.type);
  reference->is_lvalue = true;
  reference->variable = declaration.as<Variable>();
  ++reference->variable->read_count;
  return reference;
}

const Expr* make_identifier(Context& context, Location at, Name name) {
  const Binding* binding = context.scopes.find(name);
  if (!binding)
    return context.fail(at, undeclared, name, suggest(name, context.scopes.value_names()));
  switch (binding->kind) {
    case Binding::Kind::declaration: return make_reference(context, at, *binding->declaration);
    case Binding::Kind::enumerator:
      if (binding->is_deprecated) warn_deprecated(context, at, name, {});
      return make_enumerator(context, at, *binding);
    default: return context.fail(at, unexpected_type, name);
  }
}

const Expr* make_dereference(Context& context, Location at, const Expr* pointer) {
  pointer = value_of(context, pointer);
  if (is_error(pointer)) return pointer;
  if (!pointer->type->is_pointer() || pointer->type->is_nullptr())
    return context.fail(at, not_pointer, pointer->type);
  auto* dereference = context.make<Dereference>(at, pointer->type->pointee(), {pointer});
  dereference->is_lvalue = true;
  dereference->pointer = pointer;
  return dereference;
}

const Expr* make_address_of(Context& context, Location at, const Expr* operand) {
  if (is_error(operand)) return operand;
  if (!operand->is_lvalue && !operand->type->is_function()) {
    return context.fail(at, address_of_value, operand->type);
  }
  if (bit_field_of(operand)) return context.fail(at, address_of_bit_field);
  const Variable* variable = variable_of(operand);
  if (variable && variable->is_register) return context.fail(at, address_of_register);
  mark_address_taken(operand);
  auto* address = context.make<AddressOf>(at, context.types.pointer_to(operand->type), {operand});
  address->operand = operand;
  return address;
}

bool require_stride(Context& context, Location at, const Type* pointer) {
  if (pointer->is_nullptr()) {
    context.report(at, nullptr_arithmetic);
    return false;
  }
  const Type* pointee = pointer->pointee();
  return pointee->is_void() || require_complete(context, at, pointee, "arithmetic on a pointer to");
}

const Expr* make_subscript(Context& context, Location at, const Expr* base, const Expr* index) {
  base = value_of(context, base);
  index = value_of(context, index);
  if (is_error(base) || is_error(index)) return context.error_at(at);
  if (!base->type->is_pointer()) std::swap(base, index);
  if (!base->type->is_pointer() || base->type->pointee()->is_function()) {
    return context.fail(at, not_subscriptable);
  }
  if (!index->type->is_integer()) return context.fail(index->location, index_not_integer);
  if (!require_stride(context, at, base->type)) return context.error_at(at);
  warn_about_subscript(context, at, base, index);

  index = convert(context, index, context.long_type);
  auto* subscript = context.make<Subscript>(at, base->type->pointee(), {base, index});
  subscript->is_lvalue = true;
  subscript->pointer = base;
  subscript->index = index;
  return subscript;
}

const Member* find_member(Context& context, const RecordType& record, Name name) {
  if (record.members().size() > max_scanned_members)
    return find_indexed_member(context, record, name);
  for (const Member& member : record.members()) {
    if (member.name == name ||
        (is_anonymous_record(member) && find_member(context, *member.type->record(), name))) {
      return &member;
    }
  }
  return nullptr;
}

void report_missing_member(Context& context, Location at, const Type* record, Name name) {
  std::vector<Name> names;
  for (const Member& member : record->record()->members()) {
    for_each_name(member, [&](Name each) { names.push_back(each); });
  }
  context.report(at, no_member, name, context.types.unqualified(record), suggest(name, names));
}

const Expr* make_member_access(Context& context, Location at, const Expr* base, bool is_arrow,
                               Name name) {
  if (is_error(base)) return base;
  const Type* type = base->type;
  if (is_arrow && type->is_record()) return context.fail(at, needs_period, type);
  if (!is_arrow && type->is_pointer() && type->pointee()->is_record()) {
    return context.fail(at, needs_arrow, type);
  }
  if (is_arrow && (type->is_pointer() || type->is_array()))
    base = make_dereference(context, at, base);
  if (is_error(base)) return base;
  if (!base->type->is_record()) return context.fail(at, not_record, base->type);
  if (!require_complete(context, at, base->type, "member access into")) return context.error_at(at);
  if (base->type->qualifiers().is_atomic) return context.fail(at, atomic_record, base->type);

  for (;;) {
    const Member* member = find_member(context, *base->type->record(), name);
    if (!member) {
      report_missing_member(context, at, base->type, name);
      return context.error_at(at);
    }
    if (member->is_deprecated) warn_deprecated(context, at, name, {});
    base = build_member(context, at, base, *member);
    if (member->name) return base;
  }
}

const Expr* measure(Context& context, Location at, Measure what, const Type* type) {
  if (type->is_error()) return context.error_at(at);
  if (what == Measure::alignment && type->is_array())
    return make_size(context, at, type->alignment());
  if (what == Measure::size && has_variable_size(type)) {
    if (const Expr* size = variable_size(context, at, type)) return size;
  }
  if (!type->is_void() && !require_complete(context, at, type, "cannot measure")) {
    return context.error_at(at);
  }
  switch (what) {
    case Measure::size: return make_size(context, at, type->size());
    case Measure::alignment: return make_size(context, at, type->alignment());
    default:
      return type->is_array() ? make_size(context, at, type->array()->length())
                              : context.fail(at, not_array, type);
  }
}

const Expr* measure(Context& context, Location at, Measure what, const Expr* operand) {
  if (bit_field_of(operand)) return context.fail(at, measured_bit_field);
  if (what == Measure::alignment) {
    if (const auto* reference = operand->as<VariableRef>()) {
      return make_size(context, at, reference->variable->alignment());
    }
    if (const auto* access = operand->as<MemberAccess>()) {
      return make_size(context, at, access->member->alignment());
    }
    const auto* reference = operand->as<FunctionRef>();
    if (reference && reference->function->explicit_alignment) {
      return make_size(context, at, reference->function->explicit_alignment);
    }
  }
  const Expr* result = measure(context, at, what, operand->type);
  if (what == Measure::size) note_measured(context, result, operand);
  return result;
}

OffsetBuilder::OffsetBuilder(Context& context, Location at, const Type* type)
    : context_(context), type_(type), offset_(make_size(context, at, 0)) {
  if (!require_complete(context, at, type, "offsetof of")) offset_ = context.error_at(at);
}

void OffsetBuilder::add(Location at, const Expr* bytes) {
  offset_ = make_binary(context_, at, BinaryOp::add, offset_, bytes);
}

void OffsetBuilder::add_member(Location at, Name name) {
  if (is_error(offset_) || type_->is_error()) return;
  if (!type_->is_record()) return add(at, context_.fail(at, not_record, type_));
  for (;;) {
    const Member* member = find_member(context_, *type_->record(), name);
    if (!member) {
      report_missing_member(context_, at, type_, name);
      return add(at, context_.error_at(at));
    }
    add(at, member->is_bit_field() ? context_.fail(at, measured_bit_field)
                                   : make_size(context_, at, member->offset()));
    type_ = member->type;
    if (member->name) return;
  }
}

void OffsetBuilder::add_index(Location at, const Expr* index) {
  index = value_of(context_, index);
  if (is_error(offset_) || is_error(index)) return add(at, index);
  if (!type_->is_array()) return add(at, context_.fail(at, not_array, type_));
  if (!index->type->is_integer()) return add(at, context_.fail(at, index_not_integer));
  type_ = type_->array()->element();
  add(at,
      make_binary(context_, at, BinaryOp::multiply, convert(context_, index, context_.size_type),
                  make_size(context_, at, type_->size())));
}

}  // namespace osmia::syntax
