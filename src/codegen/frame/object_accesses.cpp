#include "codegen/frame/object_accesses.h"

#include <algorithm>
#include <bitset>

#include "target/helpers.h"

namespace osmia::codegen {
namespace {

using ir::Op;

class AccessFinder {
 public:
  explicit AccessFinder(const Analyzed& function)
      : body_(function.body),
        pointers_(function.pointers),
        is_used_(body_.slots.size()),
        groups_(body_.slots.size()) {
    for (const ir::SlotId slot : body_.slots.ids()) ++groups_[pointers_.group_of(slot)].size;
  }

  ObjectAccesses run(const VirtualCode& code) {
    for (const BlockId id : code.blocks.ids()) {
      const VirtualBlock& block = code.blocks[id];
      if (!block.source) continue;
      for_each_use(body_, block.source, [&](ir::Value value) {
        if (body_[value].op == Op::slot_address) is_used_[body_[value].slot()] = true;
      });
      uint32_t time = block.times.begin;
      for (const ir::Value value : body_[block.source].instructions) {
        ++time;
        visit(body_[value], {id, ticks_of({time, time + 1})});
      }
    }
    return {std::move(is_used_), {body_.slots.size(), accesses_}};
  }

 private:
  static constexpr std::size_t most_bytes_followed = 512;

  struct Group {
    uint32_t size = 0;
    // The stores that have followed one another in this block, with no other access between.
    BlockId block;
    std::size_t first_store = 0;
    std::bitset<most_bytes_followed> written;
  };

  void visit(const ir::Instruction& instruction, const Access& access) {
    // Other arithmetic may be where an address escapes.
    if (instruction.op == Op::add || instruction.op == Op::field_address) return;
    const std::size_t first = accesses_.size();
    for_each_operand(body_, instruction, [&](ir::Value operand) {
      if (const ir::SlotId group = pointers_.group_of(operand))
        accesses_.emplace_back(group, access);
    });
    const bool is_alone = accesses_.size() == first + 1;
    for (std::size_t index = first; index < accesses_.size(); ++index) {
      const ir::SlotId slot = accesses_[index].first;
      Group& group = groups_[slot];
      const Range written = is_alone && group.size == 1 ? bytes_written(instruction) : Range();
      const uint64_t size = body_.slots[slot].size;
      if (written.end == 0 || written.end > size || size > most_bytes_followed) {
        group.block = {};
        continue;
      }
      if (group.block != access.block) group = {group.size, access.block, index};
      for (uint32_t byte = written.begin; byte < written.end; ++byte) group.written.set(byte);
      if (group.written.count() < size) continue;
      accesses_[group.first_store].second.overwrites = true;
      group.block = {};
    }
  }

  // The bytes of an object that an instruction is sure to write, if it reads none.
  Range bytes_written(const ir::Instruction& instruction) const {
    if (instruction.op == Op::store && body_[instruction.a].op == Op::slot_address &&
        !instruction.relocation() && instruction.offset >= 0) {
      const uint32_t offset = instruction.offset;
      return {offset, offset + instruction.size};
    }
    if (instruction.op != Op::call || body_[instruction.a].op != Op::constant) return {};
    const target::Helper& helper = target::helper(body_[instruction.a].bits());
    const std::vector<ir::Argument>& arguments = body_.call(instruction).arguments;
    if (!helper.fills_output || helper.output_size < 0 ||
        std::max(helper.output, helper.output_size) >= std::ssize(arguments)) {
      return {};
    }
    const ir::Instruction& size = body_[arguments[helper.output_size].value];
    if (body_[arguments[helper.output].value].op != Op::slot_address || size.op != Op::constant) {
      return {};
    }
    return {0, static_cast<uint32_t>(size.bits())};
  }

  const ir::Function& body_;
  const facts::SlotPointers& pointers_;
  IdVector<ir::SlotId, bool> is_used_;
  IdVector<ir::SlotId, Group> groups_;
  Lists<ir::SlotId, Access>::Entries accesses_;
};

}  // namespace

ObjectAccesses find_object_accesses(const Analyzed& function, const VirtualCode& code) {
  return AccessFinder(function).run(code);
}

}  // namespace osmia::codegen
