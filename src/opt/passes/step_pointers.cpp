#include <algorithm>

#include "ir/dominators.h"
#include "opt/passes/counters.h"
#include "opt/passes/passes.h"
#include "opt/passes/tight_loop.h"
#include "opt/passes/use_counts.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

// Turns `&a[i]` into a pointer that moves with i. The verifier knows i exactly in each round, so it
// finds the same offset either way.
class Stepper {
 public:
  Stepper(ir::Function& function, const ir::ControlFlow& flow)
      : function_(function),
        flow_(flow),
        dominators_(function, flow),
        loop_(function, flow),
        uses_(count_uses(function)),
        replacements_(function.values.size()) {}

  void run() {
    for (const ir::LoopId loop : loop_.all().ids()) {
      if (loop_.enter(loop) && find_counter()) step_elements();
    }
    if (!has_changed_) return;
    for (const BlockId block : flow_.order()) {
      for_each_use(function_, block, [&](Value& value) {
        if (value.index() < replacements_.size() && replacements_[value])
          value = replacements_[value];
      });
    }
  }

 private:
  // Looks for `for (i = 0; i < small; i += small)`, which cannot wrap.
  bool find_counter() {
    const ir::Block& header = function_[loop_.header()];
    const std::span<const ir::EdgeId> edges = flow_.predecessors(loop_.header());
    const Value counter = limited_counter(function_, loop_.all(), loop_.id());
    if (edges.size() != 2 || !counter) return false;
    const std::size_t index =
        std::ranges::find(header.parameters, counter) - header.parameters.begin();
    const ir::Instruction& next = function_[edge_at(function_, edges[1]).arguments[index]];
    if (small_constant(function_, edge_at(function_, edges[0]).arguments[index]) != 0 ||
        next.op != Op::add || next.a != counter)
      return false;
    counter_ = counter;
    latch_ = edges[1];
    step_ = small_constant(function_, next.b).value_or(0);
    return step_ != 0;
  }

  // Zero unless the value is an element whose address costs more to work out than to keep.
  uint64_t stride_of(Value value) const {
    const ir::Instruction& sum = function_[value];
    if (sum.op != Op::add || sum.type != Type::ptr || !loop_.varies(value) || loop_.varies(sum.a) ||
        loop_.is_checked(sum.a))
      return 0;
    if (sum.b == counter_) return function_[sum.a].op == Op::symbol_address ? step_ : 0;
    return loop_.varies(sum.b) && uses_[sum.b] == 1 ? step_ * factor_of(function_, sum.b, counter_)
                                                    : 0;
  }

  // Each round has made the sum before it steps, so the verifier allows arithmetic on the base.
  void step_elements() {
    std::size_t held = loop_.count_held();
    for (const BlockId block : loop_.blocks()) {
      if (!dominators_.dominates(block, latch_.source)) continue;
      for (const Value value : std::vector(function_[block].instructions)) {
        const uint64_t stride = stride_of(value);
        if (stride != 0 && held++ <= TightLoop::max_held_values) step(value, stride);
      }
    }
  }

  void step(Value element, uint64_t stride) {
    const ir::Instruction sum = function_[element];
    const Value pointer = function_.add_parameter(loop_.header(), Type::ptr);
    const Value next = function_.values.add({.op = Op::add,
                                             .type = Type::ptr,
                                             .a = pointer,
                                             .b = function_.constant(Type::i64, stride),
                                             .location = sum.location});
    std::vector<Value>& latch = function_[latch_.source].instructions;
    latch.insert(latch.end() - 1, next);
    edge_at(function_, latch_).arguments.push_back(next);
    edge_at(function_, flow_.predecessors(loop_.header())[0]).arguments.push_back(sum.a);
    for (const BlockId block : loop_.blocks()) {
      std::erase_if(function_[block].instructions, [&](Value value) {
        return value == element || (value == sum.b && value != counter_);
      });
    }
    replacements_[element] = pointer;
    has_changed_ = true;
  }

  ir::Function& function_;
  const ir::ControlFlow& flow_;
  const ir::Dominators dominators_;
  TightLoop loop_;
  const UseCounts uses_;
  IdVector<Value, Value> replacements_;
  bool has_changed_ = false;

  Value counter_;
  uint64_t step_ = 0;
  ir::EdgeId latch_;
};

}  // namespace

void step_pointers(ir::Function& function) {
  if (!ir::may_have_cycles(function)) return;
  const ir::ControlFlow flow(function);
  if (flow.has_cycles()) Stepper(function, flow).run();
}

}  // namespace osmia::opt
