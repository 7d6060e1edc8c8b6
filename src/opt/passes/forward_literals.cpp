#include <algorithm>
#include <functional>

#include "opt/passes/passes.h"
#include "opt/passes/use_counts.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Value;

// Smaller ones have become values already.
constexpr uint64_t min_literal_size = 64;

bool is_large_slot(const ir::Function& function, Value value) {
  return function[value].op == Op::slot_address &&
         function.slots[function[value].slot()].size >= min_literal_size;
}

// If a copy's source was only written, by this block, the writes go to the target in its place.
// What they store is in values by then, so they may come as late as the copy did.
bool forward(ir::Function& function, std::vector<Value>& instructions, const ir::Instruction& copy,
             uint32_t uses) {
  const auto writes_literal = [&](Value value) {
    const ir::Instruction& write = function[value];
    return write.a == copy.b && write.b != copy.b && !write.flags.is_volatile &&
           (write.op == Op::fill || (write.op == Op::store && !write.relocation()));
  };
  constexpr std::size_t steps_per_write = 16;
  const auto searched =
      std::span(instructions).last(std::min(instructions.size(), steps_per_write * uses));
  const auto count = static_cast<uint32_t>(std::ranges::count_if(searched, writes_literal));
  if (count + 1 != uses) return false;
  const auto first = instructions.end() - searched.size();
  for (const Value value :
       std::ranges::stable_partition(first, instructions.end(), std::not_fn(writes_literal))) {
    ir::Instruction& write = function[value];
    write.a = copy.a;
    write.alignment =
        std::min<uint8_t>(write.alignment, alignment_at(copy.alignment, write.offset));
  }
  return true;
}

}  // namespace

void forward_literals(ir::Function& function) {
  const auto is_large = [](const ir::Slot& slot) { return slot.size >= min_literal_size; };
  if (std::ranges::none_of(function.slots, is_large)) return;
  UseCounts uses;
  for (ir::Block& block : function.blocks) {
    const auto copies_whole = [&](Value value) {
      const ir::Instruction& copy = function[value];
      return copy.op == Op::copy && !copy.flags.is_volatile && is_large_slot(function, copy.b) &&
             function[copy.c].op == Op::constant &&
             function[copy.c].bits() == function.slots[function[copy.b].slot()].size;
    };
    if (std::ranges::none_of(block.instructions, copies_whole)) continue;
    if (uses.empty()) uses = count_uses(function);
    std::vector<Value> kept;
    for (const Value value : block.instructions) {
      if (!copies_whole(value) ||
          !forward(function, kept, function[value], uses[function[value].b]))
        kept.push_back(value);
    }
    block.instructions = std::move(kept);
  }
}

}  // namespace osmia::opt
