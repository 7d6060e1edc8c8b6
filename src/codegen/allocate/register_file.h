#pragma once

#include <cstdint>
#include <vector>

#include "codegen/allocate/webs.h"

namespace osmia::codegen {

// What the registers hold at some point. A live temp that is in none is in its spill slot.
struct RegisterState {
  PerRegister<Temp> holds;
  // Their temps were checked after they were stored, and must be stored again before they leave.
  RegisterSet dirty;

  RegisterSet find(Temp temp) const { return holds.find(temp); }
  RegisterSet empty() const { return holds.find({}); }
  bool is_dirty(Temp temp) const { return static_cast<bool>(find(temp) & dirty); }
  void set(Reg reg, Temp temp, bool is_dirty = false) {
    holds[reg] = temp;
    dirty = is_dirty ? dirty | reg : dirty - reg;
  }
  void clear(RegisterSet registers) {
    for (const Reg reg : registers) holds[reg] = {};
    dirty -= registers;
  }
};

// Emits the instructions that move temps about, and follows their effect.
//
// Every temp counts as stored where it is defined. The store is only made real, at the end, if
// something has relied on it.
class RegisterFile {
 public:
  RegisterFile(const VirtualCode& code, const Webs& webs, MachineFunction& function);

  RegisterState state;

  // What follows is appended to `block`, on behalf of `operation`.
  void move_to(BlockId block, uint32_t operation) {
    block_ = block;
    operation_ = operation;
  }
  void append(const Instruction& instruction);

  // Each web has the slot with its own number. A new slot serves a single move.
  SpillId slot_of(Temp temp) const { return SpillId(webs_.of(temp).index()); }
  SpillId new_slot() { return SpillId(slot_count_++); }
  bool is_stored(Temp temp) const { return is_stored_[temp]; }
  void rely_on_slot(Temp temp) { is_stored_[temp] = true; }

  // Copies, makes or reloads a temp. What the register held is lost.
  void bring(Reg to, Temp temp);
  void load(Reg to, Temp temp, SpillId slot);
  void store(Reg from, SpillId slot);
  // Brings the slot of the register's temp up to date.
  void clean(Reg reg);
  void note_definition(Reg reg);
  void insert_stores();

 private:
  struct Definition {
    BlockId block;
    uint32_t index = 0;
    uint32_t operation = 0;
    Temp temp;
    Reg reg = no_register;
  };

  Instruction make(const isa::Instruction& code, Role role, uint32_t operation) const;
  Instruction make_store(Reg from, SpillId slot, uint32_t operation) const;
  void make_constant(Reg to, Temp temp);

  const VirtualCode& code_;
  const Webs& webs_;
  MachineFunction& function_;
  BlockId block_;
  uint32_t operation_ = 0;
  uint32_t slot_count_;
  IdVector<Temp, bool> is_stored_;
  std::vector<Definition> definitions_;
};

}  // namespace osmia::codegen
