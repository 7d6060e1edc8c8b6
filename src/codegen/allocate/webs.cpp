#include "codegen/allocate/webs.h"

#include <algorithm>

namespace osmia::codegen {
namespace {

struct Copy {
  Temp from;
  Temp to;
  int weight = 0;
};

class Coalescer {
 public:
  Coalescer(const VirtualCode& code, const Liveness& liveness)
      : code_(code), liveness_(liveness), nodes_(code.temps.size()) {
    for (const Temp temp : code.temps.ids()) {
      nodes_[temp] = {.leader = temp, .crosses_call = liveness.crosses_call(temp)};
    }
    join_parameters();
    join_updates();
    for (Merged& merged : merged_) insert(merged.ranges, std::exchange(merged.recent, {}));
  }

  Temp find(Temp temp) {
    while (nodes_[temp].leader != temp)
      temp = nodes_[temp].leader = nodes_[nodes_[temp].leader].leader;
    return temp;
  }
  Ranges ranges(Temp leader) const {
    const uint32_t merged = nodes_[leader].merged;
    return merged == unmerged ? liveness_.ranges(leader) : Ranges(merged_[merged].ranges);
  }
  bool crosses_call(Temp temp) const { return nodes_[temp].crosses_call; }
  const std::vector<Copy>& remaining_copies() const { return remaining_; }

 private:
  static constexpr uint32_t unmerged = UINT32_MAX;
  struct Node {
    Temp leader;
    uint32_t merged = unmerged;
    bool crosses_call = false;
  };

  // Ranges that belong in the middle of a long list wait, so that it is not moved for each.
  struct Merged {
    std::vector<Range> ranges, recent;
  };

  Ranges recent(Temp leader) const {
    const uint32_t merged = nodes_[leader].merged;
    return merged == unmerged ? Ranges() : Ranges(merged_[merged].recent);
  }
  bool meets(Temp leader, Ranges others) const {
    return overlap(ranges(leader), others) || overlap(recent(leader), others);
  }

  void join_parameters() {
    std::vector<Copy> copies;
    IdVector<Temp, bool> is_parameter(nodes_.size());
    for (const BlockId id : code_.blocks.ids()) {
      for (const Operand& parameter : code_.parameters(id)) is_parameter[parameter.out] = true;
    }
    for (const BlockId id : code_.blocks.ids()) {
      const VirtualBlock& block = code_.blocks[id];
      if (block.ending != Ending::jump) continue;
      const std::span<const Operand> parameters = code_.parameters(block.successors[0]);
      // A copy on a split edge may cost a jump too.
      const int weight = block.weight() + (block.operations.end - block.operations.begin == 2);
      for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Temp argument = code_.arguments(id)[i].in;
        if (!code_.is_constant(argument)) copies.push_back({argument, parameters[i].out, weight});
      }
    }
    std::stable_sort(copies.begin(), copies.end(), [&](const Copy& a, const Copy& b) {
      // A variable that passes through unchanged is likely to do so again.
      return std::pair(a.weight, is_parameter[a.from]) > std::pair(b.weight, is_parameter[b.from]);
    });
    for (const Copy& copy : copies) {
      if (!join(copy.from, copy.to)) remaining_.push_back(copy);
    }
  }

  // An operation that overwrites an operand wants the result where that operand was.
  void join_updates() {
    for (uint32_t operation = 0; operation < code_.operations.size(); ++operation) {
      const std::span<const Operand> operands = code_.operands_of(operation);
      for (const Operand& operand : operands) {
        if (!operand.in || !operand.out || operand.fixed != no_register) continue;
        Temp first = operand.in_dies ? operand.in : Temp();
        Temp second;
        if (code_.operations[operation].form == Form::commutative && operands[1].in_dies) {
          second = operands[1].in;
          if (!first || find(second) == find(operand.out)) std::swap(first, second);
        }
        if (!first || join(first, operand.out) || (second && join(second, operand.out))) continue;
        const int weight = code_.blocks[liveness_.block_of(operation)].weight();
        remaining_.push_back({first, operand.out, weight});
        if (second) remaining_.push_back({second, operand.out, weight});
      }
    }
  }

  bool join(Temp a, Temp b) {
    a = find(a);
    b = find(b);
    if (a == b) return true;
    if (crosses_call(a) != crosses_call(b) || meets(a, ranges(b)) || meets(a, recent(b)))
      return false;
    const auto size = [&](Temp temp) {
      return std::pair(ranges(temp).size() + recent(temp).size(), nodes_[temp].merged != unmerged);
    };
    if (size(a) < size(b)) std::swap(a, b);
    if (nodes_[a].merged == unmerged) {
      merged_.push_back({{ranges(a).begin(), ranges(a).end()}});
      nodes_[a].merged = merged_.size() - 1;
    }
    constexpr std::size_t short_list = 64;
    Merged& merged = merged_[nodes_[a].merged];
    insert(merged.ranges.size() < short_list ? merged.ranges : merged.recent, ranges(b));
    insert(merged.recent, recent(b));
    if (merged.recent.size() * merged.recent.size() > merged.ranges.size()) {
      insert(merged.ranges, merged.recent);
      merged.recent.clear();
    }
    nodes_[b].leader = a;
    return true;
  }

  // Merges from the back, so that adding later ranges moves nothing.
  static void insert(std::vector<Range>& into, Ranges added) {
    std::size_t old = into.size();
    into.resize(old + added.size());
    for (std::size_t next = into.size(), left = added.size(); left > 0;) {
      const bool takes_old = old > 0 && into[old - 1].begin > added[left - 1].begin;
      into[--next] = takes_old ? into[--old] : added[--left];
    }
  }

  const VirtualCode& code_;
  const Liveness& liveness_;
  IdVector<Temp, Node> nodes_;
  std::vector<Merged> merged_;
  std::vector<Copy> remaining_;
};

}  // namespace

Webs::Webs(const VirtualCode& code, const Liveness& liveness) : web_of_(code.temps.size()) {
  Coalescer coalescer(code, liveness);
  Lists<WebId, Temp>::Entries members;
  Lists<WebId, Range>::Entries ranges;
  members.reserve(code.temps.size());
  ranges.reserve(code.temps.size());
  for (uint32_t operation = 0; operation < code.operations.size(); ++operation) {
    for (const Operand& operand : code.operands_of(operation)) {
      if (!operand.out) continue;
      const Temp leader = coalescer.find(operand.out);
      if (!web_of_[leader]) {
        web_of_[leader] = webs_.add({.crosses_call = coalescer.crosses_call(leader)});
        for (const Range range : coalescer.ranges(leader)) ranges.emplace_back(of(leader), range);
      }
      const WebId web = web_of_[operand.out] = web_of_[leader];
      members.emplace_back(web, operand.out);
      webs_[web].has_parameter |= operation != 0 && code.operations[operation].form == Form::enter;
    }
  }

  Lists<WebId, Affinity>::Entries affinities;
  for (const Copy& copy : coalescer.remaining_copies()) {
    if (of(copy.from) == of(copy.to)) continue;
    affinities.emplace_back(of(copy.from), Affinity{of(copy.to), copy.weight});
    affinities.emplace_back(of(copy.to), Affinity{of(copy.from), copy.weight});
  }
  members_ = {size(), members};
  ranges_ = {size(), ranges};
  affinities_ = {size(), affinities};
}

}  // namespace osmia::codegen
