#include <algorithm>

#include "codegen/allocate/allocator.h"

namespace osmia::codegen {

// Decides what the registers hold where jumps meet. Jumps that close a loop will have to follow.
class Join {
 public:
  explicit Join(const Allocator& allocator)
      : allocator_(allocator),
        code_(allocator.code_),
        liveness_(allocator.liveness_),
        block_(code_.blocks[allocator.block_]),
        parameters_(code_.parameters(allocator.block_)) {
    const std::span<const BlockId> all = code_.predecessors[allocator.block_];
    sources_ = {all.begin(), std::lower_bound(all.begin(), all.end(), allocator.block_)};
    if (block_.loop_end) {
      loop_ = code_.loop_operations(allocator.block_);
      busy_in_loop_ = allocator.plan_.busy_in(positions_of(loop_));
    }
  }

  RegisterState run() {
    find_arrivals();
    if (block_.loop_end) relieve_loop();
    for (Arrival& arrival : arrivals_) {
      if (!is_cached(arrival.temp)) keep(arrival);
    }
    for (const Operand& parameter : parameters_) {
      const Reg home = allocator_.home_of(parameter.out);
      if (!parameter.out_is_unused && state_.empty().contains(home))
        state_.set(home, parameter.out);
    }
    for (const Arrival& arrival : arrivals_) {
      if (!is_cached(arrival.temp) && !state_.find(arrival.temp)) gather(arrival);
    }
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (!parameters_[i].out_is_unused && !state_.find(parameters_[i].out)) place_parameter(i);
    }
    for (const Arrival& arrival : arrivals_) {
      for (const Reg reg : usable(arrival) & state_.empty()) {
        if (block_.loop_end && state_.find(arrival.temp)) break;
        state_.set(reg, arrival.temp, arrival.is_dirty);
      }
    }
    return state_;
  }

 private:
  // A live temp that every jump brings in some register.
  struct Arrival {
    Temp temp;
    RegisterSet common;
    bool is_dirty = false;
  };

  const RegisterState& state_of(BlockId source) const { return allocator_.exit_states_[source]; }

  bool is_cached(Temp temp) const {
    return code_.is_constant(temp) ||
           (allocator_.lives_in_memory(temp) && allocator_.home_of(temp) == no_register);
  }

  bool is_used_in_loop(Temp temp) const {
    const std::span<const uint32_t> uses = liveness_.uses_from(temp, loop_.begin);
    return !uses.empty() && uses.front() < loop_.end;
  }

  void find_arrivals() {
    const RegisterState& first = state_of(sources_[0]);
    for (const Reg reg : ~first.empty()) {
      Arrival arrival{first.holds[reg], all_registers};
      if (first.find(arrival.temp).first() != reg) continue;
      if (!code_.is_constant(arrival.temp) &&
          !liveness_.is_live_at(arrival.temp, during(block_.operations.begin))) {
        continue;
      }
      const bool is_everywhere = std::all_of(sources_.begin(), sources_.end(), [&](BlockId source) {
        const RegisterSet holders = state_of(source).find(arrival.temp);
        arrival.common &= holders;
        arrival.is_dirty |= static_cast<bool>(holders & state_of(source).dirty);
        return static_cast<bool>(holders);
      });
      if (is_everywhere) arrivals_.push_back(arrival);
    }
  }

  // What the loop would evict and reload on every pass is better left out from the start.
  void relieve_loop() {
    int room = static_cast<int>(register_count) - allocator_.plan_.pressure_in(positions_of(loop_));
    std::stable_sort(arrivals_.begin(), arrivals_.end(), [&](const Arrival& a, const Arrival& b) {
      return allocator_.distance_to_use(a.temp) > allocator_.distance_to_use(b.temp);
    });
    std::erase_if(arrivals_, [&](const Arrival& arrival) {
      if (code_.is_constant(arrival.temp) && allocator_.is_kept(arrival.temp)) return false;
      if (is_cached(arrival.temp)) return !is_used_in_loop(arrival.temp) || room-- <= 1;
      return room < 0 && ++room <= 0;
    });
  }

  RegisterSet usable(const Arrival& arrival) const {
    if (code_.is_constant(arrival.temp) && allocator_.is_kept(arrival.temp)) {
      const bool has_calls = block_.loop_end && liveness_.has_call_in(positions_of(loop_));
      return has_calls ? arrival.common & call_preserved : arrival.common;
    }
    return arrival.common - (busy_in_loop_ - allocator_.home_of(arrival.temp));
  }

  void keep(const Arrival& arrival) {
    const Reg reg = usable(arrival).first_or(allocator_.home_of(arrival.temp));
    if (reg != no_register) state_.set(reg, arrival.temp, arrival.is_dirty);
  }

  // The free register that most jumps bring a value in, and how many those are.
  template <class ValueFrom>
  std::pair<Reg, int> elect(RegisterSet candidates, ValueFrom value_from) const {
    PerRegister<int> votes;
    for (const BlockId source : sources_) {
      for (const Reg reg : state_of(source).find(value_from(source))) ++votes[reg];
    }
    int most = 0;
    for (const Reg reg : candidates) most = std::max(most, votes[reg]);
    return {cheapest(candidates & votes.find(most)), most};
  }

  void gather(const Arrival& arrival) {
    Reg reg = allocator_.home_of(arrival.temp);
    if (!state_.empty().contains(reg)) {
      reg = elect(state_.empty() - busy_in_loop_, [&](BlockId) { return arrival.temp; }).first;
    }
    if (reg != no_register) state_.set(reg, arrival.temp, arrival.is_dirty);
  }

  void place_parameter(std::size_t index) {
    const Temp parameter = parameters_[index].out;
    const auto argument = [&](BlockId source) { return code_.arguments(source)[index].in; };
    const bool is_spilled = allocator_.plan_.places[parameter].is_spilled;
    const RegisterSet lasting = state_.empty() - allocator_.busy_from_here(parameter);
    const auto [reg, votes] = elect(lasting && !is_spilled ? lasting : state_.empty(), argument);
    if (reg == no_register) return;
    if (is_spilled) {
      // In a register it is stored once, here, and its next use may need no reload.
      int cost_in_memory = block_.loop_end ? 0 : allocator_.distance_to_use(parameter) < 4;
      for (const BlockId source : sources_) {
        const Temp temp = argument(source);
        const bool is_in_slot = !code_.is_constant(temp) && allocator_.file_.is_stored(temp) &&
                                allocator_.webs_.of(temp) == allocator_.webs_.of(parameter) &&
                                !state_of(source).is_dirty(temp);
        const bool shares_slot =
            !code_.is_constant(temp) && allocator_.webs_.of(temp) == allocator_.webs_.of(parameter);
        const bool is_in_register = static_cast<bool>(state_of(source).find(temp));
        cost_in_memory += is_in_slot || (shares_slot && !is_in_register) ? 0 : 2 - is_in_register;
      }
      const int cost_in_register = static_cast<int>(sources_.size()) - votes + 1;
      if (block_.loop_end || cost_in_memory < cost_in_register) return;
    }
    state_.set(reg, parameter);
  }

  const Allocator& allocator_;
  const VirtualCode& code_;
  const Liveness& liveness_;
  const VirtualBlock& block_;
  std::span<const Operand> parameters_;
  std::span<const BlockId> sources_;  // without those that close a loop
  Range loop_;
  RegisterSet busy_in_loop_;
  std::vector<Arrival> arrivals_;
  RegisterState state_;
};

void Allocator::inherit_state(BlockId source) {
  const VirtualBlock& block = code_.blocks[block_];
  state_ = exit_states_[source];
  for (const Reg reg : ~state_.empty()) {
    const Temp temp = state_.holds[reg];
    if (code_.is_constant(temp) || liveness_.is_live_at(temp, during(operation_))) continue;
    state_.clear(reg);
  }
  if (block.known && !liveness_.is_live_at(block.tested, during(operation_))) {
    for (const Reg reg : tested_in_[source]) state_.set(reg, block.known);
  }
}

void Allocator::enter_join() {
  entry_states_[block_] = Join(*this).run();
  for (const BlockId source : code_.predecessors[block_]) {
    if (source < block_) pass_along(source, block_);
  }
  state_ = entry_states_[block_];
  file_.move_to(block_, operation_);
  for (Operand& parameter : code_.operands_of(operation_)) {
    parameter.assigned = state_.find(parameter.out).first();
    if (parameter.assigned != no_register) file_.note_definition(parameter.assigned);
  }
}

// Emits the moves of a jump.
void Allocator::pass_along(BlockId source, BlockId target) {
  const RegisterState& entry = entry_states_[target];
  state_ = exit_states_[source];
  file_.move_to(source, code_.blocks[source].operations.end - 1);

  ParallelMove move{.registers = entry.holds};
  const std::span<const Operand> parameters = code_.parameters(target);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].out_is_unused) continue;
    const Temp argument = code_.arguments(source)[i].in;
    const SpillId slot = file_.slot_of(parameters[i].out);
    if (const RegisterSet holders = entry.find(parameters[i].out)) {
      move.registers[holders.first()] = argument;
    } else if (code_.is_constant(argument) || file_.slot_of(argument) != slot ||
               state_.is_dirty(argument)) {
      move.stores.push_back({slot, argument});
    } else {
      file_.rely_on_slot(argument);
    }
  }

  // What one pass of a loop has shown about a temp from outside, the next does not rely on.
  if (source < target) {
    const uint32_t start = during(code_.blocks[target].operations.begin);
    for (const Reg reg : state_.dirty) {
      const Temp temp = state_.holds[reg];
      if (!entry.find(temp) && liveness_.is_live_at(temp, start)) file_.clean(reg);
    }
  }
  perform(std::move(move), code_, file_);
}

}  // namespace osmia::codegen
