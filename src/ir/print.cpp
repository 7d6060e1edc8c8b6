#include "ir/print.h"

#include <iterator>
#include <vector>

#include "ir/spelling.h"
#include "support/format.h"
#include "support/sources.h"

namespace osmia::ir {
namespace {

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (const unsigned char byte : text) {
    if (byte == '\n') {
      result += "\\n";
    } else if (byte == '"' || byte == '\\') {
      result += {'\\', static_cast<char>(byte)};
    } else if (byte < ' ' || byte > '~') {
      result += format("\\{:02x}", byte);
    } else {
      result += static_cast<char>(byte);
    }
  }
  return result + '"';
}

std::string quoted(const types::Type* type) {
  return quoted(type ? types::to_string(type) : std::string("void"));
}

// A name is quoted unless it looks like an identifier.
std::string spelled(Name name) {
  const std::string_view text = name.text();
  constexpr std::string_view plain =
      "0123456789.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  const bool is_plain = !text.empty() && (text[0] < '0' || text[0] > '9') &&
                        text.find_first_not_of(plain) == std::string_view::npos;
  return is_plain ? std::string(text) : quoted(text);
}

std::string displacement(int64_t offset) {
  if (offset == 0) return "";
  return offset > 0 ? format(" + {}", offset) : format(" - {}", -static_cast<uint64_t>(offset));
}

// Gives ids consecutive numbers as they are added.
template <class Key>
class Numbering {
 public:
  explicit Numbering(std::size_t count = 0) : numbers_(count) {}

  void add(Key key) {
    if (key.index() < numbers_.size() && !numbers_[key]) numbers_[key] = Key(count_++);
  }
  bool has(Key key) const { return key.index() < numbers_.size() && numbers_[key]; }
  std::string operator[](Key key) const {
    return has(key) ? std::to_string(numbers_[key].index()) : format("?{}", key.index());
  }

 private:
  IdVector<Key, Key> numbers_;
  std::size_t count_ = 0;
};

class Printer {
 public:
  Printer(const Module& module, const Sources* sources)
      : module_(module), sources_(sources), literals_(module.symbols.size()) {
    for (const SymbolId id : module.symbols.ids()) {
      if (module[id].is_live && !module[id].name) literals_.add(id);
    }
  }

  void print_module();
  void print_body(const Function& function);
  std::string take() { return std::move(text_); }

 private:
  template <class... Args>
  void write(fmt::format_string<Args...> pattern, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), pattern, std::forward<Args>(args)...);
  }
  void write_word(std::string_view word) {
    if (!word.empty()) write(" {}", word);
  }
  void write_text(std::string_view key, std::string_view text) {
    if (!text.empty()) write(" {} {}", key, quoted(text));
  }

  void print_symbol(SymbolId id);
  void print_signature(const Signature& signature);
  void print_contents(const VariableInfo& variable);
  void number_blocks();
  void number_values();
  void print_frame();
  void print_block(BlockId id);
  void print_instruction(Value value, const Block& block);
  void print_operands(const Instruction& instruction);
  void print_call(const Instruction& instruction);
  void print_assembly(const Assembly& assembly);
  void print_attributes(const Instruction& instruction);
  void print_edge(const Edge& edge);
  std::string operand(Value value, Type implied) const;
  std::string definition(Value value) const;
  std::string symbol(SymbolId id) const;
  std::string relocation(RelocationId id) const;

  const Module& module_;
  const Sources* sources_;
  std::string text_;
  Numbering<SymbolId> literals_;
  const Function* function_ = nullptr;
  Numbering<BlockId> blocks_;
  Numbering<Value> values_;
  Numbering<SlotId> slots_;
  Numbering<ScopeId> scopes_;
};

void Printer::print_module() {
  for (const FileAssembly& assembly : module_.assembly) write("asm {}\n", quoted(assembly.text));
  bool follows_body = false;
  for (const SymbolId id : module_.symbols.ids()) {
    if (!module_[id].is_live) continue;
    const bool has_body = module_[id].function.body != nullptr;
    if (!text_.empty() && (has_body || follows_body)) text_ += '\n';
    follows_body = has_body;
    print_symbol(id);
  }
}

void Printer::print_symbol(SymbolId id) {
  const Symbol& entry = module_[id];
  write("{} {}", entry.is_function() ? "function" : "variable", symbol(id));
  if (entry.is_function()) {
    print_signature(entry.function.signature);
  } else {
    write(" {} size {} align {}", quoted(entry.variable.type), entry.variable.size,
          entry.alignment);
    if (!entry.is_defined) write_word("extern");
    if (entry.variable.address_space) write(" address_space {}", entry.variable.address_space);
  }
  write_word(linkage_names[entry.linkage]);
  write_word(visibility_names[entry.visibility]);
  write_word(inlining_names[entry.function.inlining]);
  write_word(library_names[entry.function.library]);
  for_each_flag(entry, [&](std::string_view word, bool is_set) { write_word(is_set ? word : ""); });
  write_text("section", entry.section);
  for (const std::string_view tag : entry.decl_tags) write_text("tag", tag);
  write_text("error", entry.function.error_if_called);
  write_text("warning", entry.function.warning_if_called);
  write_text("call_problem", entry.function.call_problem);
  if (entry.alias_of) write(" alias {}", symbol(entry.alias_of));
  print_contents(entry.variable);
  if (entry.function.body) {
    text_ += " {\n";
    print_body(*entry.function.body);
    text_ += '}';
  }
  text_ += '\n';
}

void Printer::print_signature(const Signature& signature) {
  text_ += '(';
  const char* separator = "";
  for (const Parameter& parameter : signature.parameters) {
    text_ += std::exchange(separator, ", ");
    if (parameter.name) write("{}: ", spelled(parameter.name));
    text_ += quoted(parameter.type);
    if (parameter.register_count != 1) write(" registers {}", parameter.register_count);
    if (parameter.is_private_copy) write_word("private_copy");
    for (const std::string_view tag : parameter.decl_tags) write_text("tag", tag);
  }
  if (signature.is_variadic) write("{}...", separator);
  write(") -> {}", quoted(signature.result));
}

void Printer::print_contents(const VariableInfo& variable) {
  write_text("bytes",
             {reinterpret_cast<const char*>(variable.contents.data()), variable.contents.size()});
  for (const StoredAddress& address : variable.addresses) {
    write(" at {} [{}{}]", address.offset, symbol(address.target), displacement(address.addend));
  }
}

void Printer::print_body(const Function& function) {
  function_ = &function;
  number_blocks();
  number_values();
  print_frame();
  for (const BlockId block : function.blocks.ids()) {
    if (blocks_.has(block)) print_block(block);
  }
}

void Printer::number_blocks() {
  const std::size_t count = function_->blocks.size();
  Numbering<BlockId> reached(count);
  std::vector<BlockId> pending{Function::entry};
  while (!pending.empty()) {
    const BlockId block = pending.back();
    pending.pop_back();
    if (block.index() >= count || reached.has(block)) continue;
    reached.add(block);
    for (const Edge& edge : (*function_)[block].successors) pending.push_back(edge.target);
  }
  blocks_ = Numbering<BlockId>(count);
  for (const BlockId block : function_->blocks.ids()) {
    if (reached.has(block)) blocks_.add(block);
  }
}

// Also numbers the slots and scopes that are in use.
void Printer::number_values() {
  const Function& function = *function_;
  values_ = Numbering<Value>(function.values.size());
  Numbering<SlotId> used_slots(function.slots.size());
  Numbering<ScopeId> used_scopes(function.scopes.size());
  const auto use_scope = [&](ScopeId scope) {
    for (; scope.index() < function.scopes.size() && !used_scopes.has(scope);
         scope = function.scopes[scope].parent) {
      used_scopes.add(scope);
    }
  };
  use_scope(ScopeId(0));
  for (const BlockId block : function.blocks.ids()) {
    if (!blocks_.has(block)) continue;
    for (const Value parameter : function[block].parameters) values_.add(parameter);
    for (const Value value : function[block].instructions) {
      if (yields_value(function[value])) values_.add(value);
      if (function[value].op == Op::call) use_scope(function.call(function[value]).scope);
      for_each_result(function, function[value], [&](Value result) { values_.add(result); });
    }
    for_each_use(function, block, [&](Value value) {
      if (value.index() < function.values.size() && function[value].op == Op::slot_address) {
        used_slots.add(function[value].slot());
      }
    });
  }
  slots_ = Numbering<SlotId>(function.slots.size());
  for (const SlotId slot : function.slots.ids()) {
    if (!used_slots.has(slot)) continue;
    slots_.add(slot);
    use_scope(function.slots[slot].scope);
  }
  scopes_ = Numbering<ScopeId>(function.scopes.size());
  for (const ScopeId scope : function.scopes.ids()) {
    if (used_scopes.has(scope)) scopes_.add(scope);
  }
}

void Printer::print_frame() {
  for (const ScopeId scope : function_->scopes.ids()) {
    const ScopeId parent = function_->scopes[scope].parent;
    if (parent && scopes_.has(scope)) write("  scope {} in {}\n", scopes_[scope], scopes_[parent]);
  }
  for (const SlotId id : function_->slots.ids()) {
    if (!slots_.has(id)) continue;
    const Slot& slot = function_->slots[id];
    write("  slot ${}", slots_[id]);
    if (slot.name) write(" {}", quoted(slot.name.text()));
    write(" size {} align {}", slot.size, slot.alignment);
    if (slot.scope != ScopeId(0)) write(" scope {}", scopes_[slot.scope]);
    text_ += '\n';
  }
}

void Printer::print_block(BlockId id) {
  const Block& block = (*function_)[id];
  write("b{}", blocks_[id]);
  const char* separator = "(";
  for (const Value parameter : block.parameters) {
    write("{}{}", std::exchange(separator, ", "), definition(parameter));
  }
  text_ += block.parameters.empty() ? ":" : "):";
  write_word(unrolling_names[block.unrolling.kind]);
  if (block.unrolling.kind == Unrolling::Kind::by_count) write(" {}", block.unrolling.count);
  text_ += '\n';
  for (const Value value : block.instructions) print_instruction(value, block);
}

void Printer::print_instruction(Value value, const Block& block) {
  const Instruction& instruction = (*function_)[value];
  text_ += "  ";
  if (yields_value(instruction)) write("%{} = ", values_[value]);
  text_ += op_names[instruction.op];
  if (instruction.type != Type::none) write(".{}", type_names[instruction.type]);
  if (instruction.op == Op::call) {
    print_call(instruction);
  } else if (is_assembly(instruction.op)) {
    print_assembly(function_->assembly(instruction));
  } else {
    print_operands(instruction);
  }
  print_attributes(instruction);
  if (is_terminator(instruction.op)) {
    const char* separator = instruction.op == Op::jump ? " " : " -> ";
    for (const Edge& edge : block.successors) {
      text_ += std::exchange(separator, ", ");
      print_edge(edge);
    }
  }
  if (sources_ && instruction.location) {
    write("  ; line {}", sources_->position(instruction.location).line);
  }
  text_ += '\n';
}

void Printer::print_operands(const Instruction& instruction) {
  const Op op = instruction.op;
  const Type implied = implied_type(instruction.type);
  if (has_condition(op)) write_word(condition_names[instruction.condition]);
  if (op == Op::floating) write_word(floating_names[static_cast<FloatingOp>(instruction.index)]);
  if (op == Op::unsupported) write(" {}", quoted(function_->messages[instruction.index]));
  if (op == Op::count) write(" {}", instruction.index);
  if (op == Op::relocated) write_word(relocation(instruction.relocation()));
  if (has_address(op) || op == Op::field_address) {
    write(" [{}", operand(instruction.a, Type::ptr));
    if (instruction.relocation()) write(" + {}", relocation(instruction.relocation()));
    write("{}]", displacement(instruction.offset));
  } else if (instruction.a) {
    write(" {}", operand(instruction.a, implied));
  }
  if (instruction.b) write(", {}", operand(instruction.b, implied));
  if (instruction.c) write(", {}", operand(instruction.c, implied));
  if (op == Op::cast_address_space) write(" from {} to {}", instruction.offset, instruction.index);
}

void Printer::print_call(const Instruction& instruction) {
  const Call& call = function_->call(instruction);
  write(" {}(", operand(instruction.a, Type::ptr));
  const char* separator = "";
  for (const Argument& argument : call.arguments) {
    write("{}{} {}", std::exchange(separator, ", "), type_names[argument.type],
          operand(argument.value, argument.type));
  }
  text_ += ')';
  if (call.second_result) write(" and {}", definition(call.second_result));
  if (call.scope != ScopeId(0)) write(" scope {}", scopes_[call.scope]);
  if (call.is_noinline) write_word("noinline");
  if (call.is_always_inline) write_word("always_inline");
}

void Printer::print_assembly(const Assembly& assembly) {
  const AssemblyTemplate& source = *assembly.source;
  std::string pattern;
  for (const AssemblyPiece& piece : source.pieces) {
    for (const char byte : piece.text) pattern.append(byte == '%' ? 2 : 1, byte);
    if (piece.kind == AssemblyPiece::Kind::operand) pattern += format("%{{{}}}", piece.index);
    if (piece.kind == AssemblyPiece::Kind::label) pattern += format("%l{{{}}}", piece.index);
    if (piece.kind == AssemblyPiece::Kind::unique_number) pattern += "%=";
  }
  write(" {} (", quoted(pattern));
  for (std::size_t index = 0; index < source.operands.size(); ++index) {
    const AssemblyOperand& entry = source.operands[index];
    write("{}{}", index ? ", " : "", operand_names[entry.kind]);
    if (entry.is_early_clobber) write_word("early_clobber");
    if (entry.fixed_register >= 0) write(" fixed {}", int{entry.fixed_register});
    if (index < assembly.inputs.size() && assembly.inputs[index]) {
      write(" in {}", operand(assembly.inputs[index], Type::i64));
    }
    if (index < assembly.outputs.size() && assembly.outputs[index]) {
      write(" out {}", definition(assembly.outputs[index]));
    }
  }
  text_ += ')';
  if (source.is_volatile) write_word("has_effects");
  if (source.touches_memory) write_word("touches_memory");
  if (source.clobbered_registers) write(" clobbers {:#x}", source.clobbered_registers);
}

void Printer::print_attributes(const Instruction& instruction) {
  if (instruction.size) write(" size {}", instruction.size);
  if (instruction.alignment) write(" align {}", instruction.alignment);
  Flags flags = instruction.flags;
  update_flags(flags, [&](std::string_view word, bool is_set) {
    write_word(is_set ? word : "");
    return is_set;
  });
}

void Printer::print_edge(const Edge& edge) {
  write("b{}", blocks_[edge.target]);
  std::span<const Value> parameters;
  if (blocks_.has(edge.target)) parameters = (*function_)[edge.target].parameters;
  for (std::size_t index = 0; index < edge.arguments.size(); ++index) {
    const Type type = index < parameters.size() ? (*function_)[parameters[index]].type : Type::i64;
    write("{}{}", index ? ", " : "(", operand(edge.arguments[index], type));
  }
  if (!edge.arguments.empty()) text_ += ')';
}

std::string Printer::operand(Value value, Type implied) const {
  if (value.index() >= function_->values.size()) return "%?";
  const Instruction& instruction = (*function_)[value];
  switch (instruction.op) {
    case Op::constant: {
      const int64_t number = sign_extend(instruction.bits(), width_of(instruction.type));
      const std::string digits =
          fits_signed(number, 24) ? std::to_string(number) : format("{:#x}", instruction.bits());
      return instruction.type == implied ? digits
                                         : format("{}:{}", digits, type_names[instruction.type]);
    }
    case Op::undefined: return "undefined";
    case Op::slot_address: return "$" + slots_[instruction.slot()];
    case Op::symbol_address: return symbol(instruction.symbol());
    default: return "%" + values_[value];
  }
}

std::string Printer::definition(Value value) const {
  return format("%{}: {}", values_[value], type_names[(*function_)[value].type]);
}

std::string Printer::symbol(SymbolId id) const {
  const bool is_named = id.index() < module_.symbols.size() && module_[id].name;
  return "@" + (is_named ? spelled(module_[id].name) : literals_[id]);
}

std::string Printer::relocation(RelocationId id) const {
  if (id.index() >= module_.relocations.size()) return "?";
  const types::CoreRelocation& entry = module_.relocations[id];
  std::string access;
  for (const uint32_t step : entry.access)
    access += format("{}{}", access.empty() ? "" : ":", step);
  return format("{}({} {} = {})", relocation_names[entry.kind], quoted(entry.root), access,
                static_cast<int64_t>(entry.local_value));
}

}  // namespace

std::string print(const Module& module, const Sources* sources) {
  Printer printer(module, sources);
  printer.print_module();
  return printer.take();
}

std::string print(const Module& module, const Function& function) {
  Printer printer(module, nullptr);
  printer.print_body(function);
  return printer.take();
}

}  // namespace osmia::ir
