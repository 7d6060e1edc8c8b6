#include "syntax/check/unit.h"

#include "support/name_table.h"
#include "support/sources.h"
#include "syntax/check/conversions.h"
#include "syntax/check/declarations.h"

namespace osmia::syntax {
namespace {

constexpr Error<std::string_view> undefined_alias{
    "alias must point to a defined variable or function, unlike '{}'"};
constexpr Error<> alias_cycle{"alias definition is part of a cycle"};
constexpr Error<Name> alias_with_definition{"definition '{}' cannot also be an alias"};
constexpr Error<Name, Name> section_conflict{
    "'{}' causes a section type conflict with '{}': only one of them is const"};
constexpr Note<Name> declared_here{"'{}' is declared here"};
constexpr Warning<> one_element{"tentative-definition-array",
                                "tentative array definition assumed to have one element"};
constexpr Warning<Name> unused_function{"unused-function", "unused function '{}'"};
constexpr Warning<Name> unused_variable{"unused-variable", "unused variable '{}'"};
constexpr Warning<Name> unused_constant{"unused-const-variable", unused_variable.text};
constexpr Warning<Name> undefined_internal{"undefined-internal",
                                           "function '{}' has internal linkage but is not defined"};

void resolve_aliases(Context& context) {
  if (context.aliases.empty()) return;
  std::unordered_map<std::string_view, Declaration*> symbols;
  const auto add = [&](Declaration* each) {
    if (each->is_defined && each->linkage != Linkage::none)
      symbols.emplace(each->symbol_name(), each);
  };
  for (Function* function : context.functions) add(function);
  for (Variable* variable : context.variables) add(variable);

  for (const Context::PendingAlias& alias : context.aliases) {
    const auto found = symbols.find(alias.target);
    const Function* function = alias.declaration->as<Function>();
    if (function ? function->body != nullptr : alias.declaration->as<Variable>()->has_initializer) {
      context.report(alias.location, alias_with_definition, alias.declaration->name);
    } else if (found == symbols.end() || found->second->kind != alias.declaration->kind) {
      context.report(alias.location, undefined_alias, alias.target);
    } else {
      found->second->is_referenced = found->second->is_evaluated = true;
      edit_rare(context, *alias.declaration).alias_of = found->second;
    }
  }
  for (const Context::PendingAlias& alias : context.aliases) {
    const Declaration* target = alias.declaration->rare->alias_of;
    for (std::size_t steps = 0; target && target->rare->alias_of; target = target->rare->alias_of) {
      if (++steps > context.aliases.size())
        return void(context.report(alias.location, alias_cycle));
    }
    edit_rare(context, *alias.declaration).alias_of = target;
  }
}

void finish_tentative_definition(Context& context, Variable& variable) {
  if (variable.type->is_array() && !variable.type->is_complete()) {
    context.report(variable.location, one_element);
    variable.type = context.types.array_of(context.types.element_of(variable.type), 1);
  }
  require_complete(context, variable.location, variable.type, "variable has");
  variable.data = context.arena.make<StaticData>(variable.type->size());
}

// A section is writable or it is not.
void check_sections(Context& context) {
  std::unordered_map<std::string_view, const Variable*> firsts;
  for (const Variable* variable : context.variables) {
    if (!variable->data || variable->rare->section.empty()) continue;
    const Variable* first = firsts.emplace(variable->rare->section, variable).first->second;
    if (first->type->qualifiers().is_const != variable->type->qualifiers().is_const) {
      context.report(variable->location, section_conflict, variable->name, first->name)
          .note(first->location, declared_here, first->name);
    }
  }
}

bool is_needlessly_declared(const Declaration& declaration) {
  return declaration.linkage == Linkage::internal && declaration.name &&
         !declaration.is_referenced && !declaration.is_used && !declaration.is_unused_allowed &&
         !declaration.rare->alias_of;
}

void warn_about_unused(Context& context) {
  const Sources& sources = context.diagnostics.sources();
  for (const Function* function : context.functions) {
    const Location at = function->location;
    if (is_needlessly_declared(*function) &&
        (!function->is_inline || sources.is_in_main_file(at))) {
      context.report(at, unused_function, function->name);
    } else if (function->linkage == Linkage::internal && function->is_evaluated &&
               !function->is_defined) {
      context.report(at, undefined_internal, function->name);
    }
  }
  for (const Variable* variable : context.variables) {
    if (is_needlessly_declared(*variable) && sources.is_in_main_file(variable->location) &&
        !is_unused_allowed(variable->type)) {
      context.report(variable->location,
                     variable->type->qualifiers().is_const ? unused_constant : unused_variable,
                     variable->name);
    }
  }
}

void finish_symbol(const Context& context, Declaration& declaration) {
  if (declaration.linkage != Linkage::external) {
    declaration.visibility = Visibility::default_;
    return;
  }
  if (declaration.is_defined && !declaration.has_explicit_visibility) {
    declaration.visibility = context.default_visibility;
  }
  if (context.weak_names.contains(declaration.name)) declaration.is_weak = true;
}

}  // namespace

void declare_builtin_types(Context& context) {
  const auto declare = [&](std::string_view name, const Type* type) {
    declare_typedef(context, {context.names.intern(name), {}, type});
  };
  declare("__int128_t", context.integer_type(types::IntegerKind::int128));
  declare("__uint128_t", context.integer_type(types::IntegerKind::unsigned_int128));
  declare("__builtin_va_list", context.void_pointer_type);
}

TranslationUnit finish_unit(Context& context) {
  resolve_aliases(context);
  for (Variable* variable : context.variables) {
    if (variable->is_defined && !variable->has_initializer && variable->type &&
        !variable->rare->alias_of) {
      finish_tentative_definition(context, *variable);
    }
    finish_symbol(context, *variable);
  }
  for (Function* function : context.functions) finish_symbol(context, *function);
  check_sections(context);
  if (!context.diagnostics.has_errors()) warn_about_unused(context);
  return {context.arena.copy(context.functions), context.arena.copy(context.variables),
          context.arena.copy(context.definitions), context.arena.copy(context.assembly)};
}

}  // namespace osmia::syntax
