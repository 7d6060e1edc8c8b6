#include <algorithm>
#include <optional>

#include "facts/callee.h"
#include "facts/provenance.h"
#include "opt/passes/passes.h"
#include "opt/passes/use_counts.h"

namespace osmia::opt {
namespace {

using facts::Region;
using ir::Op;
using ir::Value;

// In `event->pid = BPF_CORE_READ(task, pid)` a helper fills a temporary, which is then copied. The
// helper can fill the field instead: it sets every byte, also when it fails.
class OutputForwarder {
 public:
  OutputForwarder(const Context& context, ir::Function& function, bool has_context)
      : function_(function),
        provenance_(context.module, function, has_context),
        uses_(count_uses(function)) {
    provenance_.follow_parameters();
  }

  void forward_in(ir::Block& block) {
    std::vector<Value>& instructions = block.instructions;
    for (std::size_t position = 0; position + 2 < instructions.size(); ++position) {
      if (!instructions[position] || function_[instructions[position]].op != Op::call) continue;
      const std::span<Value> steps = std::span(instructions).subspan(position);
      const ir::Instruction call = function_[steps[0]];
      const std::optional<Copy> copy = find_copy(call, steps.subspan(1));
      if (!copy || copy->target.base == steps[0] || !can_receive(copy->target.base, call)) continue;

      Value field = copy->target.base;
      steps[copy->length] = steps[0];
      std::fill_n(steps.begin(), copy->length, Value());
      if (copy->target.offset != 0) {
        const Value offset = function_.constant(ir::Type::i64, copy->target.offset);
        field = steps[0] = function_.values.add({.op = Op::add,
                                                 .type = ir::Type::ptr,
                                                 .a = field,
                                                 .b = offset,
                                                 .location = call.location});
      }
      function_.call(call).arguments[facts::effects_of(function_, call).output].value = field;
      position += copy->length;
    }
    std::erase(instructions, Value());
  }

 private:
  struct Copy {
    facts::Displacement target;
    std::size_t length = 0;  // in instructions
  };

  // The copy of a call's whole output that follows it at once, if nothing else reads the output.
  std::optional<Copy> find_copy(const ir::Instruction& call, std::span<const Value> next) const {
    const target::Helper& helper = facts::effects_of(function_, call);
    const Value output = facts::argument_of(function_, call, helper.output);
    const Value size = facts::argument_of(function_, call, helper.output_size);
    if (!helper.fills_output || !size || function_[size].op != Op::constant ||
        function_[output].op != Op::slot_address || uses_[output] != 2) {
      return std::nullopt;
    }
    const ir::Instruction& first = function_[next[0]];
    if (first.op == Op::copy && first.b == output && first.c == size && !first.flags.is_volatile) {
      return Copy{{first.a}, 1};
    }
    const auto is_whole = [&](const ir::Instruction& access, Op op) {
      return access.op == op && !access.flags.is_volatile && !access.relocation() &&
             access.size == function_[size].bits();
    };
    const ir::Instruction& store = function_[next[1]];
    if (is_whole(first, Op::load) && first.a == output && first.offset == 0 &&
        is_whole(store, Op::store) && store.b == next[0] && uses_[next[0]] == 1) {
      return Copy{{store.a, store.offset}, 2};
    }
    return std::nullopt;
  }

  // Helpers write to neither the context nor a packet, and their two buffers must not overlap.
  bool can_receive(Value base, const ir::Instruction& call) const {
    const Region region = provenance_.region(base);
    const bool is_direct = is_floating(function_[facts::displacement_of(function_, base).base].op);
    const bool is_writable = region == Region::map ||
                             (is_direct && (region == Region::stack || region == Region::global));
    const auto is_alike = [&](const ir::Argument& other) {
      return provenance_.region(other.value) == region;
    };
    const int temporaries = region == Region::stack;
    return is_writable &&
           std::ranges::count_if(function_.call(call).arguments, is_alike) == temporaries;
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
