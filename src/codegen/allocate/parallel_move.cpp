#include "codegen/allocate/parallel_move.h"

#include <algorithm>

namespace osmia::codegen {
namespace {

// Does the stores first, while registers are still free to help.
class Resolver {
 public:
  Resolver(ParallelMove& move, const VirtualCode& code, RegisterFile& file)
      : wanted_(move.registers), stores_(move.stores), code_(code), file_(file) {}

  void run() {
    while (!stores_.empty()) store_one();
    while (fill_registers()) break_cycle();
  }

 private:
  RegisterState& state() { return file_.state; }

  bool is_needed(Temp temp) const {
    return wanted_.find(temp) || std::any_of(stores_.begin(), stores_.end(),
                                             [&](const auto& store) { return store.temp == temp; });
  }

  // Whether overwriting it would lose something.
  bool is_precious(Reg reg) {
    const Temp temp = state().holds[reg];
    return temp && !code_.is_constant(temp) && !state().find(temp).has_several() && is_needed(temp);
  }

  RegisterSet unsettled() {
    RegisterSet registers;
    for (const Reg reg : ~wanted_.find({})) {
      if (state().holds[reg] != wanted_[reg]) registers |= reg;
    }
    return registers;
  }

  const ParallelMove::Store* parked(Temp temp) const {
    const auto found = std::find_if(parked_.begin(), parked_.end(),
                                    [&](const auto& each) { return each.temp == temp; });
    return found == parked_.end() ? nullptr : &*found;
  }

  // A temp that is still needed and is in this slot alone.
  Temp tenant_of(SpillId slot) {
    const auto is_tenant = [&](Temp temp) {
      return temp && !code_.is_constant(temp) && file_.slot_of(temp) == slot &&
             !state().find(temp) && !parked(temp);
    };
    for (const Temp temp : wanted_.items) {
      if (is_tenant(temp)) return temp;
    }
    for (const ParallelMove::Store& store : stores_) {
      if (is_tenant(store.temp)) return store.temp;
    }
    return {};
  }

  void bring(Reg to, Temp temp) {
    const ParallelMove::Store* place = state().find(temp) ? nullptr : parked(temp);
    if (place) {
      file_.load(to, temp, place->slot);
    } else {
      file_.bring(to, temp);
    }
  }

  void park(Reg reg) {
    const Temp temp = state().holds[reg];
    if (!parked(temp)) {
      parked_.push_back({file_.new_slot(), temp});
      file_.store(reg, parked_.back().slot);
    }
    state().clear(reg);
  }

  Reg fetch(Temp temp) {
    if (const RegisterSet holders = state().find(temp)) return holders.first();
    RegisterSet spare;
    for (const Reg reg : unsettled() | wanted_.find({})) {
      if (!is_precious(reg)) spare |= reg;
    }
    Reg reg = (spare & wanted_.find(temp)).first();
    if (reg == no_register) reg = cheapest(spare & state().empty());
    if (reg == no_register) reg = cheapest(spare);
    if (reg == no_register) {
      reg = Reg::r0;
      if (is_precious(reg)) park(reg);
    }
    bring(reg, temp);
    return reg;
  }

  void store_one() {
    auto store = std::find_if(stores_.begin(), stores_.end(), [&](const auto& each) {
      return state().find(each.temp) && !tenant_of(each.slot);
    });
    if (store == stores_.end()) store = stores_.begin();
    // A tenant that is rescued may lose its register again, but is then parked.
    if (const Temp tenant = tenant_of(store->slot)) fetch(tenant);
    file_.store(fetch(store->temp), store->slot);
    stores_.erase(store);
  }

  // Returns whether cycles remain.
  bool fill_registers() {
    RegisterSet left = unsettled();
    for (RegisterSet before; left != before;) {
      before = left;
      for (const Reg reg : before) {
        if (is_precious(reg)) continue;
        bring(reg, wanted_[reg]);
        left -= reg;
      }
    }
    return static_cast<bool>(left);
  }

  void break_cycle() {
    const Reg blocked = unsettled().first();
    const RegisterSet spare = wanted_.find({});
    for (const RegisterSet candidates : {spare & state().empty(), spare}) {
      for (const Reg reg : candidates) {
        if (!is_precious(reg)) return file_.bring(reg, state().holds[blocked]);
      }
    }
    park(blocked);
  }

  const PerRegister<Temp>& wanted_;
  std::vector<ParallelMove::Store>& stores_;
  const VirtualCode& code_;
  RegisterFile& file_;
  std::vector<ParallelMove::Store> parked_;
};

}  // namespace

void perform(ParallelMove move, const VirtualCode& code, RegisterFile& file) {
  Resolver(move, code, file).run();
}

}  // namespace osmia::codegen
