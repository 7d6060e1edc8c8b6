#include "opt/calls/inlining.h"

#include <algorithm>

#include "facts/callee.h"
#include "opt/costs.h"

namespace osmia::opt {
namespace {

using ir::Inlining;
using ir::Op;
using ir::Value;

constexpr Remark<Name, Name, std::string_view> inlined{RemarkKind::applied, "inline",
                                                       "inlined '{}' into '{}': {}"};
constexpr Remark<Name, Name, std::string_view> not_inlined{RemarkKind::missed, "inline",
                                                           "did not inline '{}' into '{}': {}"};

// Calls through pointers that turn out constant can nest without end.
constexpr unsigned max_inlining_depth = 16;
// A recursive function is inlined only in the hope that constants end the recursion, and only into
// a function with fewer values than this.
constexpr std::size_t max_unfolded_values = 5000;
// Old kernels round each frame up to this.
constexpr uint32_t frame_granule = 32;

struct Verdict {
  bool inlines;
  std::string_view reason;
};

uint32_t size_limit(const Context& context, Inlining inlining) {
  switch (context.options.level) {
    case Level::size: return 8;
    case Level::aggressive: return 100;
    default: return inlining == Inlining::hinted ? 75 : 55;
  }
}

// The size of a frame if every slot lives as long as its scope.
uint32_t estimate_frame(const ir::Function& function) {
  IdVector<ir::ScopeId, uint64_t> sizes(function.scopes.size());
  for (const ir::Slot& slot : function.slots) sizes[slot.scope] += align_up(slot.size, 4);
  uint64_t deepest = 0;
  for (const ir::ScopeId scope : function.scopes.ids()) {
    if (const ir::ScopeId parent = function.scopes[scope].parent) sizes[scope] += sizes[parent];
    deepest = std::max(deepest, sizes[scope]);
  }
  return std::min<uint64_t>(deepest, UINT32_MAX / 16);
}

// Why an instruction is of no use unless the caller's values are at hand.
std::string_view need_of(const Context& context, const ir::Function& function,
                         const ir::Instruction& instruction) {
  if (instruction.op == Op::packet_load) return "it uses a legacy packet load";
  if (instruction.op == Op::floating) return "its floating-point arithmetic may fold";
  if (instruction.op == Op::call) {
    const ir::SymbolId callee = facts::callee_of(function, instruction);
    if (!callee && !facts::calls_helper(function, instruction)) return "it calls through a pointer";
    if (callee && (!context.module[callee].function.error_if_called.empty() ||
                   (context.module[callee].function.library != ir::LibraryFunction::none &&
                    !context.module[callee].is_defined))) {
      return "it makes a call that has to fold away";
    }
  }
  if (is_assembly(instruction.op)) {
    const ir::Assembly& assembly = function.assembly(instruction);
    for (std::size_t index = 0; index < assembly.inputs.size(); ++index) {
      const Value input = assembly.inputs[index];
      if (assembly.source->operands[index].kind == ir::AssemblyOperand::Kind::immediate && input &&
          !is_floating(function[input].op)) {
        return "an asm operand must be constant";
      }
    }
  }
  return {};
}

Verdict judge(const Builder& builder, const CallSite& site) {
  const Context& context = builder.context();
  const ir::Symbol& callee = context.module[site.callee];
  const Summary& summary = context.summaries[site.callee];
  const Inlining inlining =
      site.call.is_always_inline ? Inlining::always : callee.function.inlining;
  if (!summary.is_simplified) return {false, "it is recursive"};
  const auto is_constant = [&](ir::Argument each) { return builder.constant_of(each.value); };
  if (summary.calls_itself &&
      (builder.function().values.size() > max_unfolded_values ||
       std::none_of(site.call.arguments.begin(), site.call.arguments.end(), is_constant))) {
    return {false, "it is recursive"};
  }
  if (callee.linkage == ir::Linkage::weak && inlining != Inlining::always) {
    return {false, "it is weak"};
  }
  if (callee.function.is_naked) return {false, "it is naked"};
  if (inlining == Inlining::never || site.call.is_noinline) return {false, "it is marked noinline"};
  if (site.depth >= max_inlining_depth) return {false, "calls nest too deeply"};
  if (inlining == Inlining::always) return {true, "it is marked always_inline"};
  if (context.module[site.round.function].function.is_flattened) {
    return {true, "the caller is marked flatten"};
  }
  if (!summary.needs_caller.empty()) return {true, summary.needs_caller};
  if (site.instruction.flags.no_merge) return {false, "the call is marked nomerge"};
  if (!context.options.inlines_unasked) return {false, "inlining is turned off"};

  if (summary.chain_depth + 2 > target::Target::max_call_depth) {
    return {true, "the chain of calls would be too deep"};
  }
  if (callee.linkage == ir::Linkage::internal && summary.call_sites == 1 &&
      !summary.is_address_taken && !callee.is_used) {
    return {true, "this is its only call"};
  }
  uint32_t saved = 2;
  for (const ir::Argument& argument : site.call.arguments) {
    saved += is_floating(builder[argument.value].op) ? 4 : 1;
  }
  if (summary.size <= size_limit(context, inlining) + saved) return {true, "it is small"};
  const uint32_t frame = context.summaries[site.round.function].frame_size;
  if (align_up(frame + 1, frame_granule) + summary.chain_size + frame_granule >
          context.target.stack_limit &&
      summary.size < 2000) {
    return {true, "two frames might not fit on the stack"};
  }
  return {false, "it is too large"};
}

}  // namespace

bool should_inline(Builder& builder, const CallSite& site) {
  Context& context = builder.context();
  const ir::Symbol& callee = context.module[site.callee];
  if (!callee.function.body) return false;
  const Name caller = context.module[site.round.function].name;
  const Location location = site.instruction.location;
  const auto [inlines, reason] = judge(builder, site);
  if (site.round.uses) {
    if (!inlines) context.diagnostics.report(location, not_inlined, callee.name, caller, reason);
    return false;
  }
  if (!inlines || !context.summaries[site.callee].source) return false;
  builder.check_growth(context.summaries[site.callee].source->function.values.size(), location,
                       "inlining");
  context.diagnostics.report(location, inlined, callee.name, caller, reason);
  return true;
}

void summarize(Context& context, ir::SymbolId id) {
  const ir::Symbol& symbol = context.module[id];
  const ir::Function& function = *symbol.function.body;
  Summary& summary = context.summaries[id];
  summary.is_simplified = true;
  summary.frame_size = estimate_frame(function);
  if (summary.call_sites == 0 && !summary.is_address_taken) return;

  summary.source = std::make_shared<Source>(context.module, function);
  summary.size = 0;
  uint32_t deepest_chain = 0;
  for (const ir::Block& block : function.blocks) {
    for (const Value value : block.instructions) {
      const ir::Instruction& instruction = function[value];
      summary.size += cost_of(context, function, instruction);
      if (summary.needs_caller.empty())
        summary.needs_caller = need_of(context, function, instruction);
      if (instruction.op != Op::call) continue;
      if (const ir::SymbolId callee = facts::callee_of(function, instruction)) {
        summary.calls_itself |= callee == id;
        const Summary& inner = context.summaries[callee];
        deepest_chain = std::max(deepest_chain, inner.chain_size);
        summary.chain_depth = std::max(summary.chain_depth, inner.chain_depth);
      }
    }
  }
  summary.chain_depth += 1;
  summary.chain_size = align_up(summary.frame_size + 1, frame_granule) + deepest_chain;

  const bool is_visible = symbol.linkage != ir::Linkage::internal;
  if (symbol.function.is_inline_only) summary.needs_caller = "it has no other definition";
  if (!symbol.function.call_problem.empty()) summary.needs_caller = "it cannot be called";
  if (!symbol.section.empty() && symbol.section != ".text") {
    summary.needs_caller = "loaders link only calls into .text";
  }
  if (is_visible &&
      function[ir::Function::entry].parameters.size() > target::Target::argument_registers &&
      !context.target.has_extended_calls) {
    summary.needs_caller = "it has too many parameters";
  }
}

}  // namespace osmia::opt
