#include <algorithm>

#include "codegen/polish/flow.h"
#include "codegen/polish/polish.h"

namespace osmia::codegen {
namespace {

// The verifier never lets a stack pointer be returned. Asm that sets r0 knows what it is doing.
bool spoils_result(const Instruction& writer, bool needs_result) {
  if (writer.refers == Refers::assembly) return false;
  const uint8_t kind = writer.code.opcode & isa::op::class_mask;
  const bool is_number = writer.code.opcode == isa::mov(isa::Width::w64, Reg::r0, 0).opcode;
  return needs_result || (kind == isa::op::alu64 && !is_number) ||
         writer.code.opcode == isa::load(isa::Size::u64, Reg::r0, Reg::r0, 0).opcode;
}

// The blocks at whose end r0 may hold something that cannot be returned.
IdVector<BlockId, bool> find_spoiled(const MachineFunction& function, bool needs_result) {
  const auto writes_result = [](const Instruction& instruction) {
    return instruction.refers == Refers::assembly || instruction.writes.contains(Reg::r0);
  };
  IdVector<BlockId, bool> is_written(function.blocks.size());
  std::vector<BlockId> pending;
  for (const BlockId id : function.blocks.ids()) {
    const std::vector<Instruction>& instructions = function.blocks[id].instructions;
    const auto writer = std::find_if(instructions.rbegin(), instructions.rend(), writes_result);
    is_written[id] = writer != instructions.rend();
    if (is_written[id] ? spoils_result(*writer, needs_result)
                       : id == MachineFunction::entry && needs_result) {
      pending.push_back(id);
    }
  }
  IdVector<BlockId, bool> is_spoiled(function.blocks.size());
  while (!pending.empty()) {
    const BlockId id = pending.back();
    pending.pop_back();
    if (is_spoiled[id]) continue;
    is_spoiled[id] = true;
    for (const BlockId target : function.blocks[id].successors) {
      if (!is_written[target]) pending.push_back(target);
    }
  }
  return is_spoiled;
}

void supply_results(MachineFunction& function, bool needs_result) {
  const IdVector<BlockId, bool> is_spoiled = find_spoiled(function, needs_result);
  for (const BlockId id : function.blocks.ids()) {
    MachineBlock& block = function.blocks[id];
    if (block.ending != Ending::exit_without_value) continue;
    block.ending = Ending::exit;
    block.last.reads = Reg::r0;
    if (!is_spoiled[id]) continue;
    block.instructions.push_back({.code = isa::mov(isa::Width::w64, Reg::r0, 0),
                                  .role = Role::constant,
                                  .writes = Reg::r0,
                                  .location = block.last.location});
  }
}

}  // namespace

void unify_exits(MachineFunction& function, bool needs_result) {
  if (std::any_of(function.blocks.begin(), function.blocks.end(), [](const MachineBlock& block) {
        return block.ending == Ending::exit_without_value;
      })) {
    supply_results(function, needs_result);
  }
  const BlockId common(function.blocks.size());
  MachineBlock exit{.ending = Ending::exit, .last = {.code = isa::exit()}, .rank = common.index()};
  for (MachineBlock& block : function.blocks) {
    if (block.ending != Ending::exit) continue;
    exit.last.reads |= block.last.reads;
    exit.last.location = block.last.location;
    end_with_jump(block, common);
  }
  function.blocks.add(std::move(exit));
}

}  // namespace osmia::codegen
