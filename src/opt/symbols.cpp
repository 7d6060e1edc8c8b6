#include "opt/symbols.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cctype>

#include "facts/provenance.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::SymbolId;
using ir::Value;

// Clears `is_constant` of each static whose address is used other than to read it.
void find_writes(Context& context, const ir::Function& function) {
  const facts::Provenance provenance(context.module, function, false);
  const auto expose = [&](Value pointer) {
    const ir::Instruction& root = function[provenance.root(pointer)];
    if (root.op == Op::symbol_address && !context.module[root.symbol()].variable.is_const) {
      context.summaries[root.symbol()].is_constant = false;
    }
  };
  for (const ir::Block& block : function.blocks) {
    for (const Value value : block.instructions) {
      const ir::Instruction& instruction = function[value];
      if (instruction.op == Op::load && !instruction.flags.is_volatile) continue;
      if (instruction.op == Op::copy) {
        expose(instruction.a);
      } else if (provenance.root(value) != value) {
        if (instruction.b) expose(instruction.b);
      } else {
        for_each_operand(function, instruction, expose);
      }
    }
    for (const ir::Edge& edge : block.successors) {
      for (const Value argument : edge.arguments) expose(argument);
    }
  }
}

// A helper is declared as a pointer that holds its number. Every analysis needs to see that.
void resolve_helper_calls(const Context& context, ir::Function& function) {
  for (const Value value : function.values.ids()) {
    if (function[value].op != Op::call) continue;
    const ir::Instruction& load = function[function[value].a];
    if (load.op != Op::load || load.flags.is_volatile || load.offset != 0 ||
        function[load.a].op != Op::symbol_address) {
      continue;
    }
    const SymbolId pointer = function[load.a].symbol();
    const ir::VariableInfo& variable = context.module[pointer].variable;
    if (!context.summaries[pointer].is_constant || !variable.addresses.empty() ||
        variable.size != 8) {
      continue;
    }
    uint64_t number = 0;
    for (std::size_t index = 0; index < variable.contents.size(); ++index) {
      number |= uint64_t{variable.contents[index]}
                << 8 * (context.target.big_endian ? 7 - index : index);
    }
    const Value constant = function.constant(ir::Type::i64, number);
    function[value].a = constant;
  }
}

// Notes each variable whose address is used other than to load and store.
void find_escapes(Context& context, const ir::Function& function) {
  const facts::Provenance provenance(context.module, function, false);
  const auto expose = [&](Value pointer) {
    const ir::Instruction& origin = function[arena_root(function, provenance, pointer)];
    if (origin.op == Op::symbol_address && !context.module[origin.symbol()].is_function())
      context.summaries[origin.symbol()].is_address_taken = true;
  };
  for (const ir::Block& block : function.blocks) {
    for (const Value value : block.instructions) {
      const ir::Instruction& instruction = function[value];
      const bool stays_known = instruction.op == Op::load || instruction.op == Op::store ||
                               arena_root(function, provenance, value) != value;
      for_each_operand(function, instruction, [&](const Value& operand) {
        if (!stays_known || &operand != &instruction.a) expose(operand);
      });
    }
    for (const ir::Edge& edge : block.successors) {
      for (const Value argument : edge.arguments) expose(argument);
    }
  }
}

using VariablesByName = boost::unordered_flat_map<std::string_view, SymbolId>;

// The text of an asm can take the address of a variable by naming it.
void find_mentions(Context& context, std::string_view text, const VariablesByName& variables) {
  const auto is_in_name = [](unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '.' || c == '$' || c > 127;
  };
  for (auto end = text.begin(); end != text.end();) {
    const auto begin = std::find_if(end, text.end(), is_in_name);
    end = std::find_if_not(begin, text.end(), is_in_name);
    const auto found = variables.find(std::string_view(begin, end));
    if (found != variables.end()) context.summaries[found->second].is_address_taken = true;
  }
}

// A loader may write to whatever it can find by name or by section.
bool is_private(const ir::Symbol& symbol) {
  return symbol.linkage == ir::Linkage::internal && !symbol.is_used && symbol.section.empty();
}

// A skeleton has a field for each .kconfig variable. One that a program begins by testing stays,
// even if both ways then turn out to be the same and are merged.
void keep_tested_settings(ir::Module& module, const ir::Function& function) {
  const ir::Block& entry = function[ir::Function::entry];
  const ir::Instruction& branch = function[entry.terminator()];
  if (branch.op != Op::branch || function[branch.a].op != Op::load) return;
  const ir::Instruction& address = function[function[branch.a].a];
  if (address.op != Op::symbol_address) return;
  ir::Symbol& variable = module[address.symbol()];
  variable.is_used |= !variable.is_defined && variable.section == ".kconfig";
}

bool is_root(const ir::Symbol& symbol) {
  return symbol.is_used || (symbol.is_defined && symbol.linkage != ir::Linkage::internal &&
                            !symbol.function.is_inline_only);
}

// Lists the symbols that one refers to, and counts how it does.
std::vector<SymbolId> count_references(Context& context, SymbolId id) {
  const ir::Symbol& symbol = context.module[id];
  std::vector<SymbolId> found;
  const auto take_address = [&](SymbolId target) {
    context.summaries[target].is_address_taken = true;
    found.push_back(target);
  };
  if (symbol.alias_of) take_address(symbol.alias_of);
  for (const ir::StoredAddress& address : symbol.variable.addresses) take_address(address.target);
  if (!symbol.function.body) return found;

  const ir::Function& function = *symbol.function.body;
  for (const ir::Block& block : function.blocks) {
    for (const Value value : block.instructions) {
      const ir::Instruction& instruction = function[value];
      for_each_operand(function, instruction, [&](const Value& operand) {
        if (function[operand].op != Op::symbol_address) return;
        const SymbolId target = function[operand].symbol();
        if (instruction.op != Op::call || &operand != &instruction.a) return take_address(target);
        ++context.summaries[target].call_sites;
        found.push_back(target);
      });
    }
    for (const ir::Edge& edge : block.successors) {
      for (const Value argument : edge.arguments) {
        if (function[argument].op == Op::symbol_address) take_address(function[argument].symbol());
      }
    }
  }
  return found;
}

}  // namespace

void find_constants(Context& context) {
  ir::Module& module = context.module;
  for (const SymbolId id : module.symbols.ids()) {
    const ir::Symbol& symbol = module[id];
    context.summaries[id].is_constant =
        !symbol.is_function() && symbol.is_defined && !symbol.alias_of &&
        !symbol.variable.is_volatile && symbol.linkage != ir::Linkage::weak &&
        symbol.variable.address_space == 0 && (symbol.variable.is_const || is_private(symbol));
  }
  const auto expose = [&](SymbolId id) {
    context.summaries[id].is_constant &= module[id].variable.is_const;
  };
  for (const ir::Symbol& symbol : module.symbols) {
    if (symbol.alias_of) expose(symbol.alias_of);
    for (const ir::StoredAddress& address : symbol.variable.addresses) expose(address.target);
    if (symbol.function.body) find_writes(context, *symbol.function.body);
  }
  for (ir::Symbol& symbol : module.symbols) {
    if (!symbol.function.body) continue;
    resolve_helper_calls(context, *symbol.function.body);
    if (is_root(symbol)) keep_tested_settings(module, *symbol.function.body);
  }
}

Value arena_root(const ir::Function& function, const facts::Provenance& provenance, Value pointer) {
  pointer = provenance.root(pointer);
  while (function[pointer].op == Op::cast_address_space)
    pointer = provenance.root(function[pointer].a);
  return pointer;
}

void find_private_variables(Context& context, std::span<const SymbolId> functions) {
  ir::Module& module = context.module;
  VariablesByName variables;
  for (const SymbolId id : module.symbols.ids()) {
    if (module[id].is_function() || context.summaries[id].is_constant || !is_private(module[id]))
      continue;
    context.summaries[id].is_address_taken = false;
    variables.emplace(module[id].name.text(), id);
  }
  if (variables.empty()) return;
  for (const ir::Symbol& symbol : module.symbols) {
    if (!symbol.is_live) continue;
    if (symbol.alias_of) context.summaries[symbol.alias_of].is_address_taken = true;
    for (const ir::StoredAddress& address : symbol.variable.addresses)
      context.summaries[address.target].is_address_taken = true;
  }
  for (const SymbolId function : functions) {
    find_escapes(context, context.body(function));
    for (const ir::Assembly& assembly : context.body(function).assemblies) {
      for (const ir::AssemblyPiece& piece : assembly.source->pieces)
        find_mentions(context, piece.text, variables);
    }
  }
}

std::vector<SymbolId> find_live_functions(Context& context) {
  ir::Module& module = context.module;
  for (const SymbolId id : module.symbols.ids()) {
    module[id].is_live = false;
    context.summaries[id].call_sites = 0;
    context.summaries[id].height = 0;
    context.summaries[id].is_address_taken = false;
  }

  // Nothing is inlined through a variable that may change, so what it points to can come in any
  // order. A program array would otherwise make its tail calls look like recursion.
  std::vector<SymbolId> roots;
  for (const SymbolId id : module.symbols.ids()) {
    if (is_root(module[id])) roots.push_back(id);
  }
  struct Visit {
    SymbolId symbol;
    std::vector<SymbolId> references;
    std::size_t next = 0;
  };
  std::vector<Visit> path;
  const auto visit = [&](SymbolId id) {
    if (std::exchange(module[id].is_live, true)) return;
    std::vector<SymbolId> references = count_references(context, id);
    if (!module[id].is_function() && !module[id].alias_of && !context.summaries[id].is_constant) {
      roots.insert(roots.end(), references.begin(), references.end());
      references.clear();
    }
    path.push_back({id, std::move(references)});
  };

  std::vector<SymbolId> order;
  bool has_cycle = false;
  // NOLINTNEXTLINE(modernize-loop-convert): a visit adds roots
  for (std::size_t index = 0; index < roots.size(); ++index) {
    visit(roots[index]);
    while (!path.empty()) {
      Visit& last = path.back();
      if (last.next < last.references.size()) {
        visit(last.references[last.next++]);
        continue;
      }
      uint32_t height = 0;
      for (const SymbolId reference : last.references) {
        has_cycle |= context.summaries[reference].height == 0;
        height = std::max(height, context.summaries[reference].height);
      }
      context.summaries[last.symbol].height = height + 1;
      if (module[last.symbol].function.body) order.push_back(last.symbol);
      path.pop_back();
    }
  }
  for (uint32_t index = 0; has_cycle && index < order.size(); ++index) {
    context.summaries[order[index]].height = index;
  }
  return order;
}

}  // namespace osmia::opt
