#include "opt/calls/inlining.h"

#include <algorithm>
#include <optional>

#include "facts/callee.h"
#include "opt/calls/callers.h"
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
// Each function of a chain is copied once for every level above it.
constexpr unsigned max_inlined_chain = 256;
// A recursive function is inlined only in the hope that constants end the recursion, and only into
// a function with fewer values than this.
constexpr std::size_t max_unfolded_values = 5000;
// Old kernels round each frame up to this.
constexpr uint32_t frame_granule = 32;

// In instructions, over all programs of a module. It bounds the compile time.
constexpr uint32_t max_shared_growth = 4000;

uint32_t frame_on_stack(uint32_t size) { return align_up(size + 1, frame_granule); }

struct Verdict {
  bool inlines;
  std::string_view reason;
};

uint32_t size_limit(const Context& context, const ir::Symbol& callee) {
  // A global function must pass the verifier with any arguments. Many small ones would not, and
  // load only because compilers inline them.
  if (callee.linkage != ir::Linkage::internal) return 80;
  switch (context.options.level) {
    case Level::size: return 4;
    case Level::aggressive: return 80;
    default: return callee.function.inlining == Inlining::hinted ? 50 : 24;
  }
}

// Why a callee is worth inlining at a call that costs so many instructions, if it is.
std::string_view gain_of(const Context& context, ir::SymbolId id, uint32_t call_cost) {
  const ir::Symbol& callee = context.module[id];
  const Summary& summary = context.summaries[id];
  // The verifier checks a global function once, by itself, and other code may replace it.
  if (callee.linkage == ir::Linkage::internal && !summary.is_address_taken && !callee.is_used) {
    if (summary.copies == 1) return "this is its only call";
    if (summary.makes_tail_call) return "its tail call would return to the caller";
    // A loader copies a function into each program that calls it, so no program grows.
    if (!summary.is_repeated && context.options.level != Level::size &&
        uint64_t{summary.size} * summary.copies <= max_shared_growth) {
      return "no program calls it twice";
    }
  }
  const bool is_small = summary.size <= size_limit(context, callee) + call_cost;
  return is_small ? "it is small" : "";
}

bool is_likely_inlined(const Context& context, ir::SymbolId callee) {
  const Inlining inlining = context.module[callee].function.inlining;
  return inlining == Inlining::always ||
         (inlining != Inlining::never && !gain_of(context, callee, 0).empty());
}

uint32_t cost_of_call(const Builder& builder, const ir::Call& call) {
  uint32_t cost = 2;
  for (const ir::Argument& argument : call.arguments) {
    const Value base = facts::displacement_of(builder.function(), argument.value).base;
    // A constant folds, and a variable whose address is passed no longer needs to be in memory.
    cost += builder[base].op == Op::slot_address ? 12 : is_floating(builder[base].op) ? 4 : 1;
  }
  return cost;
}

// The verdict of the stack, which a whole chain of calls shares, if it has one.
std::optional<Verdict> judge_stack(const Context& context, const Summary& caller,
                                   const Summary& callee) {
  const auto chains = [&](uint32_t other_calls) {
    const auto chain = [&](uint32_t frame, uint32_t below) {
      return caller.stack_above + frame_on_stack(frame) + std::max(below, other_calls);
    };
    return std::pair(chain(caller.frame_size, callee.chain_size),
                     chain(caller.frame_size + callee.frame_size,
                           callee.chain_size - frame_on_stack(callee.frame_size)));
  };
  const uint32_t limit = context.target.stack_limit;

  if (const auto [with_call, with_copy] = chains(caller.stack_below);
      with_copy > limit && with_call <= limit) {
    return Verdict{false,
                   "its variables would leave too little stack for the caller's other calls"};
  }
  // In one frame, variables that are not in use at once share their bytes.
  if (const auto [with_call, with_copy] = chains(caller.least_stack_below);
      with_call > limit && with_copy <= with_call && callee.size <= max_shared_growth) {
    return Verdict{true, "two frames might not fit on the stack"};
  }
  return std::nullopt;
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
  if (site.depth >= max_inlining_depth || summary.inlined_depth >= max_inlined_chain) {
    return {false, "calls nest too deeply"};
  }
  if (inlining == Inlining::always) return {true, "it is marked always_inline"};
  if (context.module[site.round.function].function.is_flattened) {
    return {true, "the caller is marked flatten"};
  }
  if (!summary.needs_caller.empty()) return {true, summary.needs_caller};
  if (site.instruction.flags.no_merge) return {false, "the call is marked nomerge"};
  if (!context.options.inlines_unasked) return {false, "inlining is turned off"};

  const Summary& caller = context.summaries[site.round.function];
  if (caller.frames_above + 1 + summary.chain_depth > target::Target::max_call_depth) {
    return {true, "the chain of calls would be too deep"};
  }
  if (caller.takes_lock && callee.linkage == ir::Linkage::internal) {
    return {true, "older kernels allow no call while a spin lock is held"};
  }
  if (const auto verdict = judge_stack(context, caller, summary)) return *verdict;
  const std::string_view gain = gain_of(context, site.callee, cost_of_call(builder, site.call));
  return {!gain.empty(), gain.empty() ? "it is too large" : gain};
}

}  // namespace

bool may_look_into(const Context& context, ir::SymbolId caller, ir::SymbolId callee) {
  const Summary& summary = context.summaries[callee];
  return summary.height < context.summaries[caller].height && summary.source;
}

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
  uint16_t& depth = context.summaries[site.round.function].inlined_depth;
  depth = std::max<uint16_t>(depth, context.summaries[site.callee].inlined_depth + 1);
  context.diagnostics.report(location, inlined, callee.name, caller, reason);
  return true;
}

uint32_t inlined_size(const Context& context, ir::SymbolId caller, const ir::Function& function,
                      const ir::Instruction& instruction) {
  if (instruction.op != Op::call) return 0;
  const ir::SymbolId callee = facts::callee_of(function, instruction);
  const bool is_inlined =
      callee && may_look_into(context, caller, callee) && is_likely_inlined(context, callee);
  return is_inlined ? context.summaries[callee].size : 0;
}

void survey_calls(Context& context, ir::SymbolId id) {
  const ir::Function& function = context.body(id);
  Summary& summary = context.summaries[id];
  for (const ir::Instruction& instruction : function.values) {
    summary.takes_lock |= instruction.op == Op::call &&
                          facts::calls_helper(function, instruction, target::spin_lock_helper);
  }
  facts::for_each_callee(function, [&](ir::SymbolId callee) {
    const Summary& inner = context.summaries[callee];
    if (!may_look_into(context, id, callee)) return;
    const bool stays = !is_likely_inlined(context, callee);
    summary.takes_lock |= inner.takes_lock && !stays;
    const uint32_t if_inlined = inner.chain_size - frame_on_stack(inner.frame_size);
    const bool must_stay = context.module[callee].function.inlining == Inlining::never;
    summary.stack_below = std::max(summary.stack_below, stays ? inner.chain_size : if_inlined);
    summary.least_stack_below =
        std::max(summary.least_stack_below, must_stay ? inner.chain_size : if_inlined);
  });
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
  if (symbol.linkage != ir::Linkage::weak && !symbol.function.is_naked &&
      symbol.function.inlining != Inlining::always) {
    summary.borrowing = find_borrowing(function, summary.source->flow);
    // Another program may replace a global function, but the verifier lets that keep no pointer.
    if (symbol.linkage != ir::Linkage::internal) summary.borrowing = {summary.borrowing.borrowed};
  }
  uint32_t deepest_chain = 0;
  for (const ir::Block& block : function.blocks) {
    for (const Value value : block.instructions) {
      const ir::Instruction& instruction = function[value];
      summary.size += cost_of(context, function, instruction);
      if (summary.needs_caller.empty())
        summary.needs_caller = need_of(context, function, instruction);
      if (instruction.op != Op::call) continue;
      summary.makes_tail_call |=
          facts::calls_helper(function, instruction, target::tail_call_helper);
      if (const ir::SymbolId callee = facts::callee_of(function, instruction)) {
        summary.calls_itself |= callee == id;
        const Summary& inner = context.summaries[callee];
        deepest_chain = std::max(deepest_chain, inner.chain_size);
        summary.chain_depth = std::max(summary.chain_depth, inner.chain_depth);
      }
    }
  }
  summary.chain_depth += 1;
  summary.chain_size = frame_on_stack(summary.frame_size) + deepest_chain;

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
