#include "codegen/allocate/preloads.h"

#include <algorithm>

namespace osmia::codegen {
namespace {

// These bound the search. Uses that are more operations apart do not share a register.
constexpr uint32_t longest_gap = 2048;
constexpr std::size_t most_uses_without_gain = 16;
constexpr std::size_t most_competitors = 16;

// Two instructions. A run that gains less waits for a spare register.
constexpr int least_competing_gain = 8;

}  // namespace

PreloadPlanner::PreloadPlanner(const VirtualCode& code, const Liveness& liveness, Plan& plan)
    : code_(code), liveness_(liveness), plan_(plan) {
  std::vector<std::pair<int, Temp>> ranked;
  for (const Temp temp : code.temps.ids()) {
    if (!code.is_constant(temp)) continue;
    int gain = -code.temps[temp].cost * VirtualBlock().weight();
    for (const uint32_t use : liveness.uses(temp)) gain += saving(temp, use, use);
    if (gain > 0) ranked.emplace_back(-gain, temp);
  }
  std::sort(ranked.begin(), ranked.end());
  for (const auto& [gain, temp] : ranked) candidates_.push_back(temp);
  if (!candidates_.empty()) find_dominators();
}

void PreloadPlanner::find_dominators() {
  for (uint32_t index = 1; index < code_.blocks.size(); ++index) {
    const BlockId block(index);
    BlockId parent;
    for (const BlockId source : code_.predecessors[block]) {
      if (source < block) parent = parent ? dominators_.common(parent, source) : source;
    }
    dominators_.add(block, parent);
  }
}

// What a use saves by finding the constant in a register. Soon after another use it would anyway.
int PreloadPlanner::saving(Temp constant, uint32_t use, uint32_t previous) const {
  bool is_copied = code_.operations[use].form == Form::jump;
  if (!is_copied && code_.operations[use].form != Form::commutative) {
    for (const Operand& operand : code_.operands_of(use)) {
      is_copied |= operand.in == constant && (operand.fixed != no_register || operand.out);
    }
  }
  const bool is_at_hand = previous != use &&
                          liveness_.block_of(previous) == liveness_.block_of(use) &&
                          !liveness_.has_call_in({during(previous), during(use)});
  return is_at_hand ? 0 : (code_.temps[constant].cost - is_copied) * block_at(use).weight();
}

template <class Visit>
void PreloadPlanner::for_each_run(Temp constant, std::span<const uint32_t> uses,
                                  Visit visit) const {
  while (!uses.empty()) {
    Preload best = best_run(constant, uses, uses[0]);
    if (const BlockId loop = block_at(uses[0]).loop; loop && !code_.temps[constant].is_guarded) {
      const Preload hoisted = best_run(constant, uses, ending_of(dominators_.parent(loop)));
      if (hoisted.gain > best.gain) best = hoisted;
    }
    if (best.gain > 0) visit(best);
    uses = {std::upper_bound(uses.begin(), uses.end(), std::max(best.end, uses[0])), uses.end()};
  }
}

std::vector<Preload> PreloadPlanner::propose_across_calls() const {
  std::vector<Preload> runs;
  if (liveness_.calls().empty()) return runs;
  for (const Temp constant :
       std::span(candidates_).first(std::min(candidates_.size(), most_competitors))) {
    for_each_run(constant, liveness_.uses(constant), [&](const Preload& run) {
      if (run.gain >= least_competing_gain && liveness_.has_call_in(run.positions()))
        runs.push_back(run);
    });
  }
  std::stable_sort(runs.begin(), runs.end(),
                   [](const Preload& a, const Preload& b) { return a.operation < b.operation; });
  return runs;
}

// Arguments and temps take the low registers first.
void PreloadPlanner::grant(Preload preload) {
  const Range positions = preload.positions();
  const RegisterSet free = free_in(positions);
  if (!free) return;
  preload.reg = free.first();
  for (const Reg reg : free& call_clobbered) preload.reg = reg;
  plan_.reserve(preload.reg, positions);
  for (uint32_t at = positions.begin; at < positions.end; ++at) ++plan_.pressure[at];
  plan_.preloads.push_back(preload);
}

void PreloadPlanner::use_spare_registers() {
  Lists<Temp, Range>::Entries entries;
  for (const Preload& run : plan_.preloads)
    entries.emplace_back(run.constant, Range{run.operation, run.end + 1});
  const Lists<Temp, Range> served(code_.temps.size(), entries);
  const auto grant_run = [&](const Preload& run) { grant(run); };
  for (const Temp constant : candidates_) {
    std::span<const uint32_t> uses = liveness_.uses(constant);
    for (const Range run : served[constant]) {
      for_each_run(constant, {uses.begin(), std::lower_bound(uses.begin(), uses.end(), run.begin)},
                   grant_run);
      uses = liveness_.uses_from(constant, run.end);
    }
    for_each_run(constant, uses, grant_run);
  }
  std::stable_sort(plan_.preloads.begin(), plan_.preloads.end(),
                   [](const Preload& a, const Preload& b) { return a.operation < b.operation; });
}

// Takes uses for as long as a register is free, and returns the run that gained the most.
Preload PreloadPlanner::best_run(Temp constant, std::span<const uint32_t> uses,
                                 uint32_t start) const {
  Preload best;
  Preload run{start, start, constant};
  RegisterSet free = free_in(run.positions());
  int saved = 0;
  std::size_t since_best = 0;
  uint32_t previous = uses[0];
  for (const uint32_t use : uses) {
    const BlockId first = liveness_.block_of(run.operation);
    const BlockId above = dominators_.common(first, liveness_.block_of(use));
    if (above != first && code_.temps[constant].is_guarded) break;
    const uint32_t new_start = above == first ? run.operation : ending_of(above);
    const uint32_t new_end = std::max(run.end, end_for(use, new_start));
    if (run.operation - new_start + new_end - run.end > longest_gap) break;
    free &= free_in({during(new_start) - 1, during(run.operation)}) &
            free_in({during(run.end), during(new_end)});
    if (!free || ++since_best > most_uses_without_gain) break;

    saved += saving(constant, use, previous);
    previous = use;
    run.operation = new_start;
    run.end = new_end;
    run.gain = saved - code_.temps[constant].cost * block_at(new_start).weight();
    if (run.gain <= 0 || run.gain < best.gain) continue;
    best = run;
    since_best = 0;
  }
  return best;
}

// A constant that is made outside a loop and used in it is needed until the loop ends.
uint32_t PreloadPlanner::end_for(uint32_t use, uint32_t start) const {
  uint32_t end = use;
  for (BlockId loop = block_at(use).loop; loop && code_.loop_operations(loop).begin > start;
       loop = code_.blocks[loop].outer) {
    end = code_.loop_operations(loop).end;
  }
  return end;
}

// One register is left for reloads.
RegisterSet PreloadPlanner::free_in(Range positions) const {
  const bool is_crowded = plan_.pressure_in(positions) + 1 >= static_cast<int>(register_count);
  return is_crowded ? RegisterSet() : ~plan_.busy_in(positions);
}

}  // namespace osmia::codegen
