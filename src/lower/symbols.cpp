#include "lower/symbols.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "lower/convention.h"
#include "support/sources.h"

namespace osmia::lower {
namespace {

constexpr Error<Name> defined_twice{"symbol '{}' is defined twice"};

bool has_volatile_part(const Type* whole) {
  boost::unordered_flat_set<const Type*> seen;
  std::vector<const Type*> pending{whole};
  while (!pending.empty()) {
    const Type* type = pending.back();
    pending.pop_back();
    if (type->qualifiers().is_volatile) return true;
    if (type->is_array()) pending.push_back(type->array()->element());
    if (!type->is_record() || !seen.insert(type->record()).second) continue;
    for (const types::Member& member : type->record()->members()) pending.push_back(member.type);
  }
  return false;
}

std::span<const uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

ir::Linkage linkage_of(const syntax::Declaration& declaration) {
  if (declaration.linkage != syntax::Linkage::external) return ir::Linkage::internal;
  return declaration.is_weak ? ir::Linkage::weak : ir::Linkage::external;
}

ir::Inlining inlining_of(const syntax::Function& function) {
  if (function.is_noinline || function.is_optnone || function.is_naked) return ir::Inlining::never;
  if (function.is_always_inline) return ir::Inlining::always;
  return function.is_inline ? ir::Inlining::hinted : ir::Inlining::unasked;
}

// The text of an attribute that is present must not look absent.
std::string_view message_of(std::string_view text) {
  return text.data() && text.empty() ? "(no message)" : text;
}

}  // namespace

Symbols::Symbols(const syntax::TranslationUnit& unit, ir::Module& module,
                 const Environment& environment)
    : module_(module),
      environment_(environment),
      functions_(unit.functions.size()),
      variables_(unit.variables.size()) {
  for (const syntax::Variable* variable : unit.variables) {
    if (variable->owner && (variable->is_used || variable->is_evaluated)) {
      statics_[variable->owner].push_back(variable);
    }
  }
}

ir::SymbolId& Symbols::id_of(const syntax::Declaration& declaration) {
  return (declaration.as<syntax::Function>() ? functions_ : variables_)[declaration.index];
}

ir::SymbolId Symbols::referenced(const syntax::Declaration& declaration, Location at) {
  const syntax::Declaration* target = declaration.rare->alias_of;
  if (target && !declaration.is_weak) return declare(*target);
  if (at && !id_of(declaration)) declare_statics(at);
  return declare(declaration);
}

ir::SymbolId Symbols::declare(const syntax::Declaration& declaration) {
  ir::SymbolId& id = id_of(declaration);
  if (id) return id;
  const Name name = name_of(declaration);
  // Asm labels can give several declarations one name.
  if (const auto known = by_name_.find(name); known != by_name_.end()) {
    id = known->second;
    if (!declaration.is_defined) return id;
    if (module_[id].is_defined) {
      environment_.diagnostics.report(declaration.location, defined_twice, name);
      return id;
    }
    module_[id] = describe(declaration, name);
  } else {
    id = module_.symbols.add(describe(declaration, name));
    if (name) by_name_.emplace(name, id);
  }
  if (const syntax::Declaration* target = declaration.rare->alias_of) {
    const ir::SymbolId original = declare(*target);
    module_[id].alias_of = original;
  } else if (declaration.is_defined) {
    needed_.push_back(&declaration);
  }
  return id;
}

Name Symbols::name_of(const syntax::Declaration& declaration) {
  NameTable& names = environment_.names;
  if (!declaration.rare->symbol_name.empty()) return names.intern(declaration.rare->symbol_name);
  const auto* variable = declaration.as<syntax::Variable>();
  if (!variable || !variable->owner || !variable->name) return declaration.name;
  const Name plain = names.intern(format("{}.{}", variable->owner->symbol_name(), variable->name));
  Name name = plain;
  while (by_name_.contains(name)) name = names.intern(format("{}.{}", plain, ++last_suffix_));
  return name;
}

ir::Symbol Symbols::describe(const syntax::Declaration& declaration, Name name) const {
  ir::Symbol symbol{.name = name,
                    .linkage = linkage_of(declaration),
                    .visibility = static_cast<ir::Visibility>(declaration.visibility),
                    .is_defined = declaration.is_defined,
                    .is_used = declaration.is_used && declaration.is_defined,
                    .section = declaration.rare->section,
                    .location = declaration.location};
  for (const types::DeclTag& tag : declaration.rare->decl_tags) {
    if (tag.index == types::DeclTag::whole) symbol.decl_tags.push_back(tag.text);
  }
  if (const auto* function = declaration.as<syntax::Function>()) {
    symbol.alignment = std::max(function->explicit_alignment, 8U);
    describe_function(*function, symbol.function);
    return symbol;
  }
  const auto& variable = declaration.to<syntax::Variable>();
  symbol.kind = ir::Symbol::Kind::variable;
  symbol.alignment = std::max(variable.alignment(), 1U);
  symbol.variable = {.type = variable.type,
                     .size = variable.data ? variable.data->size : variable.type->size(),
                     .address_space = address_space_of(variable.type),
                     .is_const = variable.type->qualifiers().is_const,
                     .is_volatile = has_volatile_part(variable.type)};
  return symbol;
}

void Symbols::describe_function(const syntax::Function& function, ir::FunctionInfo& info) const {
  info.signature = signature_of(function, environment_);
  info.inlining = inlining_of(function);
  info.is_naked = function.is_naked;
  info.is_fastcall = function.is_fastcall;
  info.is_flattened = function.is_flatten;
  info.is_inline_only = function.is_inline_only;
  info.error_if_called = message_of(function.rare->error_message);
  info.warning_if_called = message_of(function.rare->warning_message);
  if (const auto problem = linkage_problem(function, environment_.target)) {
    info.call_problem = environment_.arena.copy_text(*problem);
  }
}

ir::SymbolId Symbols::literal(const syntax::StringLiteral& string) {
  ir::SymbolId& id = literals_[string.bytes];
  if (!id) {
    id = module_.symbols.add({.kind = ir::Symbol::Kind::variable,
                              .linkage = ir::Linkage::internal,
                              .is_defined = true,
                              .location = string.location,
                              .variable = {.type = string.type,
                                           .size = string.bytes.size(),
                                           .contents = as_bytes(string.bytes),
                                           .is_const = true,
                                           .is_string_literal = true}});
  }
  module_[id].alignment = std::max(module_[id].alignment, string.type->alignment());
  return id;
}

ir::SymbolId Symbols::runtime(std::string_view name, ir::Signature signature, Location at) {
  const Name interned = environment_.names.intern(name);
  ir::SymbolId& id = by_name_[interned];
  if (!id) {
    id = module_.symbols.add(
        {.name = interned, .location = at, .function = {.signature = std::move(signature)}});
  }
  return id;
}

// What the initializer points to comes first: libbpf creates maps in this order, and fills a map of
// maps as soon as it has created it.
void Symbols::define(const syntax::Variable& variable) {
  if (!variable.data) return void(declare(variable));
  std::vector<ir::StoredAddress> addresses;
  for (const syntax::DataRelocation& address : variable.data->relocations) {
    const ir::SymbolId target =
        address.symbol ? referenced(*address.symbol) : literal(*address.string);
    addresses.push_back({address.offset, target, address.addend, variable.location});
  }
  const ir::SymbolId id = declare(variable);
  module_[id].variable.contents = as_bytes(variable.data->bytes);
  module_[id].variable.addresses = std::move(addresses);
}

void Symbols::enter(const syntax::Function& function) {
  if (const auto own = statics_.find(&function); own != statics_.end())
    statics_ahead_ = own->second;
}

void Symbols::leave() {
  for (const syntax::Variable* variable : std::exchange(statics_ahead_, {})) {
    if (variable->is_used) declare(*variable);
  }
}

void Symbols::declare_statics(Location before) {
  const Sources& sources = environment_.diagnostics.sources();
  while (!statics_ahead_.empty() && !sources.is_before(before, statics_ahead_[0]->location)) {
    declare(*statics_ahead_[0]);
    statics_ahead_ = statics_ahead_.subspan(1);
  }
}

}  // namespace osmia::lower
