#include "opt/calls/callers.h"

#include <algorithm>
#include <bitset>

#include "facts/callee.h"

namespace osmia::opt {
namespace {

// Programs beyond this many share bits, and then seem to repeat a function that both call.
using Programs = std::bitset<256>;

constexpr uint32_t max_counted = UINT32_MAX / 16;

bool always_has_frame(const Context& context, ir::SymbolId id) {
  const ir::Symbol& symbol = context.module[id];
  const Summary& summary = context.summaries[id];
  return summary.call_sites == 0 || summary.is_address_taken ||
         symbol.function.inlining == ir::Inlining::never || symbol.linkage == ir::Linkage::weak;
}

}  // namespace

uint32_t estimate_frame(const ir::Function& function) {
  if (function.slots.empty()) return 0;
  IdVector<ir::SlotId, uint8_t> is_used(function.slots.size());
  IdVector<ir::ScopeId, uint64_t> sizes(function.scopes.size());
  for (const ir::BlockId block : function.blocks.ids()) {
    for_each_use(function, block, [&](ir::Value value) {
      if (function[value].op != ir::Op::slot_address) return;
      const ir::SlotId slot = function[value].slot();
      if (std::exchange(is_used[slot], 1)) return;
      sizes[function.slots[slot].scope] += align_up(function.slots[slot].size, 4);
    });
  }
  uint64_t deepest = 0;
  for (const ir::ScopeId scope : function.scopes.ids()) {
    if (const ir::ScopeId parent = function.scopes[scope].parent) sizes[scope] += sizes[parent];
    deepest = std::max(deepest, sizes[scope]);
  }
  return std::min<uint64_t>(deepest, max_counted);
}

void find_distinct_calls(Context& context, std::span<const ir::SymbolId> functions) {
  for (const ir::SymbolId id : functions) {
    const auto is_marked = [&](const ir::Instruction& instruction) {
      return instruction.flags.no_merge ||
             (instruction.op == ir::Op::symbol_address &&
              context.summaries[instruction.symbol()].has_distinct_calls);
    };
    context.summaries[id].has_distinct_calls =
        std::ranges::any_of(context.body(id).values, is_marked);
  }
}

void survey_callers(Context& context, std::span<const ir::SymbolId> functions) {
  IdVector<ir::SymbolId, uint32_t> positions(context.module.symbols.size());
  for (std::size_t position = 0; position < functions.size(); ++position) {
    positions[functions[position]] = position;
  }
  std::vector<Programs> programs(functions.size());
  std::size_t program_count = 0;
  for (std::size_t position = functions.size(); position-- > 0;) {
    const ir::SymbolId id = functions[position];
    const ir::Function& function = context.body(id);
    Summary& caller = context.summaries[id];
    caller.frame_size = estimate_frame(function);
    if (programs[position].none()) programs[position].set(program_count++ % Programs().size());

    // A caller that need not be inlined is judged later, with all that it has taken in by then.
    const bool is_copied = context.module[id].function.inlining == ir::Inlining::always;
    facts::for_each_callee(function, [&](ir::SymbolId callee_id) {
      if (!context.module[callee_id].function.body) return;
      Summary& callee = context.summaries[callee_id];
      Programs& reaching = programs[positions[callee_id]];
      callee.copies =
          std::min(callee.copies + (is_copied ? std::max(caller.copies, 1U) : 1), max_counted);
      callee.is_repeated |=
          (reaching & programs[position]).any() || (is_copied && caller.is_repeated);
      reaching |= programs[position];
      callee.stack_above =
          std::clamp(caller.stack_above + caller.frame_size, callee.stack_above, max_counted);
      callee.frames_above =
          std::max(callee.frames_above, caller.frames_above + always_has_frame(context, id));
    });
  }
}

}  // namespace osmia::opt
