#include <algorithm>

#include "facts/callee.h"
#include "facts/provenance.h"
#include "opt/calls/arguments.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::SymbolId;
using ir::Type;
using ir::Value;

constexpr Remark<Name, Name, std::size_t> promoted{
    RemarkKind::applied, "promote", "promoted '{}' of '{}' to the {} value(s) read through it"};
constexpr Remark<Name, Name, std::string_view> not_promoted{RemarkKind::missed, "promote",
                                                            "did not promote '{}' of '{}': {}"};

// The source parameter that each register carries.
std::vector<const ir::Parameter*> parameters_by_register(const ir::Symbol& function) {
  std::vector<const ir::Parameter*> owners;
  for (const ir::Parameter& parameter : function.function.signature.parameters) {
    owners.insert(owners.end(), parameter.register_count, &parameter);
  }
  return owners;
}

// The scalar member that a read takes, if the pointer's type shows one.
const types::Member* member_read(const types::Type* pointer, const Read& read) {
  const types::RecordType* record = pointer->is_pointer() ? pointer->pointee()->record() : nullptr;
  if (!record || read.step) return nullptr;
  for (const types::Member& member : record->members()) {
    if (member.name && !member.is_bit_field() &&
        static_cast<int64_t>(member.offset()) == read.load.offset &&
        member.type->size() == read.load.size &&
        (member.type->is_integer() || member.type->is_pointer())) {
      return &member;
    }
  }
  return nullptr;
}

}  // namespace

bool has_private_signature(const Context& context, SymbolId function) {
  const ir::Symbol& symbol = context.module[function];
  return symbol.function.body && symbol.linkage == ir::Linkage::internal && !symbol.is_used &&
         !symbol.function.is_naked && !context.summaries[function].is_address_taken;
}

ArgumentPromotion::ArgumentPromotion(Context& context, std::span<const SymbolId> functions)
    : context_(context),
      places_(context.module.symbols.size()),
      is_fixed_(context.module.symbols.size()),
      choices_(context.module.symbols.size()) {
  IdVector<SymbolId, uint8_t> is_visited(context.module.symbols.size());
  for (const SymbolId caller : functions) {
    const ir::Function& function = context.body(caller);
    for (const ir::BlockId block : function.blocks.ids()) {
      for (uint32_t position = 0; position < function[block].instructions.size(); ++position) {
        const ir::Instruction& call = function[function[block].instructions[position]];
        const SymbolId callee = call.op == Op::call ? facts::callee_of(function, call) : SymbolId();
        if (!callee || !has_private_signature(context, callee)) continue;
        places_[callee].push_back({caller, block, position});
        const std::size_t expected = context.body(callee)[ir::Function::entry].parameters.size();
        is_fixed_[callee] |=
            !is_visited[callee] || function.call(call).arguments.size() != expected;
      }
    }
    is_visited[caller] = true;
  }
}

Value ArgumentPromotion::argument_at(const CallPlace& place, std::size_t index) const {
  const ir::Function& caller = context_.body(place.caller);
  return caller.call(caller[caller[place.block].instructions[place.position]])
      .arguments[index]
      .value;
}

// Whether every call passes the same constant, or the address of the same symbol.
bool ArgumentPromotion::is_always_passed(SymbolId function, std::size_t index) const {
  const auto passed = [&](const CallPlace& place) {
    return context_.body(place.caller)[argument_at(place, index)];
  };
  const ir::Instruction first = passed(places_[function][0]);
  return (first.op == Op::constant || first.op == Op::symbol_address) &&
         std::all_of(places_[function].begin(), places_[function].end(),
                     [&](const CallPlace& place) {
                       return passed(place).op == first.op && passed(place).bits() == first.bits();
                     });
}

std::string_view ArgumentPromotion::obstacle(SymbolId function, std::size_t index,
                                             const ParameterUse& use) const {
  if (!use.obstacle.empty()) return use.obstacle;
  const bool is_copy = parameters_by_register(context_.module[function])[index]->is_private_copy;
  for (const Read& read : use.reads) {
    if (read.is_certain || (is_copy && !read.step && read.load.flags.in_bounds)) continue;
    for (const CallPlace& place : places_[function]) {
      if (!is_safe_to_read(context_, place, argument_at(place, index), read)) {
        return "a read through it is conditional, and might not be safe in a caller";
      }
    }
  }
  return {};
}

int ArgumentPromotion::growth_of(SymbolId function, std::size_t index,
                                 const ParameterUse& use) const {
  const bool is_copy = parameters_by_register(context_.module[function])[index]->is_private_copy;
  int loads = 0;
  int growth = 0;
  for (const Read& read : use.reads) {
    const int cost = 3 * (read.load.size / std::min(read.load.size, read.load.alignment)) - 2;
    loads += cost;
    // A value that waits for a late use may need a copy.
    growth -= cost * static_cast<int>(read.values.size()) - !read.is_certain;
  }
  for (const CallPlace& place : places_[function]) {
    const ir::Function& caller = context_.body(place.caller);
    const Op base = caller[facts::displacement_of(caller, argument_at(place, index)).base].op;
    // The address is no longer passed; and a copy is no longer made.
    growth += is_copy ? -2 : loads - (base == Op::slot_address ? 2 : base != Op::symbol_address);
  }
  return growth;
}

std::vector<ArgumentPromotion::Choice> ArgumentPromotion::choose(SymbolId function) {
  const ir::Symbol& symbol = context_.module[function];
  const std::vector<const ir::Parameter*> owners = parameters_by_register(symbol);
  std::vector<ParameterUse> uses = find_parameter_uses(context_, function);
  std::vector<Choice> choices(uses.size());
  if (owners.size() != uses.size()) return choices;

  for (std::size_t index = 0; index < uses.size(); ++index) {
    const ir::Parameter& parameter = *owners[index];
    if (!uses[index].is_used || is_always_passed(function, index)) {
      choices[index].kind = Choice::Kind::dropped;
      continue;
    }
    if (!parameter.type->is_pointer() || context_.options.level == Level::none) continue;
    std::string_view reason = obstacle(function, index, uses[index]);
    const int growth = reason.empty() ? growth_of(function, index, uses[index]) : 0;
    if (growth > 0 && context_.options.level != Level::aggressive)
      reason = "the program would grow";
    if (reason.empty()) {
      choices[index] = {Choice::Kind::promoted, std::move(uses[index].reads), growth};
    } else {
      context_.diagnostics.report(symbol.location, not_promoted, parameter.name, symbol.name,
                                  reason);
    }
  }
  // The two halves of a value stay or go together.
  for (std::size_t index = 1; index < owners.size(); ++index) {
    if (owners[index] == owners[index - 1] && choices[index].kind != choices[index - 1].kind) {
      choices[index].kind = choices[index - 1].kind = Choice::Kind::kept;
    }
  }
  fit_registers(function, choices);
  return choices;
}

// Keeps the promotions that fit: those that need the fewest registers, and then that gain most.
void ArgumentPromotion::fit_registers(SymbolId function, std::vector<Choice>& choices) {
  const ir::Symbol& symbol = context_.module[function];
  std::vector<std::size_t> candidates;
  std::size_t registers = 0;
  for (std::size_t index = 0; index < choices.size(); ++index) {
    registers += choices[index].kind != Choice::Kind::dropped;
    if (choices[index].kind == Choice::Kind::promoted) candidates.push_back(index);
  }
  std::stable_sort(candidates.begin(), candidates.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(choices[a].reads.size(), choices[a].growth) <
           std::pair(choices[b].reads.size(), choices[b].growth);
  });
  const std::size_t limit = context_.target.argument_registers;
  for (const std::size_t index : candidates) {
    const Name name = parameters_by_register(symbol)[index]->name;
    const std::size_t count = choices[index].reads.size();
    if (count == 1 || registers + count - 1 <= limit) {
      registers += count - 1;
      context_.diagnostics.report(symbol.location, promoted, name, symbol.name, count);
    } else {
      choices[index] = {};
      context_.diagnostics.report(
          symbol.location, not_promoted, name, symbol.name,
          format("{} values would need more than {} registers", registers + count - 1, limit));
    }
  }
}

bool ArgumentPromotion::choose_signature(SymbolId function) {
  if (places_[function].empty() || is_fixed_[function]) return false;
  std::vector<Choice> choices = choose(function);
  const auto is_kept = [](const Choice& choice) { return choice.kind == Choice::Kind::kept; };
  if (std::all_of(choices.begin(), choices.end(), is_kept)) return false;
  choices_[function] = std::move(choices);
  rewrite_body(function);
  rewrite_prototype(function);
  return true;
}

void ArgumentPromotion::rewrite_body(SymbolId id) {
  ir::Function& function = context_.body(id);
  const std::vector<Value> old = std::exchange(function[ir::Function::entry].parameters, {});
  IdVector<Value, Value> replacements(function.values.size());
  for (std::size_t index = 0; index < old.size(); ++index) {
    const Choice& choice = choices_[id][index];
    if (choice.kind == Choice::Kind::kept) {
      function[ir::Function::entry].parameters.push_back(old[index]);
      continue;
    }
    // Unless it is the constant, only dead code still uses it.
    const CallPlace& place = places_[id][0];
    function[old[index]] = is_always_passed(id, index)
                               ? context_.body(place.caller)[argument_at(place, index)]
                               : ir::Instruction{.op = Op::undefined, .type = Type::i64};
    for (const Read& read : choice.reads) {
      const Type type = read.load.type == Type::ptr ? Type::ptr : Type::i64;
      const Value parameter = function.add_parameter(ir::Function::entry, type);
      for (const Value load : read.values) replacements[load] = parameter;
    }
  }
  for (const ir::BlockId block : function.blocks.ids()) {
    for_each_use(function, block, [&](Value& value) {
      if (replacements[value]) value = replacements[value];
    });
  }
}

void ArgumentPromotion::rewrite_prototype(SymbolId id) {
  types::TypeTable& types = context_.environment.types;
  std::vector<ir::Parameter>& parameters = context_.module[id].function.signature.parameters;
  std::size_t index = 0;
  for (const ir::Parameter& parameter : std::exchange(parameters, {})) {
    if (parameter.register_count == 0) continue;
    const Choice& choice = choices_[id][index];
    index += parameter.register_count;
    if (choice.kind == Choice::Kind::kept) parameters.push_back(parameter);
    for (const Read& read : choice.reads) {
      const types::Member* member = member_read(parameter.type, read);
      const std::string name = member
                                   ? format("{}_{}", parameter.name, member->name)
                                   : format("{}_{}", parameter.name, &read - choice.reads.data());
      const types::Type* plain = read.load.type == Type::ptr
                                     ? types.pointer_to(types.void_type())
                                     : types.integer_of_size(read.load.size, false);
      parameters.push_back(
          {context_.environment.names.intern(name), member ? member->type : plain});
    }
  }
}

bool ArgumentPromotion::update_calls(SymbolId caller) {
  ir::Function& function = context_.body(caller);
  bool changed = false;
  for (const ir::BlockId block : function.blocks.ids()) {
    for (const Value value : std::exchange(function[block].instructions, {})) {
      const ir::Instruction call = function[value];
      const SymbolId callee = call.op == Op::call ? facts::callee_of(function, call) : SymbolId();
      if (callee && !choices_[callee].empty()) {
        changed = true;
        std::vector<ir::Argument> arguments;
        for (std::size_t index = 0; index < choices_[callee].size(); ++index) {
          const Choice& choice = choices_[callee][index];
          const ir::Argument argument = function.call(call).arguments[index];
          if (choice.kind == Choice::Kind::kept) arguments.push_back(argument);
          for (Read read : choice.reads) {
            if (read.step) read.step->a = argument.value;
            read.load.a = read.step ? function.append(block, *read.step) : argument.value;
            const Type type = read.load.type == Type::ptr ? Type::ptr : Type::i64;
            arguments.push_back({function.append(block, read.load), type});
          }
        }
        function.call(call).arguments = std::move(arguments);
      }
      function[block].instructions.push_back(value);
    }
  }
  return changed;
}

}  // namespace osmia::opt
