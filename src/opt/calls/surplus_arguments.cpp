#include "facts/callee.h"
#include "opt/calls/arguments.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::SymbolId;
using ir::Type;
using ir::Value;

// Whole aligned registers, whose types and bounds the verifier follows through the stack.
ir::Instruction surplus_access(Op op, Type type, Value area, std::size_t index, Location location) {
  return {.op = op,
          .type = type == Type::ptr ? Type::ptr : Type::i64,
          .size = 8,
          .alignment = 8,
          .flags = {.in_bounds = true},
          .a = area,
          .offset = static_cast<int32_t>(8 * index),
          .location = location};
}

void store_surplus(ir::Function& function, ir::BlockId block, const ir::Instruction& instruction,
                   std::size_t direct, std::size_t expected) {
  std::vector<ir::Argument> arguments = function.call(instruction).arguments;
  arguments.resize(expected, {function.undefined()});
  const ir::ScopeId scope = function.scopes.add({function.call(instruction).scope});
  const Value area = function.address_of(function.slots.add({.size = 8 * (expected - direct),
                                                             .alignment = 8,
                                                             .scope = scope,
                                                             .location = instruction.location}));
  for (std::size_t index = direct; index < expected; ++index) {
    ir::Instruction store = surplus_access(Op::store, arguments[index].type, area, index - direct,
                                           instruction.location);
    store.b = arguments[index].value;
    function.append(block, store);
  }
  arguments.resize(direct);
  arguments.push_back({area, Type::ptr});
  function.call(instruction).arguments = std::move(arguments);
}

void load_surplus(ir::Symbol& symbol, std::size_t direct) {
  ir::Function& function = *symbol.function.body;
  std::vector<Value>& parameters = function[ir::Function::entry].parameters;
  const std::vector<Value> surplus(parameters.begin() + direct, parameters.end());
  parameters.resize(direct);
  const Value area = function.add_parameter(ir::Function::entry, Type::ptr);
  for (std::size_t index = 0; index < surplus.size(); ++index) {
    ir::Instruction& value = function[surplus[index]];
    value = surplus_access(Op::load, value.type, area, index, symbol.location);
  }
  std::vector<Value>& instructions = function[ir::Function::entry].instructions;
  instructions.insert(instructions.begin(), surplus.begin(), surplus.end());
}

void shorten_prototype(const Environment& environment, ir::Signature& signature,
                       std::size_t direct) {
  const types::Type* word = environment.types.integer_of_size(8, false);
  std::size_t registers = 0;
  for (ir::Parameter& parameter : std::exchange(signature.parameters, {})) {
    if (registers == direct) break;
    if (registers + parameter.register_count > direct) parameter = {parameter.name, word};
    registers += parameter.register_count;
    signature.parameters.push_back(std::move(parameter));
  }
  signature.parameters.push_back(
      {environment.names.intern("__arguments"), environment.types.pointer_to(word)});
}

}  // namespace

void pass_surplus_arguments(Context& context, std::span<const SymbolId> functions) {
  if (context.target.has_extended_calls) return;
  const std::size_t direct = context.target.argument_registers - 1;
  IdVector<SymbolId, std::size_t> counts(context.module.symbols.size());
  bool has_surplus = false;
  for (const SymbolId id : functions) {
    const std::size_t count = context.body(id)[ir::Function::entry].parameters.size();
    if (count <= context.target.argument_registers || !has_private_signature(context, id)) continue;
    counts[id] = count;
    has_surplus = true;
    load_surplus(context.module[id], direct);
    shorten_prototype(context.environment, context.module[id].function.signature, direct);
  }
  if (!has_surplus) return;

  for (const SymbolId id : functions) {
    ir::Function& function = context.body(id);
    for (const ir::BlockId block : function.blocks.ids()) {
      for (const Value value : std::exchange(function[block].instructions, {})) {
        const ir::Instruction call = function[value];
        const SymbolId callee = call.op == Op::call ? facts::callee_of(function, call) : SymbolId();
        if (callee && counts[callee] > 0)
          store_surplus(function, block, call, direct, counts[callee]);
        function[block].instructions.push_back(value);
      }
    }
  }
}

}  // namespace osmia::opt
