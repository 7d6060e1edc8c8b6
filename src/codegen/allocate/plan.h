#pragma once

#include <cstdint>
#include <vector>

#include "codegen/allocate/webs.h"

namespace osmia::codegen {

// A constant that is put in a register before an operation, and stays there for its later uses.
struct Preload {
  uint32_t operation = 0;
  uint32_t end = 0;  // the operation of the last use, or the end of its loop
  Temp constant;
  Reg reg = no_register;
  int gain = 0;  // in the units of VirtualBlock::weight()

  Range positions() const { return {during(operation) - 1, during(end)}; }
};

// Where temps ought to be. It is advice: the allocator is correct whatever a plan says.
struct Plan {
  struct Place {
    Reg home = no_register;
    // It is live across calls, and there is no register for it there.
    bool is_spilled = false;
  };

  IdVector<Temp, Place> places;
  // For each position, the registers that are a home or are clobbered.
  std::vector<RegisterSet> busy;
  // For each position, how many temps want a register.
  std::vector<int16_t> pressure;
  std::vector<Preload> preloads;  // in order

  RegisterSet busy_in(Range range) const {
    RegisterSet all;
    for (uint32_t position = range.begin; position < range.end; ++position) all |= busy[position];
    return all;
  }
  RegisterSet busy_in(Ranges ranges) const {
    RegisterSet all;
    for (const Range range : ranges) all |= busy_in(range);
    return all;
  }
  int pressure_in(Range range) const {
    int16_t most = 0;
    for (uint32_t at = range.begin; at < range.end; ++at) most = std::max(most, pressure[at]);
    return most;
  }
  void reserve(Reg reg, Range range) {
    for (uint32_t position = range.begin; position < range.end; ++position) busy[position] |= reg;
  }
};

// Decides which webs lose their register across calls. Removes the preloads that lose theirs.
IdVector<WebId, bool> choose_spills(const VirtualCode& code, const Liveness& liveness,
                                    const Webs& webs, std::vector<Preload>& preloads);

// Gives a home to each web that is live across a call, meets a fixed register or spans a join, and
// to constants that are used often.
Plan make_plan(const VirtualCode& code, const Liveness& liveness, const Webs& webs);

}  // namespace osmia::codegen
