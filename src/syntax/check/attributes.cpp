#include "syntax/check/attributes.h"

#include <algorithm>
#include <bit>

#include "support/fatal.h"
#include "syntax/check/access.h"
#include "syntax/check/calls.h"
#include "syntax/check/context.h"
#include "syntax/check/declarations.h"

namespace osmia::syntax {

using Kind = AttributeKind;

namespace {

constexpr Error<std::string_view, std::string> misplaced_error{"'{}' attribute only applies to {}"};
constexpr Warning<std::string_view, std::string> misplaced{"ignored-attributes",
                                                           misplaced_error.text};
constexpr Error<std::string_view> unsupported{"the '{}' attribute is not supported"};
constexpr Error<std::string_view> not_for_types{"'{}' attribute cannot be applied to types"};
constexpr Error<> visibility_mismatch{"visibility does not match previous declaration"};
constexpr Warning<std::string_view> after_definition{
    "ignored-attributes", "'{}' attribute is ignored: it must precede the definition"};
constexpr Error<Name> unknown_mode{"unknown machine mode '{}'"};
constexpr Error<> mode_mismatch{"type of machine mode does not match type of base type"};
constexpr Error<> bad_address_space{"address space is out of range"};
constexpr Error<> two_address_spaces{"multiple address spaces specified for type"};
constexpr Error<> function_address_space{
    "function type may not be qualified with an address space"};
constexpr Error<> bad_vector{"invalid vector size or element type"};
constexpr Error<uint32_t> underaligned{"requested alignment is less than the type's, which is {}"};
constexpr Error<Name> cleanup_not_function{"'cleanup' argument '{}' is not a function"};
constexpr Error<Name> cleanup_parameters{"'cleanup' function '{}' must take one parameter"};
constexpr Error<> bad_format_position{"'format' attribute parameter is out of bounds"};
constexpr Error<TypeName> format_not_string{"format argument has type {}, which is not a string"};
constexpr Error<> weak_internal{"weak declaration cannot have internal linkage"};
constexpr Warning<std::string_view> unknown_visibility{"ignored-attributes",
                                                       "unknown visibility '{}'"};
constexpr Warning<> section_mismatch{"section", "section does not match previous declaration"};
constexpr Warning<Name> nomerge_not_callable{
    "ignored-attributes", "'nomerge' attribute is ignored because '{}' is not a function pointer"};

constexpr std::size_t max_attributes = 1000;

std::string describe(Subjects subjects) {
  constexpr std::pair<Subjects, std::string_view> words[] = {
      {subject::function, "functions"},
      {subject::statement, "statements"},
      {subject::variable, "variables"},
      {subject::static_variable, "global variables"},
      {subject::automatic_variable, "local variables"},
      {subject::member, "members"},
      {subject::record, "structs and unions"},
      {subject::enumeration, "enums"},
      {subject::typedef_, "typedefs"},
      {subject::label, "labels"},
  };
  if (subjects == subject::declaration) return "declarations";
  std::string text;
  for (const auto& [set, word] : words) {
    if ((subjects & set) != set) continue;
    subjects &= ~set;
    text += format("{}{}", text.empty() ? "" : subjects ? ", " : " and ", word);
  }
  return text;
}

bool makes_type(const Attribute& attribute) {
  const Kind kind = attribute.kind();
  return kind == Kind::address_space || kind == Kind::btf_type_tag || kind == Kind::mode ||
         kind == Kind::vector_size || kind == Kind::ext_vector_type;
}

template <class Predicate>
Attributes without(Context& context, Attributes attributes, Predicate is_removed) {
  const std::span<Attribute> copy = context.arena.copy(attributes);
  return {copy.begin(), std::remove_if(copy.begin(), copy.end(), is_removed)};
}

const Type* with_mode(Context& context, const Type* type, const Attribute& attribute) {
  struct Mode {
    std::string_view name;
    uint8_t size;
    bool is_floating = false;
  };
  constexpr Mode modes[] = {{"QI", 1},          {"HI", 2},       {"SI", 4},      {"DI", 8},
                            {"TI", 16},         {"byte", 1},     {"word", 8},    {"pointer", 8},
                            {"unwind_word", 8}, {"SF", 4, true}, {"DF", 8, true}};
  const std::string_view name = without_underscores(attribute.identifier.text());
  const Mode* mode = std::find_if(std::begin(modes), std::end(modes),
                                  [&](const Mode& each) { return each.name == name; });
  if (mode == std::end(modes)) {
    context.report(attribute.location, unknown_mode, attribute.identifier);
    return context.error_type;
  }
  if (mode->is_floating ? !type->is_floating() : !type->is_integer()) {
    context.report(attribute.location, mode_mismatch);
    return context.error_type;
  }
  const Type* result = context.types.integer_of_size(mode->size, type->is_signed());
  if (mode->is_floating) {
    result =
        mode->size == 4 ? context.types.floating(types::FloatingKind::float_) : context.double_type;
  }
  return context.types.qualified(result, type->qualifiers());
}

const Type* with_address_space(Context& context, const Type* type, const Attribute& attribute) {
  constexpr uint64_t limit = uint64_t{1} << 23;
  const uint64_t space = attribute.numbers[0];
  const uint32_t present = type->qualifiers().address_space;
  if (space >= limit) {
    context.report(attribute.location, bad_address_space);
  } else if (type->is_function()) {
    context.report(attribute.location, function_address_space);
  } else if (present && present != space) {
    context.report(attribute.location, two_address_spaces);
  } else {
    return context.types.qualified(type, {.address_space = static_cast<uint32_t>(space)});
  }
  return type;
}

const Type* vector_of(Context& context, const Type* element, const Attribute& attribute) {
  constexpr uint64_t limit = uint64_t{1} << 20;
  const uint64_t number = attribute.numbers[0];
  if (number == 0 || number > limit || !element->is_arithmetic()) {
    context.report(attribute.location, bad_vector);
    return context.error_type;
  }
  const uint64_t size =
      std::bit_ceil(attribute.kind() == Kind::vector_size ? number : number * element->size());
  return context.types.unsupported(format("{}-byte vector of {}", size, to_string(element)), size,
                                   size);
}

Subjects subject_of(const Declaration& declaration) {
  const Variable* variable = declaration.as<Variable>();
  if (!variable) return subject::function;
  if (variable->storage == Storage::static_) return subject::static_variable;
  return variable->storage == Storage::parameter ? subject::parameter : subject::automatic_variable;
}

void set_cleanup(Context& context, Variable& variable, const Attribute& attribute) {
  const Location at = attribute.location;
  const Expr* callee = make_identifier(context, at, attribute.identifier);
  if (is_error(callee)) return;
  if (!callee->as<FunctionRef>()) {
    context.report(at, cleanup_not_function, attribute.identifier);
  } else if (callee->type->function()->parameters().size() != 1) {
    context.report(at, cleanup_parameters, attribute.identifier);
  } else {
    const Location declared_at = variable.location;
    const Expr* address =
        make_address_of(context, declared_at, make_reference(context, declared_at, variable));
    const Expr* call = make_call(context, declared_at, callee, {&address, 1}, declared_at);
    edit_rare(context, variable).cleanup = call;
  }
}

void set_visibility(Context& context, Declaration& declaration, const Attribute& attribute) {
  if (const auto visibility = parse_visibility(attribute.text)) {
    if (declaration.has_visibility_attribute && declaration.visibility != *visibility)
      context.report(attribute.location, visibility_mismatch);
    declaration.has_visibility_attribute = true;
    declaration.visibility = *visibility;
    declaration.has_explicit_visibility = true;
  } else {
    context.report(attribute.location, unknown_visibility, attribute.text);
  }
}

void set_format(Context& context, Function& function, const Attribute& attribute) {
  const auto parameters = function.type->function()->parameters();
  const uint64_t position = attribute.numbers[0];
  if (position == 0 || position > parameters.size() ||
      attribute.numbers[1] > parameters.size() + 1) {
    context.report(attribute.location, bad_format_position);
  } else if (const Type* text = parameters[position - 1];
             !text->is_pointer() && !text->is_error()) {
    context.report(attribute.location, format_not_string, text);
  } else if (without_underscores(attribute.identifier.text()) == "printf") {
    RareAttributes& rare = edit_rare(context, function);
    rare.format_position = position;
    rare.format_arguments_position = attribute.numbers[1];
  }
}

void apply_to_function(Context& context, Function& function, const Attribute& attribute) {
  switch (attribute.kind()) {
    case Kind::always_inline: function.is_always_inline = true; break;
    case Kind::cold: function.is_cold = true; break;
    case Kind::const_: function.is_const = true; break;
    case Kind::error: edit_rare(context, function).error_message = attribute.text; break;
    case Kind::flatten: function.is_flatten = true; break;
    case Kind::format: set_format(context, function, attribute); break;
    case Kind::gnu_inline: function.is_gnu_inline = true; break;
    case Kind::naked: function.is_naked = true; break;
    case Kind::no_builtin: function.avoids_builtins = true; break;
    case Kind::noinline: function.is_noinline = true; break;
    case Kind::noreturn: function.is_noreturn = true; break;
    case Kind::optnone: function.is_optnone = true; break;
    case Kind::pure: function.is_pure = true; break;
    case Kind::warn_unused_result: function.warns_if_unused_result = true; break;
    case Kind::warning: edit_rare(context, function).warning_message = attribute.text; break;
    default: break;
  }
}

void apply(Context& context, Declaration& declaration, const Attribute& attribute) {
  const Location at = attribute.location;
  const Type* type = declaration.type;
  switch (attribute.kind()) {
    case Kind::alias: define_alias(context, declaration, attribute.text, at); break;

    case Kind::bpf_fastcall: declaration.is_fastcall = true; break;
    case Kind::btf_decl_tag: add_decl_tag(context, declaration, {attribute.text}); break;
    case Kind::cleanup: set_cleanup(context, *declaration.as<Variable>(), attribute); break;
    case Kind::deprecated:
      declaration.is_deprecated = true;
      edit_rare(context, declaration).deprecation_message = attribute.text;
      break;
    case Kind::internal_linkage:
      if (declaration.linkage == Linkage::external) declaration.linkage = Linkage::internal;
      break;
    case Kind::nodebug: declaration.is_nodebug = true; break;
    case Kind::nomerge:
      declaration.is_nomerge =
          type->is_function() || (type->is_pointer() && type->pointee()->is_function());
      if (!declaration.is_nomerge) context.report(at, nomerge_not_callable, declaration.name);
      break;
    case Kind::unavailable: declaration.is_unavailable = true; break;
    case Kind::unused: declaration.is_unused_allowed = true; break;
    case Kind::used: declaration.is_used = true; break;
    case Kind::visibility: set_visibility(context, declaration, attribute); break;
    case Kind::weak:
      declaration.is_weak = true;
      if (declaration.linkage != Linkage::external) context.report(at, weak_internal);
      break;
    default:
      if (auto* function = declaration.as<Function>())
        apply_to_function(context, *function, attribute);
  }
}

// The first on a declaration wins, and replaces that of an earlier declaration.
void apply_section(Context& context, Declaration& declaration, Attributes attributes) {
  const Attribute* first = find(attributes, Kind::section);
  if (!first) return;
  const std::string_view earlier = declaration.rare->section;
  const bool differs =
      std::any_of(attributes.begin(), attributes.end(), [&](const Attribute& each) {
        return each.kind() == Kind::section && each.text != first->text;
      });
  if (differs || (!earlier.empty() && earlier != first->text)) {
    context.report(first->location, section_mismatch);
  }
  edit_rare(context, declaration).section = first->text;
}

bool is_complete_definition(const Declaration& declaration) {
  const Function* function = declaration.as<Function>();
  return function ? function->body && !function->is_inline_only
                  : declaration.as<Variable>()->data != nullptr;
}

// As in clang, a definition keeps its section and its binding.
Attributes not_too_late(Context& context, const Declaration& definition, Attributes attributes) {
  return without(context, attributes, [&](const Attribute& each) {
    const bool is_new = (each.kind() == Kind::section && definition.rare->section.empty()) ||
                        (each.kind() == Kind::weak && !definition.is_weak);
    if (is_new) report_late_attribute(context, each);
    return is_new;
  });
}

}  // namespace

Attributes join(Context& context, Attributes first, Attributes second) {
  if (first.empty() || second.empty()) return first.empty() ? second : first;
  const std::size_t count = first.size() + second.size();
  if (count > max_attributes) {
    throw Fatal(second.front().location,
                format("more than {} attributes in one place", max_attributes));
  }
  auto* all = static_cast<Attribute*>(
      context.arena.allocate(count * sizeof(Attribute), alignof(Attribute)));
  std::uninitialized_copy(second.begin(), second.end(),
                          std::uninitialized_copy(first.begin(), first.end(), all));
  return {all, count};
}

const Attribute* find(Attributes attributes, Kind kind) {
  for (const Attribute& attribute : attributes) {
    if (attribute.kind() == kind) return &attribute;
  }
  return nullptr;
}

uint32_t requested_alignment(Attributes attributes) {
  uint64_t alignment = 0;
  for (const Attribute& attribute : attributes) {
    if (attribute.kind() == Kind::aligned || attribute.kind() == Kind::alignas_) {
      alignment = std::max(alignment, attribute.numbers[0]);
    }
  }
  return alignment;
}

Attributes applicable(Context& context, Attributes attributes, Subjects subject) {
  const auto is_misplaced = [&](const Attribute& each) { return !(each.info->subjects & subject); };
  bool has_misplaced = false;
  for (const Attribute& attribute : attributes) {
    const AttributeInfo& info = *attribute.info;
    if (info.kind == Kind::unsupported) context.report(attribute.location, unsupported, info.name);
    if (!is_misplaced(attribute)) continue;
    has_misplaced = true;
    if (info.flags & AttributeInfo::is_strict) {
      context.report(attribute.location, misplaced_error, info.name, describe(info.subjects));
    } else {
      context.report(attribute.location, misplaced, info.name, describe(info.subjects));
    }
  }
  return has_misplaced ? without(context, attributes, is_misplaced) : attributes;
}

void check_alignas(Context& context, Attributes attributes, const Type* type) {
  const Attribute* attribute = find(attributes, Kind::alignas_);
  if (attribute && requested_alignment(attributes) < type->alignment())
    context.report(attribute->location, underaligned, type->alignment());
}

void report_late_attribute(Context& context, const Attribute& attribute) {
  context.report(attribute.location, after_definition, attribute.info->name);
}

void require_type_attributes(Context& context, Attributes attributes) {
  for (const Attribute& attribute : attributes) {
    if (!makes_type(attribute) && attribute.kind() != Kind::hint)
      context.report(attribute.location, not_for_types, attribute.info->name);
  }
}

const Type* apply_type_attributes(Context& context, const Type* type, Attributes& attributes) {
  if (std::none_of(attributes.begin(), attributes.end(), makes_type)) return type;
  for (const Attribute& attribute : attributes) {
    if (type->is_error()) break;
    switch (attribute.kind()) {
      case Kind::address_space: type = with_address_space(context, type, attribute); break;
      case Kind::btf_type_tag: type = context.types.tagged(type, attribute.text); break;
      case Kind::mode: type = with_mode(context, type, attribute); break;
      case Kind::vector_size:
      case Kind::ext_vector_type: type = vector_of(context, type, attribute); break;
      default: break;
    }
  }
  attributes = without(context, attributes, makes_type);
  return type;
}

void apply_attributes(Context& context, Declaration& declaration, Attributes attributes) {
  if (attributes.empty() || declaration.type->is_error()) return;
  attributes = applicable(context, attributes, subject_of(declaration));
  if (is_complete_definition(declaration))
    attributes = not_too_late(context, declaration, attributes);
  declaration.explicit_alignment =
      std::max(declaration.explicit_alignment, requested_alignment(attributes));
  check_alignas(context, attributes, declaration.type);
  apply_section(context, declaration, attributes);
  for (const Attribute& attribute : attributes) apply(context, declaration, attribute);
}

}  // namespace osmia::syntax
