#include <algorithm>

#include "codegen/polish/polish.h"

namespace osmia::codegen {
namespace {

// How many instructions of each successor are looked at.
constexpr std::size_t window = 8;

// Whether a move or spill could stand before the instructions that precede it in its block.
bool can_come_first(const std::vector<Instruction>& instructions, std::size_t index) {
  const Instruction& moved = instructions[index];
  const bool uses_frame = moved.role == Role::spill || moved.role == Role::reload;
  return std::none_of(instructions.begin(), instructions.begin() + index, [&](const auto& passed) {
    // An operation may use an object that shares its bytes with the spill slot.
    const uint8_t kind = passed.code.opcode & isa::op::class_mask;
    const bool is_arithmetic = kind == isa::op::alu32 || kind == isa::op::alu64;
    return (passed.writes & (moved.reads | moved.writes)) || (passed.reads & moved.writes) ||
           passed.refers == Refers::assembly ||
           (uses_frame && !is_arithmetic && passed.role != Role::constant);
  });
}

bool are_same(const Instruction& a, const Instruction& b) {
  return a.code == b.code && a.refers == b.refers && a.index == b.index;
}

bool has_check(const MachineBlock& block, const VirtualCode& code) {
  const std::span<const Operand> operands = code.operands_of(block.last.operation);
  return std::any_of(operands.begin(), operands.end(), [](auto& each) { return each.is_checked; });
}

// A spill stays below a check, which may be what it is to record.
bool hoist_one(MachineBlock& branch, bool is_check, std::vector<Instruction>& first,
               std::vector<Instruction>& second) {
  for (std::size_t i = 0; i < std::min(first.size(), window); ++i) {
    const Instruction& moved = first[i];
    if (moved.role == Role::operation || (moved.writes & branch.last.reads)) continue;
    if (moved.role == Role::spill && is_check) continue;
    for (std::size_t j = 0; j < std::min(second.size(), window); ++j) {
      if (!are_same(moved, second[j]) || !can_come_first(first, i) || !can_come_first(second, j)) {
        continue;
      }
      branch.instructions.push_back(moved);
      first.erase(first.begin() + i);
      second.erase(second.begin() + j);
      return true;
    }
  }
  return false;
}

}  // namespace

void merge_heads(MachineFunction& function, const VirtualCode& code) {
  for (std::size_t index = code.blocks.size(); index-- > 0;) {
    MachineBlock& block = function.blocks[BlockId(index)];
    // The test of a rotated loop is no longer the only way into its successors.
    const VirtualBlock& original = code.blocks[BlockId(index)];
    if (original.ending != Ending::branch || original.loop_end) continue;
    std::vector<Instruction>& first = function.blocks[block.successors[0]].instructions;
    std::vector<Instruction>& second = function.blocks[block.successors[1]].instructions;
    while (hoist_one(block, has_check(block, code), first, second)) {
    }
  }
}

}  // namespace osmia::codegen
