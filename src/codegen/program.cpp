#include "codegen/program.h"

#include "codegen/data.h"

namespace osmia::codegen {
namespace {

// Loaders make one map of such a section. Other sections hold definitions that they interpret.
bool is_data_section(std::string_view name) {
  for (const std::string_view kind : {".data", ".bss", ".rodata"}) {
    if (name.starts_with(kind) && (name.size() == kind.size() || name[kind.size()] == '.')) {
      return true;
    }
  }
  return false;
}

void describe_variables(Program& program, const ModuleSymbols& symbols,
                        const assembler::Streamer& streamer) {
  const object::Object& object = streamer.object();
  IdVector<object::SectionId, ir::SymbolId> bases(object.sections.size());
  for (const ir::SymbolId id : program.module.symbols.ids()) {
    const ir::Symbol& symbol = program.module[id];
    if (!symbol.is_live || symbol.is_function()) continue;
    const object::Symbol& placed = object.symbols[symbols[id]];
    if (!placed.section) continue;
    const object::Section& section = object.sections[placed.section];
    SymbolUse& use = program.symbols[id];
    use.is_data = is_data_section(section.name);
    use.takes_offset = use.is_data && streamer.can_add_offset(symbols[id]);
    // A linker may replace a weak variable, and move a string.
    if (!use.is_data || symbol.linkage == ir::Linkage::weak ||
        (section.attributes.flags & object::section_flag::merge)) {
      continue;
    }
    ir::SymbolId& base = bases[placed.section];
    if (!base || placed.value - object.symbols[symbols[base]].value > INT16_MAX) base = id;
    use.base = base;
    use.distance_from_base = placed.value - object.symbols[symbols[base]].value;
  }
}

// A function whose address is taken may be a callback, and the kernel reads a callback's result.
void mark_callbacks(Program& program, const ir::Function& body) {
  const auto mark = [&](ir::Value value) {
    if (body[value].op != ir::Op::symbol_address) return;
    program.symbols[body[value].symbol()].needs_result = true;
  };
  for (const ir::Block& block : body.blocks) {
    for (const ir::Value value : block.instructions) {
      const ir::Instruction& instruction = body[value];
      for_each_operand(body, instruction, [&](const ir::Value& operand) {
        if (instruction.op != ir::Op::call || &operand != &instruction.a) mark(operand);
      });
    }
    for (const ir::Edge& edge : block.successors) {
      for (const ir::Value argument : edge.arguments) mark(argument);
    }
  }
}

void describe_functions(Program& program) {
  bool has_subprograms = false;
  for (const ir::SymbolId id : program.module.symbols.ids()) {
    const ir::Symbol& symbol = program.module[id];
    if (!symbol.is_live || !symbol.function.body) continue;
    const types::Type* result = symbol.function.signature.result;
    const bool is_void = !result || result->is_void();
    const bool is_program = !symbol.section.empty() && symbol.section != ".text";
    const bool is_operation = symbol.section.find("struct_ops") <= 1;
    program.symbols[id].needs_result =
        is_void ? is_program && !is_operation : symbol.linkage != ir::Linkage::internal;
    has_subprograms |= !is_program;
  }
  if (!has_subprograms) return;
  for (const ir::Symbol& symbol : program.module.symbols) {
    if (symbol.is_live && symbol.function.body) mark_callbacks(program, *symbol.function.body);
  }
}

}  // namespace

Program describe_program(const ir::Module& module, const target::Target& target,
                         const ModuleSymbols& symbols, const assembler::Streamer& streamer) {
  Program program{module, target, IdVector<ir::SymbolId, SymbolUse>(module.symbols.size())};
  describe_variables(program, symbols, streamer);
  describe_functions(program);
  return program;
}

}  // namespace osmia::codegen
