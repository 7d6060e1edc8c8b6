#pragma once

#include "ir/control_flow.h"
#include "ir/module.h"

namespace osmia::facts {

// Which stack slots each value may point into. Slots whose addresses meet in one value form a
// group, and are not told apart.
class SlotPointers {
 public:
  SlotPointers(const ir::Module& module, const ir::Function& function, const ir::ControlFlow& flow);

  // One slot that stands for the whole group, or none. A value that was loaded or returned may
  // also point into any slot that escapes.
  ir::SlotId group_of(ir::Value value) const { return groups_[value]; }
  ir::SlotId group_of(ir::SlotId slot) const { return leaders_[slot]; }
  // Whether the slot may be used other than by an instruction with an operand of its group: its
  // address was stored or given to code that may keep it, or the kernel keeps state in it.
  bool escapes(ir::SlotId slot) const { return exposures_[leaders_[slot]] == Exposure::escaped; }
  // Whether every pointer into the slot is its address plus offsets, with no block parameter or
  // other arithmetic between.
  bool is_traceable(ir::SlotId slot) const { return exposures_[leaders_[slot]] == Exposure::none; }

 private:
  enum class Exposure : uint8_t { none, obscured, escaped };

  bool propagate(const ir::Function& function, ir::BlockId block);
  bool merge(ir::Value target, ir::Value source);
  ir::SlotId find(ir::SlotId slot);
  void expose(ir::Value value, Exposure exposure);
  void expose_uses(const ir::Function& function, const ir::Instruction& instruction);

  IdVector<ir::Value, ir::SlotId> groups_;
  IdVector<ir::SlotId, ir::SlotId> leaders_;
  IdVector<ir::SlotId, Exposure> exposures_;
};

// The slots whose contents may come back into a register, as opposed to being read by helpers only.
IdVector<ir::SlotId, uint8_t> find_read_slots(const ir::Function& function,
                                              const SlotPointers& pointers);

}  // namespace osmia::facts
