#include <optional>

#include "codegen/polish/flow.h"
#include "codegen/polish/polish.h"

namespace osmia::codegen {
namespace {

// The number that a block leaves in a register, if it sets one.
std::optional<int64_t> number_left_in(const MachineBlock& block, Reg reg, const VirtualCode& code) {
  for (auto each = block.instructions.rbegin(); each != block.instructions.rend(); ++each) {
    if (!each->writes.contains(reg)) continue;
    if (!each->constant || code.temps[each->constant].kind != Constant::Kind::number) break;
    return code.temps[each->constant].number;
  }
  return std::nullopt;
}

template <class Signed, class Unsigned>
bool holds(isa::Condition condition, Unsigned a, Unsigned b) {
  using enum isa::Condition;
  switch (condition) {
    case eq: return a == b;
    case ne: return a != b;
    case set: return (a & b) != 0;
    case gt: return a > b;
    case ge: return a >= b;
    case lt: return a < b;
    case le: return a <= b;
    case sgt: return Signed(a) > Signed(b);
    case sge: return Signed(a) >= Signed(b);
    case slt: return Signed(a) < Signed(b);
    case sle: return Signed(a) <= Signed(b);
  }
  return false;
}

// Whether the branch is taken when it follows the block, if that is certain.
std::optional<bool> predict(const isa::Instruction& branch, const MachineBlock& before,
                            const VirtualCode& code) {
  const std::optional<int64_t> left = number_left_in(before, branch.dst, code);
  const std::optional<int64_t> right = branch.opcode & isa::op::from_register
                                           ? number_left_in(before, branch.src, code)
                                           : branch.imm;
  if (!left || !right) return std::nullopt;
  const isa::Condition condition = isa::condition_of(branch);
  return isa::is_jump32(branch) ? holds<int32_t, uint32_t>(condition, *left, *right)
                                : holds<int64_t, uint64_t>(condition, *left, *right);
}

bool leaves_loop(const VirtualCode& code, BlockId header, BlockId target) {
  const auto is_outside = [&](BlockId block) {
    return block < header || block > code.blocks[header].loop_end;
  };
  const VirtualBlock& block = code.blocks[target];
  return is_outside(target) || (block.ending == Ending::jump && is_outside(block.successors[0]));
}

// The entry gets a copy of the test, or skips it, so the loop is entered at the top of its body.
// Jumping to the test instead would close the loop by falling through, which Linux 6.1 refuses.
void rotate(MachineFunction& function, const VirtualCode& code, BlockId id) {
  MachineBlock& header = function.blocks[id];
  const std::span<const BlockId> sources = code.predecessors[id];
  if (header.ending != Ending::branch || !header.instructions.empty() || sources[1] < id) return;
  const unsigned exit = leaves_loop(code, id, header.successors[0]) ? 0 : 1;
  if (!leaves_loop(code, id, header.successors[exit])) return;
  MachineBlock& entry = function.blocks[sources[0]];
  if (entry.ending != Ending::jump) return;

  const std::optional<bool> is_taken = predict(header.last.code, entry, code);
  if (is_taken == (exit == 1)) {
    end_with_jump(entry, header.successors[1 - exit]);
  } else if (!function.blocks[sources.back()].instructions.empty()) {
    entry.ending = Ending::branch;
    entry.last = header.last;
    entry.successors = header.successors;
  } else {
    return;
  }
  header.rank = code.blocks[id].loop_end.index();
  MachineBlock& after = function.blocks[header.successors[exit]];
  after.rank = std::max(after.rank, header.rank);
}

}  // namespace

void rotate_loops(MachineFunction& function, const VirtualCode& code) {
  for (const BlockId id : code.blocks.ids()) {
    if (code.blocks[id].loop_end) rotate(function, code, id);
  }
}

}  // namespace osmia::codegen
