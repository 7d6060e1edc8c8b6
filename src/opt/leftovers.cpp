#include "facts/callee.h"
#include "opt/symbols.h"

namespace osmia::opt {
namespace {

using ir::Op;

constexpr Error<std::string_view> not_supported{"{}"};
constexpr Error<> floating_point{"floating-point arithmetic is not supported at run time"};
constexpr Error<Name, std::string_view> forbidden_call{
    "call to '{}' declared with 'error' attribute: {}"};
constexpr Warning<Name, std::string_view> discouraged_call{
    "attribute-warning", "call to '{}' declared with 'warning' attribute: {}"};
constexpr Error<std::string_view, std::size_t> too_many_arguments{
    "too many arguments: {} needs {} registers, and BPF has 5; make the function static, or use "
    "-mextended-calls if the kernel takes arguments on the stack"};

constexpr Warning<Name> unrelocated_address{
    "bpf-unrelocated-pointer",
    "'{}' is initialized with an address, which loaders leave invalid; make it const and index it "
    "directly, or assign the address at run time"};
constexpr Note<> address_stored{"the address is stored here"};

void report_call(Context& context, const ir::Function& function, const ir::Instruction& call) {
  Diagnostics& diagnostics = context.diagnostics;
  const std::size_t count = function.call(call).arguments.size();
  const ir::SymbolId id = facts::callee_of(function, call);
  const bool is_defined = id && context.module[id].is_defined;
  if (count > target::Target::argument_registers && !is_defined &&
      (!context.target.has_extended_calls || facts::calls_helper(function, call))) {
    diagnostics.report(call.location, too_many_arguments, "this call", count);
  }
  if (!id) return;
  const ir::Symbol& callee = context.module[id];
  if (!callee.function.error_if_called.empty()) {
    diagnostics.report(call.location, forbidden_call, callee.name, callee.function.error_if_called);
  } else if (!callee.function.warning_if_called.empty()) {
    diagnostics.report(call.location, discouraged_call, callee.name,
                       callee.function.warning_if_called);
  } else if (!callee.function.call_problem.empty()) {
    diagnostics.report(call.location, not_supported, callee.function.call_problem);
  }
}

void report_function(Context& context, const ir::Symbol& symbol) {
  const ir::Function& function = *symbol.function.body;
  const std::size_t count = function[ir::Function::entry].parameters.size();
  if (count > target::Target::argument_registers && !context.target.has_extended_calls) {
    context.diagnostics.report(symbol.location, too_many_arguments, format("'{}'", symbol.name),
                               count);
  }
  // Copies of one instruction, and the steps of one expression, get one message.
  bool has_floating = false;
  Location last;
  for (const ir::Block& block : function.blocks) {
    for (const ir::Value value : block.instructions) {
      const ir::Instruction& instruction = function[value];
      if (instruction.op == Op::call) {
        report_call(context, function, instruction);
      } else if (instruction.op == Op::floating && !std::exchange(has_floating, true)) {
        context.diagnostics.report(instruction.location, floating_point);
      } else if (instruction.op == Op::unsupported && (!last || last != instruction.location)) {
        last = instruction.location;
        context.diagnostics.report(last, not_supported, function.messages[instruction.index]);
      }
    }
  }
}

// Loaders relocate only the addresses in map definitions and struct_ops.
void report_stored_addresses(Context& context, const ir::Function& function,
                             IdVector<ir::SymbolId, uint8_t>& is_reported) {
  for (const ir::BlockId block : function.blocks.ids()) {
    for (const ir::Value value : function[block].instructions) {
      const ir::Instruction& instruction = function[value];
      for_each_operand(function, instruction, [&](ir::Value operand) {
        if (function[operand].op != Op::symbol_address) return;
        const ir::SymbolId id = function[operand].symbol();
        const ir::Symbol& symbol = context.module[id];
        const bool is_probe = context.summaries[id].is_probed && instruction.op == Op::add;
        if (symbol.variable.addresses.empty() || symbol.section == ".maps" ||
            symbol.section.find(".struct_ops") != std::string_view::npos || is_probe ||
            std::exchange(is_reported[id], 1)) {
          return;
        }
        context.diagnostics.report(instruction.location, unrelocated_address, symbol.name)
            .note(symbol.variable.addresses[0].location, address_stored);
      });
    }
  }
}

}  // namespace

void report_leftovers(Context& context) {
  IdVector<ir::SymbolId, uint8_t> is_reported(context.module.symbols.size());
  for (const ir::Symbol& symbol : context.module.symbols) {
    if (!symbol.is_live || !symbol.function.body) continue;
    report_function(context, symbol);
    report_stored_addresses(context, *symbol.function.body, is_reported);
  }
}

}  // namespace osmia::opt
