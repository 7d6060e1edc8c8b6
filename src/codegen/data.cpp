#include "codegen/data.h"

#include <algorithm>

#include "support/fatal.h"

namespace osmia::codegen {
namespace {

namespace flag = object::section_flag;
using assembler::Streamer;

constexpr Error<Name, std::string_view> code_and_data{
    "'{}' cannot be in section '{}': a section holds either code or data"};
constexpr Error<Name, std::string_view> not_zero{
    "'{}' cannot be in section '{}', which holds only zeros"};
constexpr Error<Name> alias_of_undefined{"alias '{}' must name a definition in this file"};

constexpr std::string_view string_section = ".rodata.str1.1";

std::string_view contents_of(const ir::VariableInfo& variable) {
  return {reinterpret_cast<const char*>(variable.contents.data()), variable.contents.size()};
}

bool is_zero(const ir::VariableInfo& variable) {
  return variable.addresses.empty() &&
         contents_of(variable).find_first_not_of('\0') == std::string_view::npos;
}

// A linker may split a section of strings at each zero byte.
bool is_plain_string(const ir::Symbol& symbol) {
  const ir::VariableInfo& variable = symbol.variable;
  const std::string_view contents = contents_of(variable);
  return variable.is_string_literal && symbol.alignment == 1 &&
         std::min(contents.find('\0'), contents.size()) + 1 == variable.size;
}

// Skeletons expose variables by section, so this follows clang.
std::string section_name(const ir::Symbol& symbol) {
  const ir::VariableInfo& variable = symbol.variable;
  if (!symbol.section.empty()) return std::string(symbol.section);
  if (variable.address_space != 0) return format(".addr_space.{}", variable.address_space);
  if (is_plain_string(symbol)) return std::string(string_section);
  if (variable.is_const || variable.is_string_literal) return ".rodata";
  return is_zero(variable) ? ".bss" : ".data";
}

object::SectionAttributes data_attributes(const ir::Symbol& symbol, std::string_view section) {
  if (symbol.section.empty() && section == string_section) {
    return {flag::allocate | flag::merge | flag::strings, object::SectionType::contents, 1};
  }
  object::SectionAttributes attributes = Streamer::usual_attributes(section);
  const bool is_const = symbol.variable.is_const || symbol.variable.is_string_literal;
  attributes.flags =
      flag::allocate | (is_const ? 0 : flag::write) | (attributes.flags & flag::write);
  return attributes;
}

object::Binding binding_of(const ir::Symbol& symbol) {
  if (symbol.linkage == ir::Linkage::weak) return object::Binding::weak;
  // Assembly text may define an extern, and then it says whether the symbol is global.
  const bool is_global =
      symbol.linkage == ir::Linkage::external && (symbol.is_defined || symbol.alias_of);
  return is_global ? object::Binding::global : object::Binding::local;
}

object::Visibility visibility_of(const ir::Symbol& symbol) {
  if (symbol.linkage == ir::Linkage::internal) return object::Visibility::normal;
  switch (symbol.visibility) {
    case ir::Visibility::hidden: return object::Visibility::hidden;
    case ir::Visibility::protected_: return object::Visibility::protect;
    case ir::Visibility::default_: break;
  }
  return object::Visibility::normal;
}

object::Declaration describe(const ir::Symbol& symbol, object::SymbolId id) {
  const ir::Signature& signature = symbol.function.signature;
  object::Declaration declaration{
      .symbol = id,
      .type = symbol.is_function() ? signature.result : symbol.variable.type,
      .location = symbol.location,
      .is_definition = symbol.is_function() ? symbol.function.body != nullptr : symbol.is_defined,
      .is_function = symbol.is_function(),
      .is_variadic = signature.is_variadic,
      .section = symbol.section};
  for (const ir::Parameter& parameter : signature.parameters) {
    const auto index = static_cast<int32_t>(declaration.parameter_types.size());
    declaration.parameter_types.push_back(parameter.type);
    if (declaration.is_definition) declaration.parameter_names.push_back(parameter.name.text());
    for (const std::string_view tag : parameter.decl_tags) declaration.tags.push_back({tag, index});
  }
  for (const std::string_view tag : symbol.decl_tags) declaration.tags.push_back({tag});
  return declaration;
}

}  // namespace

ModuleSymbols::ModuleSymbols(const ir::Module& module, Streamer& streamer, Diagnostics& diagnostics)
    : module_(module),
      streamer_(streamer),
      diagnostics_(diagnostics),
      symbols_(module.symbols.size()) {
  for (const ir::SymbolId id : module.symbols.ids()) {
    if (module[id].is_live) declare(id);
  }
  for (const auto& [text, location] : module.assembly) streamer.assemble(text, location);
  for (const ir::SymbolId id : module.symbols.ids()) {
    const ir::Symbol& symbol = module[id];
    if (symbol.is_live && symbol.is_defined && !symbol.is_function() && !symbol.alias_of) {
      emit_variable(id);
    }
  }
  streamer.switch_to({});
}

void ModuleSymbols::declare(ir::SymbolId id) {
  const ir::Symbol& symbol = module_[id];
  // A literal has a name only so that an asm operand can refer to it.
  symbols_[id] = symbol.name ? streamer_.symbol(symbol.name.text())
                             : streamer_.symbol(format(".Lliteral.{}", id.index()));
  if (!symbol.name) return;
  object::Object& object = streamer_.object();
  object.symbols[symbols_[id]].binding = binding_of(symbol);
  object.symbols[symbols_[id]].visibility = visibility_of(symbol);
  object.symbols[symbols_[id]].is_listed |= symbol.is_used && !symbol.is_defined;
  if (!symbol.alias_of) object.declarations.push_back(describe(symbol, symbols_[id]));
}

object::SectionId ModuleSymbols::find_section(const ir::Symbol& symbol, std::string_view name,
                                              object::SectionAttributes attributes) const {
  streamer_.set_location(symbol.location);
  const object::SectionId id = streamer_.section(name, {0, attributes.type, attributes.entry_size});
  object::Section& section = streamer_.object().sections[id];
  if (section.size() > 0 && section.is_code() != symbol.is_function()) {
    diagnostics_.report(symbol.location, code_and_data, symbol.name, name);
  }
  if (!section.has_contents() && (symbol.is_function() || !is_zero(symbol.variable))) {
    diagnostics_.report(symbol.location, not_zero, symbol.name, name);
    section.attributes.type = object::SectionType::contents;
  }
  section.attributes.flags |= attributes.flags;
  return id;
}

object::SectionId ModuleSymbols::section_of(ir::SymbolId function) const {
  const ir::Symbol& symbol = module_[function];
  return find_section(symbol, symbol.section.empty() ? ".text" : symbol.section,
                      {flag::allocate | flag::execute});
}

void ModuleSymbols::emit_variable(ir::SymbolId id) const {
  const ir::Symbol& symbol = module_[id];
  const ir::VariableInfo& variable = symbol.variable;
  const std::string name = section_name(symbol);
  const object::SectionId section_id = find_section(symbol, name, data_attributes(symbol, name));
  streamer_.switch_to(section_id);
  streamer_.align(symbol.alignment);
  streamer_.define(symbols_[id]);

  object::Section& section = streamer_.object().sections[section_id];
  for (const ir::StoredAddress& address : variable.addresses) {
    section.relocations.push_back({section.size() + address.offset, symbols_[address.target],
                                   object::RelocationKind::data64, address.addend});
  }
  invariant(variable.contents.size() <= variable.size, "a variable's contents fit its size");
  streamer_.emit_bytes(contents_of(variable));
  streamer_.emit_zeros(variable.size - variable.contents.size());

  object::Symbol& defined = streamer_.object().symbols[symbols_[id]];
  defined.kind = object::SymbolKind::variable;
  defined.size = variable.size;
}

void ModuleSymbols::define_aliases() const {
  auto& symbols = streamer_.object().symbols;
  for (const ir::SymbolId id : module_.symbols.ids()) {
    const ir::Symbol& alias = module_[id];
    if (!alias.is_live || !alias.alias_of) continue;
    ir::SymbolId target = alias.alias_of;
    for (std::size_t steps = 0; module_[target].alias_of && steps < module_.symbols.size();
         ++steps) {
      target = module_[target].alias_of;
    }
    if (!symbols_[target] || !symbols[symbols_[target]].section) {
      diagnostics_.report(alias.location, alias_of_undefined, alias.name);
      continue;
    }
    streamer_.set_location(alias.location);
    streamer_.define_at(symbols_[id], symbols_[target], 0);
    symbols[symbols_[id]].kind = symbols[symbols_[target]].kind;
    symbols[symbols_[id]].size = symbols[symbols_[target]].size;
  }
}

}  // namespace osmia::codegen
