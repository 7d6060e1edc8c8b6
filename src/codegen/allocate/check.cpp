#include <algorithm>
#include <optional>

#include "codegen/allocate/allocate.h"
#include "support/fatal.h"
#include "support/format.h"

namespace osmia::codegen {
namespace {

// A register, or after them a spill slot.
using Place = uint32_t;
constexpr Place place_of(Reg reg) { return static_cast<Place>(reg); }
constexpr Place slot_place(uint32_t slot) { return register_count + slot; }

struct Fact {
  Place place = 0;
  Temp temp;
  // It was stored before a check of the temp, or was loaded from such a slot.
  bool is_stale = false;

  bool operator==(const Fact&) const = default;
};
using Facts = std::vector<Fact>;

// Shares nothing with the allocator but liveness, which only keeps the sets of facts small.
class Checker {
 public:
  Checker(const VirtualCode& code, const Liveness& liveness, const MachineFunction& function)
      : code_(code), liveness_(liveness), function_(function), entries_(code.blocks.size()) {}

  // Facts only ever weaken, so an operand that is wrong in one round is wrong in the end.
  void run() {
    entries_[MachineFunction::entry].emplace();
    do {
      has_changed_ = false;
      for (const BlockId block : code_.blocks.ids()) visit(block);
    } while (has_changed_);
  }

 private:
  void visit(BlockId id) {
    const MachineBlock& block = function_.blocks[id];
    facts_ = *entries_[id];
    if (id == MachineFunction::entry) execute_operation(0);
    for (const Instruction& instruction : block.instructions) execute(instruction);
    if (block.ending != Ending::jump) execute(block.last);
    for (const BlockId target : block.successors) leave(id, target);
  }

  void forget(Place place) {
    std::erase_if(facts_, [&](const Fact& fact) { return fact.place == place; });
  }

  void copy(Place to, Place from) {
    forget(to);
    const std::size_t count = facts_.size();
    bool is_set = false;
    for (std::size_t i = 0; i < count; ++i) {
      if (facts_[i].place != from) continue;
      facts_.push_back({to, facts_[i].temp, facts_[i].is_stale});
      is_set = true;
    }
    invariant(is_set, "a move reads a place that holds nothing");
  }

  void execute(const Instruction& instruction) {
    const Place dst = place_of(instruction.code.dst);
    const Place src = place_of(instruction.code.src);
    switch (instruction.role) {
      case Role::copy: return copy(dst, src);
      case Role::spill: return copy(slot_place(instruction.index), src);
      case Role::reload: return copy(dst, slot_place(instruction.index));
      case Role::constant:
        forget(dst);
        if (instruction.constant) facts_.push_back({dst, instruction.constant});
        return;
      case Role::operation: return execute_operation(instruction.operation);
    }
  }

  void execute_operation(uint32_t operation) {
    const std::span<const Operand> operands = code_.operands_of(operation);
    for (const Operand& operand : operands) {
      const Fact needed{place_of(operand.assigned), operand.in};
      if (operand.in && std::find(facts_.begin(), facts_.end(), needed) == facts_.end()) {
        internal_error(format("operation {} does not find a fresh temp {} in r{}", operation,
                              operand.in.index(), needed.place));
      }
    }
    for (const Reg reg : code_.operations[operation].clobbers) forget(place_of(reg));
    for (const Operand& operand : operands) {
      if (operand.is_checked) note_check(operand.in);
      if (!operand.out) continue;
      forget(place_of(operand.assigned));
      std::erase_if(facts_, [&](const Fact& fact) { return fact.temp == operand.out; });
      facts_.push_back({place_of(operand.assigned), operand.out});
    }
  }

  void note_check(Temp temp) {
    for (Fact& fact : facts_) fact.is_stale |= fact.temp == temp && fact.place >= register_count;
  }

  void leave(BlockId source, BlockId target) {
    const VirtualBlock& block = code_.blocks[target];
    const std::span<const Operand> parameters = code_.parameters(target);
    Facts arriving;
    for (const Fact& fact : facts_) {
      if (code_.is_constant(fact.temp) ||
          liveness_.is_live_at(fact.temp, during(block.operations.begin))) {
        arriving.push_back({fact.place, fact.temp, fact.is_stale && source < target});
      }
      for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (code_.arguments(source)[i].in != fact.temp) continue;
        arriving.push_back({fact.place, parameters[i].out, fact.is_stale});
      }
      if (fact.temp == block.tested && fact.place < register_count) {
        arriving.push_back({fact.place, block.known});
      }
    }
    meet(entries_[target], arriving, target <= source);
  }

  void meet(std::optional<Facts>& known, const Facts& arriving, bool closes_loop) {
    if (!known) {
      known = arriving;
      return;
    }
    Facts common;
    for (const Fact& fact : *known) {
      const auto other = std::find_if(arriving.begin(), arriving.end(), [&](const Fact& each) {
        return each.place == fact.place && each.temp == fact.temp;
      });
      if (other == arriving.end()) continue;
      common.push_back({fact.place, fact.temp, fact.is_stale || other->is_stale});
    }
    has_changed_ |= closes_loop && common != *known;
    known = std::move(common);
  }

  const VirtualCode& code_;
  const Liveness& liveness_;
  const MachineFunction& function_;
  IdVector<BlockId, std::optional<Facts>> entries_;
  Facts facts_;
  bool has_changed_ = false;
};

}  // namespace

void check_allocation(const VirtualCode& code, const Liveness& liveness,
                      const MachineFunction& function) {
  Checker(code, liveness, function).run();
}

}  // namespace osmia::codegen
