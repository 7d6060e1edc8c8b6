#include <algorithm>

#include "codegen/allocate/allocator.h"

namespace osmia::codegen {
namespace {

// What it costs to take a register. Only their order matters.
constexpr int useless_contents = 1;
constexpr int spare_copy = 4;
constexpr int reusable_constant = 8;
constexpr int missed_use = 20;  // by a temp that could have stayed for it
constexpr int later_copy = 40;  // since another temp has its home there
constexpr int reload = 64;

// How far ahead, in operations, it is worth looking for a temp that has no home.
constexpr uint32_t horizon = 192;
constexpr uint32_t beyond_loop = 4096;

}  // namespace

// `released` are the registers of inputs that this operation reads for the last time.
Reg Allocator::choose(Temp temp, RegisterSet excluded, RegisterSet released) const {
  const RegisterSet allowed = ~excluded;
  const RegisterSet free = (state_.empty() | released) & allowed;
  if (const Reg home = home_of(temp); allowed.contains(home)) {
    if (free.contains(home) || eviction_cost(home) < reload) return home;
    const Temp occupant = state_.holds[home];
    const bool can_go_home = (state_.empty() & allowed).contains(home_of(occupant));
    const bool is_cached = code_.is_constant(occupant) || lives_in_memory(occupant);
    if (can_go_home || (is_cached && home_of(occupant) != home)) return home;
  }

  const PerRegister<int> conflicts = conflict_costs(temp);
  if (const RegisterSet ideal = free & conflicts.find(0)) {
    return cheapest(ideal & released ? ideal & released : ideal);
  }
  int least = INT32_MAX;
  RegisterSet best;
  for (const Reg reg : allowed) {
    const int cost = conflicts[reg] + (free.contains(reg) ? 0 : eviction_cost(reg));
    if (cost < least) best = {};
    least = std::min(least, cost);
    if (cost == least) best |= reg;
  }
  return cheapest(best);
}

RegisterSet Allocator::busy_from_here(Temp temp) const {
  const uint32_t here = after(operation_);
  const uint32_t limit = during(operation_ + horizon);
  RegisterSet busy;
  for (const Range range : ranges_from(webs_.ranges(webs_.of(temp)), here)) {
    if (range.begin >= limit) break;
    busy |= plan_.busy_in(Range{std::max(range.begin, here), std::min(range.end, limit)});
  }
  return busy;
}

// What it would cost later to put the temp in each register now.
PerRegister<int> Allocator::conflict_costs(Temp temp) const {
  PerRegister<int> costs;
  if (!code_.is_constant(temp) && !lives_in_memory(temp)) {
    for (const Reg reg : busy_from_here(temp)) costs[reg] = later_copy;
    return costs;
  }

  // It is only cached, so any register will do that lasts for its next few uses.
  constexpr std::size_t uses_ahead = 3;
  std::span<const uint32_t> uses = liveness_.uses_from(temp, operation_ + 1);
  uses = uses.first(std::min(uses.size(), uses_ahead));
  RegisterSet busy;
  uint32_t position = after(operation_);
  for (const uint32_t use : uses) {
    if (use - operation_ > horizon) break;
    busy |= plan_.busy_in(Range{position, during(use)});
    position = during(use);
    if (busy == all_registers) break;
    // A use as an argument needs one instruction anyway, unless the temp is in that very register.
    RegisterSet missing = busy;
    for (const Operand& operand : code_.operands_of(use)) {
      if (operand.in != temp || operand.fixed == no_register) continue;
      missing = busy.contains(operand.fixed) ? RegisterSet() : ~RegisterSet(operand.fixed);
      if (code_.temps[temp].cost > 1) missing |= busy;
    }
    for (const Reg reg : missing) costs[reg] += missed_use;
  }
  return costs;
}

int Allocator::eviction_cost(Reg reg) const {
  const Temp temp = state_.holds[reg];
  const bool is_constant = code_.is_constant(temp);
  if (state_.find(temp).has_several() && reg != home_of(temp) && !is_kept(temp)) return spare_copy;

  const uint32_t distance = distance_to_use(temp);
  const bool is_clean = is_constant || (lives_in_memory(temp) && !state_.dirty.contains(reg));
  const uint32_t next_use = std::min<std::size_t>(operation_ + distance, code_.operations.size());
  if (is_clean && call_clobbered.contains(reg) &&
      liveness_.has_call_in({after(operation_), during(next_use)})) {
    return useless_contents;
  }
  if (is_constant && !is_kept(temp)) {
    return distance > horizon ? useless_contents : reusable_constant * code_.temps[temp].cost;
  }
  const int instructions = is_constant ? code_.temps[temp].cost : is_clean ? 1 : 2;
  return reload + instructions * static_cast<int>(beyond_loop / (distance + 3));
}

// In operations. The way around a loop is shorter than any way out of it.
uint32_t Allocator::distance_to_use(Temp temp) const {
  const std::span<const uint32_t> later = liveness_.uses_from(temp, operation_);
  const uint32_t distance = later.empty() ? beyond_loop : later.front() - operation_;
  const BlockId header = code_.blocks[block_].loop;
  if (!header) return distance;
  const Range loop = code_.loop_operations(header);
  if (loop.contains(operation_ + distance)) return distance;
  const std::span<const uint32_t> again = liveness_.uses_from(temp, loop.begin);
  const bool comes_round =
      !again.empty() && again.front() < operation_ && liveness_.definition(temp) < loop.begin;
  if (comes_round) return loop.end - operation_ + again.front() - loop.begin;
  return liveness_.definition(temp) < loop.begin ? distance + beyond_loop : distance;
}

}  // namespace osmia::codegen
