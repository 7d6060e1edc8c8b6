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
  WebId web;
  int benefit = 0;
  int contested_calls = 0;
  float priority = 0;
};

class SpillChooser {
 public:
  SpillChooser(const VirtualCode& code, const Liveness& liveness, const Webs& webs)
      : code_(code), liveness_(liveness), webs_(webs) {}

  IdVector<WebId, bool> run() {
    IdVector<WebId, bool> best(webs_.size());
    find_candidates();
    if (candidates_.empty()) return best;

    // No one order suits both many short webs and a few long ones, and each is cheap to try.
    int64_t least_cost = INT64_MAX;
    for (const Divisor divisor : {Divisor::root, Divisor::length, Divisor::none}) {
      IdVector<WebId, bool> spilled(webs_.size());
      const int64_t cost = choose(divisor, spilled);
      if (cost >= least_cost) continue;
      least_cost = cost;
      best = std::move(spilled);
    }
    return best;
  }

 private:
  template <class Visit>
  void for_each_call(WebId web, Visit visit) const {
    for (const Range range : webs_.ranges(web)) {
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

  void find_candidates() {
    std::vector<int> demand = clobbered_at_calls();
    for (const WebId web : webs_.ids()) {
      if (webs_[web].crosses_call) for_each_call(web, [&](uint32_t call) { ++demand[call]; });
    }
    for (const WebId web : webs_.ids()) {
      if (!webs_[web].crosses_call) continue;
      int contested = 0;
      for_each_call(web, [&](uint32_t call) { contested += demand[call] > capacity; });
      if (contested == 0) continue;
      int benefit = slot_cost;
      for (const Temp member : webs_.members(web)) benefit += benefit_of_register(member);
      candidates_.push_back({web, benefit, contested});
    }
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
  int64_t choose(Divisor divisor, IdVector<WebId, bool>& spilled) {
    for (Candidate& candidate : candidates_) {
      const float size = candidate.contested_calls;
      candidate.priority = candidate.benefit / (divisor == Divisor::none     ? 1
                                                : divisor == Divisor::length ? size
                                                                             : std::sqrt(size));
    }
    std::sort(candidates_.begin(), candidates_.end(), [](const Candidate& a, const Candidate& b) {
      return std::tie(b.priority, a.contested_calls, a.web) <
             std::tie(a.priority, b.contested_calls, b.web);
    });

    std::vector<int> taken = clobbered_at_calls();
    int64_t cost = 0;
    for (const Candidate& candidate : candidates_) {
      bool fits = true;
      for_each_call(candidate.web, [&](uint32_t call) { fits &= taken[call] < capacity; });
      if (fits) {
        for_each_call(candidate.web, [&](uint32_t call) { ++taken[call]; });
      } else {
        spilled[candidate.web] = true;
        cost += candidate.benefit;
      }
    }
    return cost;
  }

  const VirtualCode& code_;
  const Liveness& liveness_;
  const Webs& webs_;
  std::vector<Candidate> candidates_;
};

}  // namespace

IdVector<WebId, bool> choose_spills(const VirtualCode& code, const Liveness& liveness,
                                    const Webs& webs) {
  return SpillChooser(code, liveness, webs).run();
}

}  // namespace osmia::codegen
