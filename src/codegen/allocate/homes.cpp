#include <algorithm>
#include <tuple>

#include "codegen/allocate/plan.h"
#include "codegen/allocate/preloads.h"

namespace osmia::codegen {
namespace {

// How much would be saved by each register.
using Wishes = PerRegister<int>;

// The candidate that is wished for most, or none if none is wished for.
Reg most_wished(const Wishes& wishes, RegisterSet candidates) {
  Reg best = no_register;
  int most = 0;
  for (const Reg reg : candidates) {
    if (wishes[reg] <= most) continue;
    most = wishes[reg];
    best = reg;
  }
  return best;
}

Reg best_of(const Wishes& wishes, RegisterSet candidates) {
  const Reg wished = most_wished(wishes, candidates);
  return wished != no_register ? wished : cheapest(candidates);
}

class HomeAssigner {
 public:
  HomeAssigner(const VirtualCode& code, const Liveness& liveness, const Webs& webs)
      : code_(code), liveness_(liveness), webs_(webs), wishes_(webs.size()) {
    plan_.places.resize(code.temps.size());
    plan_.busy.resize(during(code.operations.size()));
    plan_.pressure.resize(plan_.busy.size());
  }

  Plan run() {
    note_constraints();
    find_choices();
    PreloadPlanner preloads(code_, liveness_, plan_);
    std::vector<Preload> across_calls = preloads.propose_across_calls();
    const IdVector<WebId, bool> spilled = choose_spills(code_, liveness_, webs_, across_calls);
    for (const Preload& preload : across_calls) preloads.grant(preload);
    for (const WebId web : webs_.ids()) {
      if (spilled[web]) {
        for (const Temp member : webs_.members(web)) plan_.places[member].is_spilled = true;
      } else if (webs_[web].crosses_call) {
        place_across_calls(web);
      }
    }
    for (const WebId web : webs_with_wishes()) grant_wish(web);
    for (const WebId web : webs_.ids()) {
      if (webs_[web].has_parameter && !webs_[web].crosses_call) place_joined(web);
    }
    reserve_for_choices();
    measure_pressure();
    preloads.use_spare_registers();
    return std::move(plan_);
  }

 private:
  // A fixed register counts for a little more than another web's, and a definition's for the most:
  // a copy that comes late may be on a path that is not taken.
  void note_constraints() {
    for (uint32_t operation = 0; operation < code_.operations.size(); ++operation) {
      const Form form = code_.operations[operation].form;
      if (form != Form::constrained && operation != 0) continue;
      RegisterSet& clobbers = plan_.busy[during(operation)];
      clobbers = code_.operations[operation].clobbers;
      const int weight = code_.blocks[liveness_.block_of(operation)].weight();
      for (const Operand& operand : code_.operands_of(operation)) {
        if (operand.fixed == no_register) continue;
        if (operand.in && !code_.is_constant(operand.in)) {
          wishes_[webs_.of(operand.in)][operand.fixed] += weight + 1;
        }
        if (operand.out) {
          wishes_[webs_.of(operand.out)][operand.fixed] += weight + 2;
          clobbers |= operand.fixed;
        }
      }
    }
  }

  // In `x = c ? 1 : 2`, a constant can be set before the branch, which saves a jump, unless the
  // branch reads the register of x.
  void find_choices() {
    Lists<WebId, Range>::Entries entries;
    for (const BlockId id : code_.blocks.ids()) {
      const VirtualBlock& edge = code_.blocks[id];
      if (edge.ending != Ending::jump || edge.operations.end - edge.operations.begin != 2 ||
          code_.predecessors[id].size() != 1) {
        continue;
      }
      const uint32_t branch = code_.blocks[code_.predecessors[id][0]].operations.end - 1;
      const std::span<const Operand> parameters = code_.parameters(edge.successors[0]);
      for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (!code_.is_constant(code_.arguments(id)[i].in)) continue;
        const Range around{during(branch) - 1, after(branch)};
        entries.emplace_back(webs_.of(parameters[i].out), around);
        choices_.emplace_back(parameters[i].out, around);
      }
    }
    choice_ranges_ = {webs_.size(), entries};
  }

  RegisterSet best_for_choices(WebId web, RegisterSet free, const Wishes& wishes) const {
    const RegisterSet better = free - plan_.busy_in(choice_ranges_[web]);
    return better && most_wished(wishes, free) == no_register ? better : free;
  }

  void reserve_for_choices() {
    for (const auto& [parameter, range] : choices_)
      plan_.reserve(plan_.places[parameter].home, range);
  }

  RegisterSet busy_at_calls(Ranges ranges) const {
    RegisterSet busy;
    for (const Range range : ranges) {
      const Range calls = liveness_.calls_in(range);
      for (uint32_t call = calls.begin; call < calls.end; ++call) {
        busy |= plan_.busy[during(liveness_.calls()[call])];
      }
    }
    return busy;
  }

  // Between calls two webs may have one home: the later one then moves in before its first call.
  Reg preserved_home(WebId web, Ranges ranges, const Wishes& wishes) const {
    const RegisterSet free = best_for_choices(web, call_preserved - plan_.busy_in(ranges), wishes);
    return best_of(wishes, free ? free : call_preserved - busy_at_calls(ranges));
  }

  void place_across_calls(WebId web) {
    // A short web between two long ones passes a wish from one to the other.
    Wishes wishes = wishes_[web];
    for (const Affinity& affinity : webs_.affinities(web)) {
      if (webs_[affinity.other].crosses_call) continue;
      for (const Reg reg : call_preserved) {
        wishes[reg] += std::min(wishes_[affinity.other][reg], affinity.weight);
      }
    }
    if (const Reg home = preserved_home(web, webs_.ranges(web), wishes); home != no_register) {
      return settle(web, home);
    }
    for (const Temp member : webs_.members(web)) {
      const Reg home = preserved_home(web, liveness_.ranges(member), wishes);
      plan_.places[member].is_spilled = home == no_register;
      if (home == no_register) continue;
      settle(member, home);
      ++wishes[home];
    }
  }

  std::vector<WebId> webs_with_wishes() const {
    struct Entry {
      int strength;
      uint32_t length;
      WebId web;
    };
    std::vector<Entry> entries;
    for (const WebId web : webs_.ids()) {
      const int strength = *std::max_element(wishes_[web].items.begin(), wishes_[web].items.end());
      if (strength == 0 || webs_[web].crosses_call) continue;
      const Ranges ranges = webs_.ranges(web);
      entries.push_back({strength, ranges.back().end - ranges.front().begin, web});
    }
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
      return std::tie(b.strength, a.length, a.web) < std::tie(a.strength, b.length, b.web);
    });
    std::vector<WebId> order;
    order.reserve(entries.size());
    for (const Entry& entry : entries) order.push_back(entry.web);
    return order;
  }

  void grant_wish(WebId web) {
    const Wishes& wishes = wishes_[web];
    const Reg wanted = most_wished(wishes, all_registers);
    const Reg granted = most_wished(wishes, ~plan_.busy_in(webs_.ranges(web)));
    const int lost = wishes[wanted] - (granted == no_register ? 0 : wishes[granted]);
    // One member that is in the way costs one copy, so the others may still do better without it.
    constexpr int one_copy = 6;
    if (lost > one_copy && webs_[web].has_parameter) {
      for (const Temp member : webs_.members(web)) {
        if (!plan_.busy_in(liveness_.ranges(member)).contains(wanted)) settle(member, wanted);
      }
    } else if (granted != no_register) {
      settle(web, granted);
    }
  }

  bool has_home(Temp temp) const { return plan_.places[temp].home != no_register; }

  void place_joined(WebId web) {
    const std::span<const Temp> members = webs_.members(web);
    if (std::none_of(members.begin(), members.end(), [&](Temp temp) { return has_home(temp); })) {
      const RegisterSet free = ~plan_.busy_in(webs_.ranges(web));
      const Reg home = best_of(wishes_[web], best_for_choices(web, free, wishes_[web]));
      if (home != no_register) return settle(web, home);
    }
    for (const Temp member : members) {
      if (has_home(member)) continue;
      const Reg home = best_of(wishes_[web], ~plan_.busy_in(liveness_.ranges(member)));
      if (home == no_register) continue;
      settle(member, home);
      ++wishes_[web][home];
    }
  }

  void settle(Temp temp, Reg home) {
    plan_.places[temp].home = home;
    for (const Range range : liveness_.ranges(temp)) plan_.reserve(home, range);
  }

  void settle(WebId web, Reg home) {
    for (const Temp member : webs_.members(web)) settle(member, home);
    for (const Affinity& affinity : webs_.affinities(web)) {
      wishes_[affinity.other][home] += affinity.weight;
    }
  }

  void measure_pressure() {
    std::vector<int> changes(plan_.busy.size() + 1);
    for (const Temp temp : code_.temps.ids()) {
      if (plan_.places[temp].is_spilled) continue;
      for (const Range range : liveness_.ranges(temp)) {
        ++changes[range.begin];
        --changes[range.end];
      }
    }
    int live = 0;
    for (std::size_t position = 0; position < plan_.pressure.size(); ++position) {
      live += changes[position];
      plan_.pressure[position] += std::min(live, INT8_MAX);
    }
  }

  const VirtualCode& code_;
  const Liveness& liveness_;
  const Webs& webs_;
  IdVector<WebId, Wishes> wishes_;
  std::vector<std::pair<Temp, Range>> choices_;  // a parameter, and a branch that chooses its value
  Lists<WebId, Range> choice_ranges_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const VirtualCode& code, const Liveness& liveness, const Webs& webs) {
  return HomeAssigner(code, liveness, webs).run();
}

}  // namespace osmia::codegen
