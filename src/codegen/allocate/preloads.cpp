#include <algorithm>

#include "codegen/allocate/plan.h"
#include "ir/dominators.h"

namespace osmia::codegen {
namespace {

// Uses that are more operations apart than this do not share a register. It bounds the search.
constexpr uint32_t longest_gap = 2048;
constexpr std::size_t most_uses_without_gain = 16;

// Consecutive uses of one constant that would share a register.
struct Run {
  uint32_t start = 0;  // the operation before which it is made
  uint32_t end = 0;
  RegisterSet free = all_registers;
  std::size_t uses = 0;
  int gain = 0;
};

class PreloadPlanner {
 public:
  PreloadPlanner(const VirtualCode& code, const Liveness& liveness, Plan& plan)
      : code_(code), liveness_(liveness), plan_(plan) {}

  void run() {
    std::vector<std::pair<int, Temp>> candidates;
    for (const Temp temp : code_.temps.ids()) {
      if (!code_.is_constant(temp)) continue;
      int gain = -code_.temps[temp].cost * VirtualBlock().weight();
      for (const uint32_t use : liveness_.uses(temp)) gain += saving(temp, use);
      if (gain > 0) candidates.emplace_back(-gain, temp);
    }
    if (candidates.empty()) return;
    find_dominators();
    std::sort(candidates.begin(), candidates.end());
    for (const auto& [gain, temp] : candidates) plan(temp);
    std::stable_sort(plan_.preloads.begin(), plan_.preloads.end(),
                     [](const Preload& a, const Preload& b) { return a.operation < b.operation; });
  }

 private:
  const VirtualBlock& block_at(uint32_t operation) const {
    return code_.blocks[liveness_.block_of(operation)];
  }
  uint32_t ending_of(BlockId block) const { return code_.blocks[block].operations.end - 1; }

  void find_dominators() {
    for (uint32_t index = 1; index < code_.blocks.size(); ++index) {
      const BlockId block(index);
      BlockId parent;
      for (const BlockId source : code_.predecessors[block]) {
        if (source < block) parent = parent ? dominators_.common(parent, source) : source;
      }
      dominators_.add(block, parent);
    }
  }

  // What a use saves by finding the constant in a register.
  int saving(Temp constant, uint32_t use) const {
    bool is_copied = code_.operations[use].form == Form::jump;
    if (!is_copied) {
      for (const Operand& operand : code_.operands_of(use)) {
        is_copied |= operand.in == constant && (operand.fixed != no_register || operand.out);
      }
      is_copied &= code_.operations[use].form != Form::commutative;
    }
    return (code_.temps[constant].cost - is_copied) * block_at(use).weight();
  }

  void plan(Temp constant) {
    std::span<const uint32_t> uses = liveness_.uses(constant);
    while (!uses.empty()) {
      Run best = best_run(constant, uses, uses[0]);
      if (const BlockId loop = block_at(uses[0]).loop; loop && !code_.temps[constant].is_guarded) {
        const Run hoisted = best_run(constant, uses, ending_of(dominators_.parent(loop)));
        if (hoisted.gain > best.gain) best = hoisted;
      }
      uses = uses.subspan(std::max<std::size_t>(best.uses, 1));
      if (best.gain <= 0) continue;

      // Arguments and temporaries take the low registers first.
      Reg reg = best.free.first();
      for (const Reg clobbered : best.free& call_clobbered) reg = clobbered;
      const Range range = span_of(best.start, best.end);
      plan_.reserve(reg, range);
      for (uint32_t position = range.begin; position < range.end; ++position) {
        ++plan_.pressure[position];
      }
      plan_.preloads.push_back({best.start, best.end, constant, reg});
    }
  }

  static Range span_of(uint32_t start, uint32_t end) { return {during(start) - 1, during(end)}; }

  // Takes uses for as long as a register is free, and returns the run that gained the most.
  Run best_run(Temp constant, std::span<const uint32_t> uses, uint32_t start) const {
    Run best;
    Run run{.start = start, .end = start};
    restrict(run, span_of(start, start));
    int saved = 0;
    for (const uint32_t use : uses) {
      const BlockId first = liveness_.block_of(run.start);
      const BlockId above = dominators_.common(first, liveness_.block_of(use));
      if (above != first && code_.temps[constant].is_guarded) break;
      const uint32_t new_start = above == first ? run.start : ending_of(above);
      const uint32_t new_end = std::max(run.end, end_for(use, new_start));
      if (run.start - new_start + new_end - run.end > longest_gap) break;
      restrict(run, span_of(new_start, run.start));
      restrict(run, span_of(run.end, new_end));
      if (!run.free) break;

      saved += saving(constant, use);
      run.start = new_start;
      run.end = new_end;
      run.gain = saved - code_.temps[constant].cost * block_at(new_start).weight();
      ++run.uses;
      if (run.gain > best.gain) best = run;
      if (run.uses - best.uses > most_uses_without_gain) break;
    }
    return best;
  }

  // A constant that is made outside a loop and used in it is needed until the loop ends.
  uint32_t end_for(uint32_t use, uint32_t start) const {
    uint32_t end = use;
    for (BlockId loop = block_at(use).loop; loop && code_.loop_operations(loop).begin > start;
         loop = code_.blocks[loop].outer) {
      end = code_.loop_operations(loop).end;
    }
    return end;
  }

  void restrict(Run& run, Range range) const {
    run.free -= plan_.busy_in(range);
    if (plan_.pressure_in(range) + 1 >= static_cast<int>(register_count)) run.free = {};
  }

  const VirtualCode& code_;
  const Liveness& liveness_;
  Plan& plan_;
  ir::Dominators dominators_;
};

}  // namespace

void plan_preloads(const VirtualCode& code, const Liveness& liveness, Plan& plan) {
  PreloadPlanner(code, liveness, plan).run();
}

}  // namespace osmia::codegen
