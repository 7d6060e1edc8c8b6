#include "syntax/check/tags.h"

#include <algorithm>

#include "types/compatibility.h"

namespace osmia::syntax {

using types::Member;

namespace {

constexpr Error<Name> wrong_kind{
    "use of '{}' with tag type that does not match previous declaration"};
constexpr Error<Name> redefinition{"redefinition of '{}'"};
constexpr Error<TypeName> different_definition{"type {} has incompatible definitions"};
constexpr Note<> previous_use{"previous use is here"};
constexpr Note<> previous_definition{"previous definition is here"};
constexpr Warning<TypeName> only_in_prototype{
    "visibility", "declaration of {} will not be visible outside of this function"};

Location location_of(const Type* type) {
  return type->is_enum() ? type->enumeration()->location : type->record()->location;
}

bool has_definition(const Type* type) {
  return type->is_enum() ? type->enumeration()->is_defined
                         : type->is_complete() || type->record()->is_being_defined;
}

Type* make_type(Context& context, Location at, TagKind kind, Name name) {
  if (kind == TagKind::enum_) return context.types.make_enum(name, at);
  return context.types.make_record(name, kind == TagKind::union_, at);
}

bool have_same_members(const types::RecordType& a, const types::RecordType& b) {
  const auto is_same = [](const Member& x, const Member& y) {
    if (x.name != y.name || x.bit_offset != y.bit_offset || x.bit_width != y.bit_width)
      return false;
    const types::RecordType* inner = x.type->record();
    const bool are_untagged =
        inner && !inner->name && y.type->is_record() && !y.type->record()->name;
    return are_untagged ? have_same_members(*inner, *y.type->record()) : are_same(x.type, y.type);
  };
  return a.is_union == b.is_union && a.size() == b.size() &&
         std::equal(a.members().begin(), a.members().end(), b.members().begin(), b.members().end(),
                    is_same);
}

bool have_same_enumerators(const types::EnumType& a, const types::EnumType& b) {
  return std::equal(a.enumerators().begin(), a.enumerators().end(), b.enumerators().begin(),
                    b.enumerators().end(), [](const auto& x, const auto& y) {
                      return x.name == y.name && x.value == y.value;
                    });
}

}  // namespace

// The kind is kept in the binding, so that a mention of the tag need not wait for its type.
Binding tag_binding(Type* type, Location at) {
  const TagKind kind = type->is_enum()            ? TagKind::enum_
                       : type->record()->is_union ? TagKind::union_
                                                  : TagKind::struct_;
  return {Binding::Kind::tag, type, at, static_cast<uint32_t>(kind)};
}

Tag resolve_tag(Context& context, Location at, TagKind kind, Name name, TagUse use) {
  if (!name) return {make_type(context, at, kind, name), true};
  const Binding* binding = use == TagUse::reference ? context.scopes.find_tag(name)
                                                    : context.scopes.find_tag_in_current(name);
  if (!binding) {
    Type* type = make_type(context, at, kind, name);
    context.scopes.bind(name, tag_binding(type, at));
    if (context.is_in_prototype) context.report(at, only_in_prototype, type);
    return {type, true};
  }

  Type* type = binding->type;
  if (binding->position != static_cast<uint32_t>(kind)) {
    context.report(at, wrong_kind, name).note(binding->location, previous_use);
  } else if (use != TagUse::definition || !has_definition(type)) {
    return {type};
  } else if (context.is_at_least(lex::Standard::c23) && type->is_complete()) {
    return {make_type(context, at, kind, name), true, type};
  } else {
    context.report(at, redefinition, name).note(location_of(type), previous_definition);
  }
  return {make_type(context, at, kind, name), true};
}

const Type* finish_tag(Context& context, Location at, const Tag& tag) {
  if (!tag.repeats) return tag.type;
  const bool is_same =
      tag.type->is_enum()
          ? have_same_enumerators(*tag.type->enumeration(), *tag.repeats->enumeration())
          : have_same_members(*tag.type->record(), *tag.repeats->record());
  if (!is_same) {
    context.report(at, different_definition, tag.type)
        .note(location_of(tag.repeats), previous_definition);
  }
  return tag.repeats;
}

}  // namespace osmia::syntax
