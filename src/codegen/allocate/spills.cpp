#include <algorithm>
#include <cmath>
#include <tuple>

#include "codegen/allocate/plan.h"

namespace osmia::codegen {
namespace {

constexpr int capacity = call_preserved.size();
// What a spill slot is worth, in the units of VirtualBlock::weight().
constexpr int slot_cost = 2;

// What the benefit of a web is divided by, of the calls at which registers are short.
enum class Divisor : uint8_t { none, root, length };

struct Candidate {
  Ranges ranges;
  WebId web;
  uint32_t preload = 0;  // if it is no web
  int benefit = 0;
  int contested_calls = 0;
  float priority = 0;
  bool is_spilled = false;
};

class SpillChooser {
 public:
  SpillChooser(const VirtualCode& code, const Liveness& liveness, const Webs& webs)
      : code_(code), liveness_(liveness), webs_(webs) {}

  IdVector<WebId, bool> run(std::vector<Preload>& preloads) {
    IdVector<WebId, bool> spilled(webs_.size());
    find_candidates(preloads);
    if (candidates_.empty()) return spilled;

    // No one order suits both many short webs and a few long ones, and each is cheap to try.
    int64_t least_cost = INT64_MAX;
    std::vector<Candidate> best;
    for (const Divisor divisor : {Divisor::root, Divisor::length, Divisor::none}) {
      const int64_t cost = choose(divisor);
      if (cost >= least_cost) continue;
      least_cost = cost;
      best = candidates_;
    }
    for (const Candidate& candidate : best) {
      if (candidate.web) {
        spilled[candidate.web] = candidate.is_spilled;
      } else if (candidate.is_spilled) {
        preloads[candidate.preload].gain = 0;
      }
    }
    std::erase_if(preloads, [](const Preload& preload) { return preload.gain == 0; });
    return spilled;
  }

 private:
  template <class Visit>
  void for_each_call(const Candidate& candidate, Visit visit) const {
    for (const Range range : candidate.ranges) {
      const Range calls = liveness_.calls_in(range);
      for (uint32_t call = calls.begin; call < calls.end; ++call) visit(call);
    }
  }

  std::vector<int> clobbered_at_calls() const {
    std::vector<int> counts;
    for (const uint32_t call : liveness_.calls()) {
      counts.push_back((code_.operations[call].clobbers & call_preserved).size());
    }
    return counts;
  }

  void find_candidates(const std::vector<Preload>& preloads) {
    for (const WebId web : webs_.ids()) {
      if (webs_[web].crosses_call) candidates_.push_back({webs_.ranges(web), web});
    }
    for (const Preload& preload : preloads) preload_ranges_.push_back(preload.positions());
    for (uint32_t i = 0; i < preloads.size(); ++i) {
      candidates_.push_back({{&preload_ranges_[i], 1}, {}, i, preloads[i].gain - eviction_cost()});
    }

    std::vector<int> demand = clobbered_at_calls();
    for (const Candidate& each : candidates_)
      for_each_call(each, [&](uint32_t call) { ++demand[call]; });
    for (Candidate& each : candidates_) {
      for_each_call(each, [&](uint32_t call) { each.contested_calls += demand[call] > capacity; });
    }
    std::erase_if(candidates_, [](const Candidate& each) { return each.contested_calls == 0; });
    for (Candidate& each : candidates_) {
      if (!each.web) continue;
      each.benefit = slot_cost;
      for (const Temp member : webs_.members(each.web)) each.benefit += benefit_of_register(member);
    }
  }

  // A constant that takes a register from a temp makes the frame grow. In a long function a few
  // instructions count for less than that.
  int eviction_cost() const {
    constexpr std::size_t operations_per_unit = 12;
    constexpr std::size_t most = 64;
    return std::min(code_.operations.size() / operations_per_unit, most);
  }

  int weight_of(uint32_t operation) const {
    return code_.blocks[liveness_.block_of(operation)].weight();
  }

  // A store or load that takes the place of a copy costs nothing.
  int benefit_of_register(Temp temp) const {
    uint32_t previous = liveness_.definition(temp);
    int benefit = benefit_at_definition(temp);
    for (const uint32_t use : liveness_.uses(temp)) {
      const std::span<const Operand> operands = code_.operands_of(use);
      const auto operand = std::find_if(operands.begin(), operands.end(),
                                        [&](const Operand& each) { return each.in == temp; });
      if (operand->is_checked && !operand->in_dies) benefit += weight_of(use);
      const bool is_copied = operand->fixed != no_register || (operand->out && !operand->in_dies);
      if (is_copied) continue;
      if (code_.operations[use].form == Form::jump) {
        const BlockId target = code_.blocks[liveness_.block_of(use)].successors[0];
        const Temp parameter = code_.parameters(target)[operand - operands.begin()].out;
        if (webs_.of(parameter) == webs_.of(temp)) continue;
      }
      const bool is_near = liveness_.block_of(previous) == liveness_.block_of(use);
      if (liveness_.has_call_in({after(previous), during(use)}) ||
          weight_of(use) > weight_of(previous)) {
        benefit += weight_of(use);
      } else if (!is_near) {
        benefit += weight_of(use) / 4;
      }
      previous = use;
    }
    return benefit;
  }

  int benefit_at_definition(Temp temp) const {
    const uint32_t definition = liveness_.definition(temp);
    const std::span<const Operand> operands = code_.operands_of(definition);
    const auto operand = std::find_if(operands.begin(), operands.end(),
                                      [&](const Operand& each) { return each.out == temp; });
    if (operand->fixed != no_register) return 0;
    if (code_.operations[definition].form != Form::enter) return weight_of(definition);
    int benefit = 0;
    for (const BlockId source : code_.predecessors[liveness_.block_of(definition)]) {
      const Temp argument = code_.arguments(source)[operand - operands.begin()].in;
      if (code_.is_constant(argument)) benefit += code_.blocks[source].weight();
    }
    return benefit;
  }

  // Returns the benefit that is lost.
  int64_t choose(Divisor divisor) {
    for (Candidate& candidate : candidates_) {
      const float size = candidate.contested_calls;
      candidate.priority = candidate.benefit / (divisor == Divisor::none     ? 1
                                                : divisor == Divisor::length ? size
                                                                             : std::sqrt(size));
    }
    std::sort(candidates_.begin(), candidates_.end(), [](const Candidate& a, const Candidate& b) {
      return std::tie(b.priority, a.contested_calls, a.web, a.preload) <
             std::tie(a.priority, b.contested_calls, b.web, b.preload);
    });

    std::vector<int> taken = clobbered_at_calls();
    int64_t cost = 0;
    for (Candidate& candidate : candidates_) {
      candidate.is_spilled = false;
      for_each_call(candidate,
                    [&](uint32_t call) { candidate.is_spilled |= taken[call] >= capacity; });
      if (candidate.is_spilled) {
        cost += std::max(candidate.benefit, 0);
      } else {
        for_each_call(candidate, [&](uint32_t call) { ++taken[call]; });
      }
    }
    return cost;
  }

  const VirtualCode& code_;
  const Liveness& liveness_;
  const Webs& webs_;
  std::vector<Candidate> candidates_;
  std::vector<Range> preload_ranges_;
};

}  // namespace

IdVector<WebId, bool> choose_spills(const VirtualCode& code, const Liveness& liveness,
                                    const Webs& webs, std::vector<Preload>& preloads) {
  return SpillChooser(code, liveness, webs).run(preloads);
}

}  // namespace osmia::codegen
