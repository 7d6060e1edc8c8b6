#pragma once

#include <vector>

#include "codegen/allocate/register_file.h"

namespace osmia::codegen {

// Moves that take effect at once. Registers that are not asked for may lose their contents.
struct ParallelMove {
  struct Store {
    SpillId slot;
    Temp temp;
  };

  PerRegister<Temp> registers;
  std::vector<Store> stores;
};

void perform(ParallelMove move, const VirtualCode& code, RegisterFile& file);

}  // namespace osmia::codegen
