#include "syntax/check/enums.h"

#include <algorithm>

#include "syntax/check/declarations.h"
#include "syntax/eval/arithmetic.h"

namespace osmia::syntax {

using types::EnumType;

namespace {

constexpr Error<TypeName> bad_underlying_type{"non-integral type {} is an invalid underlying type"};
constexpr Error<TypeName> different_underlying_type{
    "enumeration redeclared with different underlying type {}"};
constexpr Error<TypeName> not_representable{
    "enumerator value is not representable in the underlying type {}"};
constexpr Error<> too_large{"enumerator value does not fit in 64 bits"};
constexpr Error<> empty_enum{"use of empty enum"};
constexpr Warning<> too_wide{"enum-too-large",
                             "enumeration values exceed range of largest integer"};

bool fits(Int128 value, const Type* type) {
  return static_cast<Int128>(wrap(value, type)) == value;
}

}  // namespace

void fix_underlying_type(Context& context, Location at, EnumType& type, const Type* underlying) {
  if (!underlying->is(types::TypeKind::integer) || underlying->size() > 8) {
    if (!underlying->is_error()) context.report(at, bad_underlying_type, underlying);
  } else if (!type.is_complete()) {
    type.has_fixed_type = true;
    type.has_int_enumerators = false;
    context.types.complete(type, context.types.unqualified(underlying), {});
  } else if (!type.has_fixed_type || type.integer() != underlying->integer()) {
    context.report(at, different_underlying_type, underlying);
  }
}

const Expr* make_enumerator(Context& context, Location at, const Binding& binding) {
  const EnumType& enumeration = *binding.type->enumeration();
  const EnumBuilder* builder = context.open_enum;
  while (builder && &builder->type_ != &enumeration) builder = builder->outer_;

  IntegerConstant* constant = nullptr;
  if (builder) {
    constant =
        context.make_integer(at, builder->type_of(binding.position),
                             context.enumerator_stack[builder->start_ + binding.position].value);
  } else if (binding.position < enumeration.enumerators().size()) {
    const Type* type = enumeration.has_int_enumerators ? context.int_type
                       : enumeration.has_fixed_type    ? static_cast<const Type*>(&enumeration)
                                                       : enumeration.integer();
    constant = context.make_integer(at, type, enumeration.enumerators()[binding.position].value);
  } else {
    return context.error_at(at);  // a syntax error cut the enum short
  }
  constant->origin = IntegerConstant::Origin::enumerator;
  constant->enumeration = &enumeration;
  constant->position = binding.position;
  return constant;
}

EnumBuilder::EnumBuilder(Context& context, EnumType& type, bool is_repeated)
    : context_(context),
      type_(type),
      is_repeated_(is_repeated),
      outer_(context.open_enum),
      is_open_(context.open_enum, this),
      enumerators_(context.enumerator_stack),
      start_(context.enumerator_stack.size()),
      last_type_(context.int_type) {
  type.is_defined = true;
}

const Type* EnumBuilder::type_of(uint32_t position) const {
  if (type_.has_fixed_type) return type_.inner();
  const auto found = other_types_.find(position);
  return found == other_types_.end() ? context_.int_type : found->second;
}

void EnumBuilder::add(Location at, Name name, UInt128 bits, const Type* type,
                      Attributes attributes) {
  auto value = static_cast<Int128>(bits);
  const auto position = static_cast<uint32_t>(enumerators_.size());
  if (type_.has_fixed_type) {
    if (!fits(value, type_.inner())) context_.report(at, not_representable, type_.inner());
  } else if (value == static_cast<int32_t>(value)) {
    type = context_.int_type;
  } else if (value < INT64_MIN || value > UINT64_MAX) {
    context_.report(at, too_large);
    value = 0;
  } else {
    if (type->size() > 8 || !fits(value, type))
      type = value > INT64_MAX ? context_.size_type : context_.long_type;
    other_types_.emplace(position, type);
  }
  last_ = value;
  last_type_ = type;
  lowest_ = std::min(lowest_, value);
  highest_ = std::max(highest_, value);
  enumerators_.add() = {name, static_cast<uint64_t>(value)};

  if (is_repeated_) return;
  if (const Binding* earlier = context_.scopes.find_in_current(name)) {
    return report_redefinition(context_, at, name, earlier->location);
  }
  Binding binding(Binding::Kind::enumerator, &type_, at, position);
  if (!attributes.empty()) {
    attributes = applicable(context_, attributes, subject::enumerator);
    binding.is_deprecated = find(attributes, AttributeKind::deprecated);
    if (find(attributes, AttributeKind::unused)) context_.optional_enumerators.insert(name);
  }
  context_.scopes.bind(name, binding);
}

void EnumBuilder::add_next(Location at, Name name, Attributes attributes) {
  add(at, name, last_ + 1, last_type_, attributes);
}

const Type* EnumBuilder::best_type(bool is_packed) const {
  for (uint64_t size = is_packed ? 1 : 4; size <= 8; size *= 2) {
    const Type* type = context_.types.integer_of_size(size, lowest_ < 0);
    if (fits(lowest_, type) && fits(highest_, type)) return type;
  }
  context_.report(type_.location, too_wide);
  return context_.integer_type(types::IntegerKind::long_long);
}

void EnumBuilder::finish(Attributes attributes) {
  if (enumerators_.empty()) context_.report(type_.location, empty_enum);
  const Type* underlying = type_.inner();
  if (!type_.has_fixed_type) {
    underlying =
        best_type(context_.language.short_enums || find(attributes, AttributeKind::packed));
    type_.has_int_enumerators = other_types_.empty();
  }
  if (!attributes.empty()) {
    // With a mode, clang makes an enum signed.
    if (find(attributes, AttributeKind::mode)) underlying = context_.int_type;
    if (const Type* sized = apply_type_attributes(context_, underlying, attributes);
        sized->integer()) {
      underlying = sized->integer();
    }
    attributes = applicable(context_, attributes, subject::enumeration);
  }
  context_.types.complete(type_, underlying, enumerators_.items(), requested_alignment(attributes));
}

}  // namespace osmia::syntax
