#include "opt/build/constant_data.h"
#include "opt/build/expand.h"
#include "opt/calls/inlining.h"
#include "opt/copy/copier.h"
#include "opt/copy/uses.h"

namespace osmia::opt {

using ir::Op;
using ir::Type;
using ir::Value;

Value Copier::use(Value value, Type type) {
  const Value copy = use(value);
  if (type != Type::i32 || builder_[copy].op == Op::undefined) return copy;
  return round_.uses ? builder_.low_half_with_bounds(copy) : builder_.low_half(copy);
}

Value Copier::copy_floating(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case Op::constant: return builder_.constant(instruction.bits());
    case Op::slot_address: return copy_slot(instruction.slot());
    case Op::symbol_address: return builder_.address_of(instruction.symbol());
    default: return builder_.undefined();
  }
}

Value Copier::copy_slot(ir::SlotId id) {
  if (!slots_[id]) {
    ir::Slot slot = function_.slots[id];
    slot.scope = copy_scope(slot.scope);
    slots_[id] = builder_.add_slot(slot, source_.pointers.is_traceable(id));
  }
  return slots_[id];
}

ir::ScopeId Copier::copy_scope(ir::ScopeId scope) {
  std::vector<ir::ScopeId> missing;
  for (ir::ScopeId outer = scope; outer && !scopes_[outer];
       outer = function_.scopes[outer].parent) {
    missing.push_back(outer);
  }
  for (auto inner = missing.rbegin(); inner != missing.rend(); ++inner) {
    const ir::ScopeId parent = function_.scopes[*inner].parent;
    const ir::ScopeId around = parent ? scopes_[parent] : outer_scope_;
    scopes_[*inner] = around ? builder_.function().scopes.add({around}) : ir::ScopeId(0);
  }
  return scopes_[scope];
}

Value Copier::copy_instruction(Value value) {
  ir::Instruction instruction = function_[value];
  if (instruction.op == Op::call) return copy_call(instruction);
  if (is_assembly(instruction.op)) return copy_assembly(instruction);
  for (Value* operand : {&instruction.a, &instruction.b, &instruction.c}) {
    if (*operand) *operand = use(*operand);
  }
  if (is_pure(instruction.op)) return copy_pure(value, instruction);

  if (instruction.op == Op::load || instruction.op == Op::store) {
    round_.has_open_pointers |= builder_.is_joined(builder_.provenance().root(instruction.a));
  }
  const bool expands = round_.uses != nullptr;
  switch (instruction.op) {
    case Op::load: return copy_load(instruction);
    case Op::store:
      expands ? expand_store(builder_, instruction) : builder_.store(instruction);
      break;
    case Op::copy:
    case Op::fill:
      if (expands) {
        expand_transfer(builder_, instruction);
      } else if (builder_.constant_of(instruction.c) != 0) {
        builder_.append_effect(instruction);
      }
      break;
    case Op::unsupported:
      builder_.function().messages.push_back(function_.messages[instruction.index]);
      instruction.index = builder_.function().messages.size() - 1;
      return builder_.append(instruction);
    default: return builder_.append_effect(instruction);
  }
  return {};
}

Value Copier::copy_load(const ir::Instruction& load) {
  // Until inlining is over, the index may still become constant.
  if (reads_address_table(builder_, load)) {
    round_.has_open_constants = true;
    if (const Value entry =
            round_.settles_constants ? choose_from_table(builder_, load) : Value()) {
      round_.reshaped = true;
      return entry;
    }
  }
  return round_.uses ? expand_load(builder_, load) : builder_.load(load);
}

Value Copier::copy_pure(Value value, ir::Instruction instruction) {
  if (instruction.op == Op::is_constant && !builder_.constant_of(instruction.a)) {
    if (round_.settles_constants) return builder_.constant(0);
    round_.has_open_constants = true;
  }
  if (!round_.uses) return builder_.add(instruction);
  if (instruction.op == Op::compare) {
    return expand_truth_value(builder_, instruction, round_.uses->only_feeds_arithmetic(value));
  }
  if (round_.uses->is_needless(value)) return instruction.a;
  const bool is_observed = round_.uses->is_observed(value);
  if (const Value expanded = expand_for_verifier(builder_, instruction, is_observed))
    return expanded;
  builder_.set_unobserved(!is_observed);
  const Value copy = builder_.add(instruction);
  builder_.set_unobserved(false);
  return copy;
}

Value Copier::copy_call(ir::Instruction instruction) {
  const ir::Instruction original = instruction;
  ir::Call call = function_.call(instruction);
  const Value second_result = std::exchange(call.second_result, {});
  instruction.a = use(instruction.a);
  for (ir::Argument& argument : call.arguments) argument.value = use(argument.value, argument.type);
  const bool is_helper = builder_.constant_of(instruction.a).has_value();
  call.scope = is_helper ? ir::ScopeId(0) : copy_scope(call.scope);

  if (const ir::Instruction address = builder_[instruction.a]; address.op == Op::symbol_address) {
    const ir::SymbolId callee = address.symbol();
    const ir::FunctionInfo& info = builder_.context().module[callee].function;
    if (const Value folded = fold_library_call(builder_, info.library, call.arguments))
      return folded;
    if (info.library != ir::LibraryFunction::none &&
        !builder_.context().module[callee].is_defined) {
      // Until inlining is over, the arguments may still become constant.
      round_.has_open_constants = true;
      if (const Value expanded = round_.settles_constants
                                     ? expand_library_call(builder_, info, call.arguments)
                                     : Value()) {
        round_.reshaped = true;
        return expanded;
      }
    }

    const CallSite site{round_, callee, call, instruction, depth_};
    if (should_inline(builder_, site)) return inline_call(callee, call, original);
    const Summary& summary = builder_.context().summaries[callee];
    if (may_look_into(builder_.context(), round_.function, callee))
      summary.borrowing.annotate(call);
  } else if (address.op == Op::parameter) {
    round_.has_open_pointers = true;
  }

  instruction.index = builder_.function().calls.size();
  builder_.function().calls.push_back(std::move(call));
  const Value copy = builder_.append_effect(instruction);
  if (second_result) {
    copies_[second_result] = builder_.function().calls[instruction.index].second_result =
        builder_.add_result(copy, function_[second_result].type);
  }
  return copy;
}

Value Copier::inline_call(ir::SymbolId callee, const ir::Call& call,
                          const ir::Instruction& original) {
  round_.reshaped = true;
  const Source& body = *builder_.context().summaries[callee].source;
  std::vector<Value> arguments;
  arguments.reserve(call.arguments.size());
  for (const ir::Argument& argument : call.arguments) arguments.push_back(argument.value);
  arguments.resize(body.function[ir::Function::entry].parameters.size(), builder_.undefined());

  std::vector<Arrival> returns =
      Copier(builder_, body, round_, call.scope, depth_ + 1).run(std::move(arguments));
  if (returns.empty()) return {};
  const Value second_result = function_.call(original).second_result;
  std::vector<Type> types;
  if (original.type != Type::none) types.push_back(original.type);
  if (second_result) types.push_back(function_[second_result].type);
  for (Arrival& arrival : returns) arrival.values.resize(types.size(), builder_.undefined());

  const std::vector<Value> results = builder_.join(returns, types);
  if (second_result) copies_[second_result] = results.back();
  return results.empty() ? Value() : results.front();
}

Value Copier::copy_assembly(ir::Instruction instruction) {
  const ir::Assembly& original = function_.assembly(instruction);
  ir::Assembly assembly = original;
  for (Value& input : assembly.inputs) {
    if (input) input = use(input);
  }
  instruction.index = builder_.function().assemblies.size();
  builder_.function().assemblies.push_back(std::move(assembly));
  const Value copy = builder_.append_effect(instruction);
  for (std::size_t index = 0; index < original.outputs.size(); ++index) {
    if (const Value output = original.outputs[index]) {
      copies_[output] = builder_.function().assembly(instruction).outputs[index] =
          builder_.add_result(copy, function_[output].type);
    }
  }
  return copy;
}

void Copier::copy_return(ir::Instruction instruction) {
  std::vector<Value> values;
  for (Value* result : {&instruction.a, &instruction.b}) {
    if (!*result) continue;
    *result = use(*result, instruction.b ? Type::i64 : instruction.type);
    values.push_back(*result);
  }
  if (!outer_scope_) return builder_.terminate(instruction);
  returns_.push_back({builder_.suspend(), std::move(values)});
}

}  // namespace osmia::opt
