#include <algorithm>

#include "opt/passes/passes.h"
#include "opt/passes/tight_loop.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

// Each load is checked against each of these.
constexpr std::size_t max_writes = 16;

class Hoister {
 public:
  Hoister(Context& context, ir::SymbolId id, const ir::ControlFlow& flow)
      : module_(context.module),
        function_(context.body(id)),
        loop_(function_, flow),
        provenance_(module_, function_, context.has_kernel_context(id)) {
    provenance_.follow_parameters();
  }

  void run() {
    for (const ir::LoopId loop : loop_.all().ids()) {
      if (!loop_.enter(loop)) continue;
      const std::size_t most_held = std::max(loop_.count_held(), TightLoop::max_held_values);
      const std::vector<Value> invariants = find_invariants();
      if (invariants.empty() || loop_.count_held() > most_held) continue;
      for (const BlockId block : loop_.blocks()) {
        std::erase_if(function_[block].instructions,
                      [&](Value value) { return !loop_.varies(value); });
      }
      loop_.prepend(invariants);
    }
  }

 private:
  bool is_always_readable(const ir::Instruction& load) const {
    if (function_[load.a].op != Op::symbol_address || load.relocation()) return false;
    const ir::Symbol& symbol = module_[function_[load.a].symbol()];
    return symbol.is_defined && symbol.section != ".maps" && load.offset >= 0 &&
           uint64_t{load.size} + load.offset <= symbol.variable.size;
  }

  bool can_move(const ir::Instruction& instruction, BlockId block) const {
    const bool is_header = block == loop_.header();
    const auto is_fixed = [&](Value operand) {
      return !operand || function_[operand].op == Op::constant ||
             (!loop_.varies(operand) && (is_header || !loop_.is_checked(operand)));
    };
    if (!is_fixed(instruction.a) || !is_fixed(instruction.b)) return false;
    if (instruction.op != Op::load) {
      return instruction.op >= Op::add && instruction.op <= Op::compare &&
             (is_header || instruction.type != ir::Type::ptr);
    }
    return !instruction.flags.is_volatile && loop_.writes().size() <= max_writes &&
           (is_header || is_always_readable(instruction)) &&
           std::ranges::none_of(loop_.writes(), [&](const facts::Extent& written) {
             return provenance_.may_overlap(facts::extent_of(instruction), written);
           });
  }

  std::vector<Value> find_invariants() {
    std::vector<Value> invariants;
    for (const BlockId block : loop_.blocks()) {
      for (const Value value : function_[block].instructions) {
        if (!can_move(function_[value], block)) continue;
        loop_.mark_invariant(value);
        invariants.push_back(value);
      }
    }
    return invariants;
  }

  const ir::Module& module_;
  ir::Function& function_;
  TightLoop loop_;
  facts::Provenance provenance_;
};

}  // namespace

void hoist_invariants(Context& context, ir::SymbolId function) {
  if (!ir::may_have_cycles(context.body(function))) return;
  const ir::ControlFlow flow(context.body(function));
  if (flow.has_cycles()) Hoister(context, function, flow).run();
}

}  // namespace osmia::opt
