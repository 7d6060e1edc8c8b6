#include "facts/callee.h"
#include "ir/loops.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::SlotId;
using ir::Value;

// In `for (key = 0; key < n; key++) lookup(&map, &key)`, only the helper needs the key in memory.
// Given a copy, the counter can live in a register, where its bounds are known.
class KeyCopier {
 public:
  KeyCopier(ir::Function& function, const ir::ControlFlow& flow)
      : function_(function), loops_(function, flow), usages_(function.slots.size()) {}

  bool run() {
    for (const BlockId block : loops_.order()) scan(block);
    bool has_any = false;
    for (const SlotId slot : usages_.ids()) {
      Usage& usage = usages_[slot];
      if (!usage.is_lent || !usage.is_counter || usage.escapes) continue;
      usage.copy = function_.slots.add(ir::Slot(function_.slots[slot]));
      has_any = true;
    }
    if (!has_any) return false;
    for (const BlockId block : loops_.order()) rewrite(block);
    return true;
  }

 private:
  struct Usage {
    bool is_lent = false;
    bool is_counter = false;
    bool escapes = false;
    SlotId copy;
  };

  Usage* usage_of(Value pointer) {
    const ir::Instruction& origin = function_[pointer];
    return origin.op == Op::slot_address ? &usages_[origin.slot()] : nullptr;
  }

  void escape(Value pointer) {
    if (Usage* usage = usage_of(pointer)) usage->escapes = true;
  }

  void scan(BlockId block) {
    for (const Value value : function_[block].instructions) {
      const ir::Instruction& instruction = function_[value];
      if (instruction.op == Op::load || instruction.op == Op::store) {
        scan_access(block, instruction);
      } else if (only_reads(instruction)) {
        for (const ir::Argument& argument : function_.call(instruction).arguments) {
          if (Usage* usage = usage_of(argument.value)) usage->is_lent = true;
        }
      } else {
        for_each_operand(function_, instruction, [&](Value operand) { escape(operand); });
      }
    }
    for (const ir::Edge& edge : function_[block].successors) {
      for (const Value argument : edge.arguments) escape(argument);
    }
  }

  bool only_reads(const ir::Instruction& call) const {
    if (call.op != Op::call) return false;
    const target::Helper& effects = facts::effects_of(function_, call);
    return effects.reach != target::Helper::Reach::anything && effects.output < 0;
  }

  void scan_access(BlockId block, const ir::Instruction& access) {
    if (access.b) escape(access.b);
    Usage* usage = usage_of(access.a);
    if (!usage) return;
    usage->escapes |= access.flags.is_volatile || access.relocation() || access.offset != 0 ||
                      access.size != function_.slots[function_[access.a].slot()].size;
    if (access.op != Op::store || !loops_.innermost(block)) return;
    const ir::Instruction& next = function_[access.b];
    usage->is_counter |= (next.op == Op::add || next.op == Op::sub) &&
                         function_[next.a].op == Op::load && usage_of(function_[next.a].a) == usage;
  }

  void rewrite(BlockId block) {
    for (const Value value : std::exchange(function_[block].instructions, {})) {
      if (const ir::Instruction call = function_[value]; call.op == Op::call) {
        for (ir::Argument& argument : function_.call(call).arguments) {
          const Usage* usage = usage_of(argument.value);
          if (usage && usage->copy)
            argument.value = copy(block, argument.value, usage->copy, call.location);
        }
      }
      function_[block].instructions.push_back(value);
    }
  }

  Value copy(BlockId block, Value from, SlotId to, Location location) {
    const auto size = static_cast<uint8_t>(function_.slots[to].size);
    ir::Instruction access{
        .op = Op::load,
        .type = size == 8 ? ir::Type::i64 : ir::Type::i32,
        .size = size,
        .alignment = static_cast<uint8_t>(std::min<uint32_t>(function_.slots[to].alignment, size)),
        .flags = {.in_bounds = true},
        .a = from,
        .location = location};
    access.b = function_.append(block, access);
    access.op = Op::store;
    access.a = function_.address_of(to);
    function_.append(block, access);
    return access.a;
  }

  ir::Function& function_;
  const ir::Loops loops_;
  IdVector<SlotId, Usage> usages_;
};

}  // namespace

bool copy_keys(ir::Function& function) {
  if (function.calls.empty() || !ir::may_have_cycles(function)) return false;
  const ir::ControlFlow flow(function);
  return flow.has_cycles() && KeyCopier(function, flow).run();
}

}  // namespace osmia::opt
