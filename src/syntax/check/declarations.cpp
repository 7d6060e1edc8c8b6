#include "syntax/check/declarations.h"

#include <algorithm>

#include "syntax/builtins/builtins.h"
#include "syntax/check/conversions.h"
#include "syntax/check/derived_types.h"
#include "syntax/check/function_builder.h"
#include "syntax/check/inline_asm.h"
#include "syntax/check/overloads.h"
#include "syntax/eval/object_image.h"
#include "types/compatibility.h"

namespace osmia::syntax {

namespace {

constexpr Error<Name> redefinition{"redefinition of '{}'"};
constexpr Error<Name> different_kind{"redefinition of '{}' as different kind of symbol"};
constexpr Error<TypeName, TypeName> different_typedef{
    "typedef redefinition with different types ({} vs {})"};
constexpr Error<Name, TypeName, TypeName> conflicting_types{"conflicting types for '{}': {} vs {}"};
constexpr Error<Name> static_after_external{
    "static declaration of '{}' follows non-static declaration"};
constexpr Error<Name> external_after_static{
    "non-static declaration of '{}' follows static declaration"};
constexpr Error<> conflicting_label{"conflicting asm label"};
constexpr Note<> previous_definition{"previous definition is here"};
constexpr Note<> previous_declaration{"previous declaration is here"};

constexpr Error<std::string_view> bad_storage{"illegal storage class on {}"};
constexpr Error<> inline_variable{"'inline' can only appear on functions"};
constexpr Error<> global_register{"global register variables are not supported"};
constexpr Error<> initialized_local_extern{
    "declaration of block scope identifier with linkage cannot have an initializer"};
constexpr Error<> automatic_address_space{"automatic variable qualified with an address space"};
constexpr Error<> unsized_array{
    "definition of variable with array type needs an explicit size or an initializer"};
constexpr Error<Name> constexpr_without_value{"constexpr variable '{}' must be initialized"};
constexpr Error<TypeName> bad_constexpr_type{"constexpr variable cannot have type {}"};
constexpr Error<> constexpr_address{"a constexpr pointer must be null"};
constexpr Error<> not_constant{"initializer element is not a compile-time constant"};
constexpr Error<uint64_t> data_too_large{"initialized data is limited to {} MiB in one variable"};
constexpr Error<> flexible_automatic{
    "initialization of a flexible array member needs static storage"};
constexpr Error<std::string_view> unknown_register{"unknown register name '{}' in asm"};
constexpr Warning<> initialized_extern{"extern-initializer",
                                       "'extern' variable has an initializer"};
constexpr Warning<> automatic_label{"", "ignored asm label on automatic variable"};

template <class T>
T* make_declaration(Context& context, const Declarator& declarator) {
  T* declaration = context.make_node<T>(declarator.location);
  declaration->name = declarator.name;
  declaration->type = declarator.type;
  return declaration;
}

bool can_be_constexpr(const Type* type) {
  const types::Qualifiers qualifiers = type->qualifiers();
  return !qualifiers.is_volatile && !qualifiers.is_atomic && !qualifiers.is_restrict;
}

bool has_linkage(const Binding& binding) {
  return binding.kind == Binding::Kind::declaration &&
         binding.declaration->linkage != Linkage::none;
}

// The earlier declaration that one with linkage refers to. Reports what stands in its way.
template <class T>
T* find_earlier(Context& context, const Declarator& declarator) {
  const Name name = declarator.name;
  const Binding* binding = context.scopes.find_in_current(name);
  if (binding && !has_linkage(*binding)) {
    context
        .report(declarator.location,
                binding->kind == Binding::Kind::declaration ? redefinition : different_kind, name)
        .note(binding->location, previous_definition);
    return nullptr;
  }
  Declaration* earlier = binding ? binding->declaration : find_linked(context, name);
  if (earlier && !earlier->as<T>()) {
    context.report(declarator.location, different_kind, name)
        .note(earlier->location, previous_definition);
  }
  return earlier ? earlier->as<T>() : nullptr;
}

bool merge_type(Context& context, Declaration& earlier, const Declarator& declarator,
                bool is_definition) {
  if (!earlier.type || !are_compatible(earlier.type, declarator.type)) {
    context
        .report(declarator.location, conflicting_types, declarator.name, declarator.type,
                earlier.type ? earlier.type : context.error_type)
        .note(earlier.location, previous_declaration);
    return false;
  }
  // BTF gives the typedefs of the definition, or else of the first declaration. As in clang, a
  // function's result is always the first one's.
  const Type* first = composite(context.types, earlier.type, declarator.type);
  const Type* latest = composite(context.types, declarator.type, earlier.type);
  if (const types::FunctionType* function = latest->function()) {
    latest = context.types.function(first->function()->result(), function->parameters(),
                                    function->flags());
    context.latest_prototypes[&earlier] = latest;
  }
  earlier.type = is_definition && !earlier.is_defined ? latest : first;
  return true;
}

void merge_linkage(Context& context, const Declaration& earlier, Location at,
                   StorageClass storage) {
  if (storage == StorageClass::static_ && earlier.linkage == Linkage::external) {
    context.report(at, static_after_external, earlier.name)
        .note(earlier.location, previous_declaration);
  } else if (storage == StorageClass::none && earlier.linkage == Linkage::internal &&
             earlier.as<Variable>()) {
    context.report(at, external_after_static, earlier.name)
        .note(earlier.location, previous_declaration);
  }
}

void set_linkage(Context& context, Declaration& declaration, StorageClass storage) {
  declaration.linkage = storage == StorageClass::static_ ? Linkage::internal : Linkage::external;
  if (declaration.linkage == Linkage::external && !context.pushed_visibilities.empty()) {
    declaration.visibility = context.pushed_visibilities.back();
    declaration.has_explicit_visibility = true;
  }
}

void bind_linked(Context& context, Declaration& declaration, Location at) {
  const Name name = declaration.name;
  const Binding* binding = context.scopes.find_in_current(name);
  if (!binding || binding->declaration != &declaration) {
    context.scopes.bind(name, Binding(declaration, at));
  }
  if (!context.scopes.is_file_scope()) context.hidden_declarations.emplace(name, &declaration);
}

void bind_unlinked(Context& context, Variable& variable) {
  if (const Binding* earlier = context.scopes.find_in_current(variable.name)) {
    report_redefinition(context, variable.location, variable.name, earlier->location);
  }
  context.scopes.bind(variable.name, Binding(variable, variable.location));
}

void set_symbol_name(Context& context, Declaration& declaration, const Declarator& declarator) {
  if (declarator.asm_label.empty()) return;
  const std::string_view earlier = declaration.rare->symbol_name;
  if (!earlier.empty() && earlier != declarator.asm_label)
    context.report(declarator.location, conflicting_label);
  edit_rare(context, declaration).symbol_name = declarator.asm_label;
}

void mark_defined(Context& context, Declaration& declaration, Location at) {
  if (!declaration.is_defined) context.definitions.push_back(&declaration);
  declaration.is_defined = true;
  declaration.location = at;
}

// C17 6.7.4, or the older GNU rule.
void update_inline_state(Context& context, Function& function, const Specifiers& specifiers,
                         bool is_definition) {
  const bool is_extern = specifiers.storage == StorageClass::extern_;
  function.is_inline |= specifiers.is_inline;
  function.is_gnu_inline |= context.language.gnu89_inline;
  if (specifiers.is_inline && !is_extern) {
    function.has_plain_inline_declaration = true;
  } else if (context.scopes.is_file_scope()) {
    function.has_other_declaration = true;
  }
  if (is_definition) function.is_defined_extern_inline = specifiers.is_inline && is_extern;
  function.is_inline_only = function.linkage == Linkage::external && function.is_defined &&
                            (function.is_gnu_inline ? function.is_defined_extern_inline &&
                                                          !function.has_plain_inline_declaration
                                                    : !function.has_other_declaration);
}

// GNU C lets an `extern inline` body be replaced by a real one.
bool is_replaceable(const Function& function) {
  return function.is_gnu_inline && function.is_inline_only;
}

Function* make_function(Context& context, const Declarator& declarator, StorageClass storage) {
  auto* function = make_declaration<Function>(context, declarator);
  set_linkage(context, *function, storage);
  function->index = context.functions.size();
  context.functions.push_back(function);
  return function;
}

// Null if the declaration is of a new function, or conflicts with an earlier one.
Function* merge_function(Context& context, Function* earlier, const Specifiers& specifiers,
                         const Declarator& declarator, bool is_definition) {
  if (!earlier) return nullptr;
  const bool replaces = is_definition && earlier->is_defined && is_replaceable(*earlier);
  if (is_definition && earlier->is_defined && !replaces) {
    report_redefinition(context, declarator.location, declarator.name, earlier->location);
    return nullptr;
  }
  if (earlier->is_library_guess) earlier->type = declarator.type;
  if (!merge_type(context, *earlier, declarator, is_definition)) return nullptr;
  if ((replaces || earlier->is_library_guess) && specifiers.storage == StorageClass::static_) {
    earlier->linkage = Linkage::internal;
  }
  merge_linkage(context, *earlier, declarator.location, specifiers.storage);
  earlier->is_implicit = earlier->is_library_guess = false;
  return earlier;
}

void inherit_parameter_tags(Context& context, Function& function, const ParameterList& parameters) {
  for (std::size_t i = 0; i < parameters.variables.size(); ++i) {
    if (!parameters.variables[i]) continue;
    for (const types::DeclTag& tag : parameters.variables[i]->rare->decl_tags) {
      add_decl_tag(context, function, {tag.text, static_cast<int32_t>(i)});
    }
  }
}

Variable* declare_linked_variable(Context& context, const Specifiers& specifiers,
                                  const Declarator& declarator, bool has_initializer) {
  const Location at = declarator.location;
  StorageClass storage = specifiers.is_constexpr ? StorageClass::static_ : specifiers.storage;
  if (storage == StorageClass::register_ && !declarator.asm_label.empty()) {
    context.report(at, global_register);
  } else if (storage == StorageClass::register_ || storage == StorageClass::auto_) {
    context.report(at, bad_storage, "file-scoped variable");
  } else if (has_initializer && !context.scopes.is_file_scope()) {
    context.report(at, initialized_local_extern);
  } else if (has_initializer && storage == StorageClass::extern_ && declarator.type &&
             !declarator.type->qualifiers().is_const) {
    context.report(at, initialized_extern);
  }

  Variable* variable = find_earlier<Variable>(context, declarator);
  if (variable && ((has_initializer && variable->has_initializer) || !declarator.type)) {
    report_redefinition(context, at, declarator.name, variable->location);
    variable = nullptr;
  }
  if (variable && merge_type(context, *variable, declarator,
                             has_initializer || storage != StorageClass::extern_)) {
    merge_linkage(context, *variable, at, storage);
  } else {
    variable = make_declaration<Variable>(context, declarator);
    set_linkage(context, *variable, storage);
    add_static_variable(context, *variable);
  }
  bind_linked(context, *variable, at);
  set_symbol_name(context, *variable, declarator);
  if (has_initializer || (storage != StorageClass::extern_ && !variable->is_defined)) {
    mark_defined(context, *variable, at);
  }
  return variable;
}

// The array is an error only if its declaration can run, and then any size will do.
const Type* stand_in_for_variable_array(Context& context, Location at, const Type* type) {
  context.function->add_expression(make_unsupported(
      context, at, context.void_type, "variable-length arrays are not supported in BPF programs"));
  unsigned dimensions = 0;
  for (; has_variable_size(type); ++dimensions) type = context.types.element_of(type);
  while (dimensions-- > 0) type = context.types.array_of(type, 1);
  return type;
}

Variable* declare_local_variable(Context& context, const Specifiers& specifiers,
                                 const Declarator& declarator, bool has_initializer) {
  const Location at = declarator.location;
  auto* variable = make_declaration<Variable>(context, declarator);
  if (const Type* type = declarator.type; type && !(has_initializer && type->is_array())) {
    if (type->is_complete() && has_variable_size(type) &&
        specifiers.storage != StorageClass::static_) {
      variable->type = stand_in_for_variable_array(context, at, type);
    } else if (type->is_array() && !type->is_complete()) {
      context.report(at, unsized_array);
      variable->type = context.error_type;
    } else if (!require_complete(context, at, type, "variable has")) {
      variable->type = context.error_type;
    }
  }
  bind_unlinked(context, *variable);

  if (specifiers.storage == StorageClass::static_) {
    variable->owner = &context.function->function();
    add_static_variable(context, *variable);
    set_symbol_name(context, *variable, declarator);
    mark_defined(context, *variable, at);
    return variable;
  }
  if (variable->type && variable->type->qualifiers().address_space)
    context.report(at, automatic_address_space);
  variable->is_register = specifiers.storage == StorageClass::register_;
  if (!declarator.asm_label.empty() && !variable->is_register) {
    context.report(at, automatic_label);
  } else if (!declarator.asm_label.empty()) {
    const auto number = register_number(declarator.asm_label);
    if (!number) context.report(at, unknown_register, declarator.asm_label);
    variable->fixed_register = static_cast<int8_t>(number.value_or(-1));
  }
  context.function->add_local(*variable);
  return variable;
}

}  // namespace

void report_redefinition(Context& context, Location at, Name name, Location earlier) {
  context.report(at, redefinition, name).note(earlier, previous_definition);
}

Declaration* find_linked(Context& context, Name name) {
  if (const Binding* binding = context.scopes.find_in_file(name);
      binding && has_linkage(*binding)) {
    return binding->declaration;
  }
  if (context.hidden_declarations.empty()) return nullptr;
  const auto found = context.hidden_declarations.find(name);
  return found == context.hidden_declarations.end() ? nullptr : found->second;
}

RareAttributes& edit_rare(Context& context, Declaration& declaration) {
  auto* rare = context.arena.make<RareAttributes>(*declaration.rare);
  declaration.rare = rare;
  return *rare;
}

std::span<const types::DeclTag> with_decl_tag(Context& context,
                                              std::span<const types::DeclTag> tags,
                                              types::DeclTag tag) {
  const auto is_same = [&](const types::DeclTag& each) {
    return each.index == tag.index && each.text == tag.text;
  };
  if (std::any_of(tags.begin(), tags.end(), is_same)) return tags;
  std::vector<types::DeclTag> all(tags.begin(), tags.end());
  all.push_back(tag);
  return context.arena.copy(all);
}

void add_decl_tag(Context& context, Declaration& declaration, types::DeclTag tag) {
  const auto tags = with_decl_tag(context, declaration.rare->decl_tags, tag);
  edit_rare(context, declaration).decl_tags = tags;
}

bool is_unused_allowed(const Type* type) {
  for (; type != type->canonical() || type->is_array(); type = type->inner()) {
    const auto* alias = type->as<types::TypedefType>();
    if (alias && alias->is_unused_allowed) return true;
  }
  return type->is_error() || (type->is_record() && type->record()->is_unused_allowed);
}

std::optional<Visibility> parse_visibility(std::string_view text) {
  if (text == "default") return Visibility::default_;
  if (text == "hidden" || text == "internal") return Visibility::hidden;
  if (text == "protected") return Visibility::protected_;
  return {};
}

void add_static_variable(Context& context, Variable& variable) {
  variable.storage = Storage::static_;
  variable.index = context.variables.size();
  context.variables.push_back(&variable);
}

void define_alias(Context& context, Declaration& declaration, std::string_view target,
                  Location at) {
  mark_defined(context, declaration, declaration.location);
  context.aliases.push_back({&declaration, target, at});
}

void declare_typedef(Context& context, const Declarator& declarator) {
  const Name name = declarator.name;
  const Type* type = declarator.type;
  uint32_t alignment = 0;
  const Attributes attributes = applicable(context, declarator.attributes, subject::typedef_);
  if (!attributes.empty()) {
    alignment = requested_alignment(attributes);
    if (find(attributes, AttributeKind::transparent_union) && type->is_record() &&
        type->record()->is_union) {
      const_cast<types::RecordType*>(type->record())->is_transparent_union = true;
    }
  }

  if (const Binding* earlier = context.scopes.find_in_current(name)) {
    if (earlier->kind != Binding::Kind::typedef_) {
      context.report(declarator.location, different_kind, name)
          .note(earlier->location, previous_definition);
    } else if (!are_same(earlier->type, type)) {
      context.report(declarator.location, different_typedef, type, earlier->type->inner())
          .note(earlier->location, previous_definition);
    } else if (attributes.empty() && (type == earlier->type || type == earlier->type->inner())) {
      return;
    } else if (earlier->type->alignment() != earlier->type->inner()->alignment()) {
      alignment = std::max(alignment, earlier->type->alignment());
    }
  }

  types::TypedefType* result = context.types.make_typedef(name, type, alignment);
  check_depth(declarator.location, result);
  Binding binding(Binding::Kind::typedef_, result, declarator.location);
  for (const Attribute& attribute : attributes) {
    if (attribute.kind() == AttributeKind::btf_decl_tag) {
      result->decl_tags = with_decl_tag(context, result->decl_tags, {attribute.text});
    }
    result->is_unused_allowed |= attribute.kind() == AttributeKind::unused;
    binding.is_deprecated |= attribute.kind() == AttributeKind::deprecated;
  }
  context.scopes.bind(name, binding);
}

Function* declare_function(Context& context, const Specifiers& specifiers,
                           const Declarator& declarator, bool is_definition) {
  const StorageClass storage = specifiers.storage;
  if (storage >= StorageClass::auto_ || specifiers.is_constexpr ||
      (storage == StorageClass::static_ && !context.scopes.is_file_scope())) {
    context.report(declarator.location, bad_storage, "function");
  }

  Function* latest = find_earlier<Function>(context, declarator);
  const bool is_marked = find(declarator.attributes, AttributeKind::overloadable);
  const bool is_overloaded = is_marked || (latest && is_overload_set(*latest));
  Function* earlier = is_overloaded ? find_overload(latest, declarator.type) : latest;
  Function* function = merge_function(context, earlier, specifiers, declarator, is_definition);
  if (!function) {
    function = make_function(context, declarator, storage);
    if (is_overloaded) add_overload(context, *function, latest, is_marked);
    latest = function;
  }
  bind_linked(context, *latest, declarator.location);

  set_symbol_name(context, *function, declarator);
  if (is_definition) mark_defined(context, *function, declarator.location);
  apply_attributes(context, *function, declarator.attributes);
  function->is_noreturn |= declarator.type->function()->flags().is_noreturn;
  if (declarator.parameters) inherit_parameter_tags(context, *function, *declarator.parameters);
  update_inline_state(context, *function, specifiers, is_definition);
  return function;
}

Function* add_function(Context& context, Location at, Name name, const Type* type) {
  return make_function(context, {name, at, type}, StorageClass::extern_);
}

Function* declare_implicitly(Context& context, Location at, Name name, const Type* type) {
  Declaration* earlier = find_linked(context, name);
  Function* function = earlier ? earlier->as<Function>() : nullptr;
  if (function) return function;
  const Type* old_style = context.types.function(context.int_type, {}, {.has_prototype = false});
  function = add_function(context, at, name, type ? type : old_style);
  function->is_implicit = true;
  function->is_library_guess = type != nullptr;
  context.hidden_declarations.emplace(name, function);
  return function;
}

Variable* make_parameter(Context& context, Location at, const Type* type) {
  auto* parameter = make_declaration<Variable>(context, {{}, at, type});
  parameter->storage = Storage::parameter;
  return parameter;
}

const Type* old_style_function_type(Context& context, const Declarator& declarator,
                                    std::span<Variable* const> parameters) {
  const Declaration* earlier = find_linked(context, declarator.name);
  const types::FunctionType* prototype =
      earlier && earlier->type ? earlier->type->function() : nullptr;
  const auto declared = prototype ? prototype->parameters() : std::span<const Type* const>();
  std::vector<const Type*> types;
  for (const Variable* parameter : parameters) {
    const bool is_as_declared = types.size() < declared.size() &&
                                are_compatible_unqualified(declared[types.size()], parameter->type);
    types.push_back(is_as_declared ? parameter->type
                                   : promoted_argument_type(context, parameter->type));
  }
  types::FunctionFlags flags = declarator.type->function()->flags();
  return context.types.function(declarator.type->function()->result(), types, flags);
}

Variable* declare_parameter(Context& context, const Specifiers& specifiers,
                            const Declarator& declarator) {
  if (specifiers.storage != StorageClass::none && specifiers.storage != StorageClass::register_) {
    context.report(specifiers.location, bad_storage, "parameter");
  }
  if (!declarator.name && declarator.attributes.empty()) return nullptr;
  Variable* parameter = make_parameter(context, declarator.location, declarator.type);
  parameter->name = declarator.name;
  parameter->is_register = specifiers.storage == StorageClass::register_;
  if (parameter->name) bind_unlinked(context, *parameter);
  apply_attributes(context, *parameter, declarator.attributes);
  return parameter;
}

Variable* declare_variable(Context& context, const Specifiers& specifiers,
                           const Declarator& declarator, bool has_initializer) {
  if (specifiers.is_inline) context.report(specifiers.location, inline_variable);
  if (specifiers.is_constexpr && !has_initializer) {
    context.report(declarator.location, constexpr_without_value, declarator.name);
  }
  if (specifiers.is_constexpr && declarator.type && !can_be_constexpr(declarator.type)) {
    context.report(declarator.location, bad_constexpr_type, declarator.type);
  }
  const bool is_linked =
      context.scopes.is_file_scope() || specifiers.storage == StorageClass::extern_;
  Variable* variable =
      is_linked ? declare_linked_variable(context, specifiers, declarator, has_initializer)
                : declare_local_variable(context, specifiers, declarator, has_initializer);
  variable->has_initializer |= has_initializer;
  variable->is_constexpr = specifiers.is_constexpr;
  return variable;
}

void initialize_variable(Context& context, Variable& variable, const Initializer& initializer,
                         uint64_t size) {
  variable.is_set_by_string = initializer.elements.size() == 1 && variable.type->is_array() &&
                              initializer.elements[0].value->as<StringLiteral>();
  if (variable.storage != Storage::static_) {
    if (size > variable.type->size()) context.report(variable.location, flexible_automatic);
    variable.initializer = context.arena.make<Initializer>(initializer);
    if (!variable.is_constexpr) return;
  }

  ObjectImage image(context.target.big_endian);
  if (const Expr* culprit = evaluate_initializer(initializer, context.target, image)) {
    if (image.is_too_large()) {
      context.report(culprit->location, data_too_large, ObjectImage::max_size >> 20);
    } else if (!is_error(culprit)) {
      context.report(culprit->location, not_constant);
    }
  } else if (variable.is_constexpr && !image.view(size).relocations.empty()) {
    context.report(variable.location, constexpr_address);
  } else if (variable.storage == Storage::static_) {
    const StaticData data = image.view(std::max(size, variable.type->size()));
    variable.data = context.arena.make<StaticData>(data.size, context.arena.copy_text(data.bytes),
                                                   context.arena.copy(data.relocations));
  }
}

}  // namespace osmia::syntax
