#include <algorithm>

#include "codegen/polish/flow.h"
#include "codegen/polish/polish.h"

namespace osmia::codegen {

void remove_dead_moves(MachineFunction& function) {
  const Flow flow(function);
  const LiveRegisters live = find_live_registers(function, flow);
  for (const BlockId id : flow.order()) {
    std::vector<Instruction>& instructions = function.blocks[id].instructions;
    RegisterSet registers = live_at_ending(function.blocks[id], live);
    auto kept = instructions.rbegin();
    for (auto each = instructions.rbegin(); each != instructions.rend(); ++each) {
      const bool is_blank =
          each->refers == Refers::assembly && !function.assemblies[each->index].source;
      const bool is_needed = !is_blank && !is_dead(*each, registers);
      registers = live_before(*each, registers);
      if (is_needed) *kept++ = *each;
    }
    instructions.erase(instructions.begin(), kept.base());
  }
}

}  // namespace osmia::codegen
