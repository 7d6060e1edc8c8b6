#include <algorithm>

#include "facts/callee.h"
#include "facts/provenance.h"
#include "opt/passes/passes.h"
#include "opt/passes/use_counts.h"

namespace osmia::opt {
namespace {

using facts::Region;
using ir::Op;
using ir::Value;

// In `event->pid = BPF_CORE_READ(task, pid)` a helper fills a temporary, which is then loaded and
// stored. The helper can fill the field instead: it sets every byte, also when it fails.
class OutputForwarder {
 public:
  OutputForwarder(const Context& context, ir::Function& function, bool has_context)
      : function_(function),
        provenance_(context.module, function, has_context),
        uses_(count_uses(function)) {}

  void forward_in(ir::Block& block) {
    std::vector<Value>& instructions = block.instructions;
    for (std::size_t position = 0; position + 3 < instructions.size(); ++position) {
      const std::span<Value, 3> steps(&instructions[position], 3);
      if (!is_copied_output(steps) || !can_receive(function_[steps[2]], steps[0])) continue;
      const ir::Instruction call = function_[steps[0]];
      const ir::Instruction store = function_[steps[2]];
      const Value offset = function_.constant(ir::Type::i64, store.offset);
      Value field = store.a;
      steps[2] = steps[0];
      steps[0] = steps[1] = {};
      if (store.offset != 0) {
        field = steps[1] = function_.values.add({.op = Op::add,
                                                 .type = ir::Type::ptr,
                                                 .a = store.a,
                                                 .b = offset,
                                                 .location = call.location});
      }
      function_.call(call).arguments[facts::effects_of(function_, call).output].value = field;
      position += 2;
    }
    std::erase(instructions, Value());
  }

 private:
  bool is_copied_output(std::span<const Value, 3> steps) const {
    const ir::Instruction& call = function_[steps[0]];
    const ir::Instruction& load = function_[steps[1]];
    const ir::Instruction& store = function_[steps[2]];
    if (call.op != Op::call || load.op != Op::load || store.op != Op::store) return false;
    const target::Helper& helper = facts::effects_of(function_, call);
    const Value size = facts::argument_of(function_, call, helper.output_size);
    const auto is_plain = [&](const ir::Instruction& access) {
      return !access.flags.is_volatile && !access.relocation() &&
             access.size == function_[size].bits();
    };
    return helper.fills_output && size && function_[size].op == Op::constant && is_plain(load) &&
           is_plain(store) && load.offset == 0 && store.b == steps[1] && uses_[steps[1]] == 1 &&
           load.a == facts::argument_of(function_, call, helper.output) &&
           function_[load.a].op == Op::slot_address && uses_[load.a] == 2;
  }

  // Helpers write to neither the context nor a packet, and their two buffers must not overlap.
  bool can_receive(const ir::Instruction& store, Value call) const {
    const Region region = provenance_.region(store.a);
    const bool is_direct = provenance_.root(store.a) == store.a;
    const std::vector<ir::Argument>& arguments = function_.call(function_[call]).arguments;
    const auto is_alike = [&](const ir::Argument& other) {
      return provenance_.region(other.value) == region;
    };
    const auto own = region == Region::stack;
    return store.a != call &&
           (region == Region::map || (is_direct && (own || region == Region::global))) &&
           std::count_if(arguments.begin(), arguments.end(), is_alike) == own;
  }

  ir::Function& function_;
  facts::Provenance provenance_;
  UseCounts uses_;
};

}  // namespace

void forward_outputs(Context& context, ir::SymbolId id) {
  ir::Function& function = context.body(id);
  if (function.slots.empty() || function.calls.empty()) return;
  OutputForwarder forwarder(context, function, context.has_kernel_context(id));
  for (ir::Block& block : function.blocks) forwarder.forward_in(block);
}

}  // namespace osmia::opt
