#pragma once

#include <cstdint>
#include <vector>

#include "codegen/machine.h"
#include "codegen/virtual_code.h"
#include "facts/slot_pointers.h"

namespace osmia::codegen {

// Something that needs room in the frame.
struct FrameItem {
  Refers kind = Refers::object;  // or spill
  uint32_t index = 0;
  std::vector<Range> lifetime;  // in positions that count machine instructions
};

// Also removes the spills that nothing reloads, once the lifetimes are known.
std::vector<FrameItem> find_frame_items(MachineFunction& function, const VirtualCode& code,
                                        const ir::Function& source,
                                        const facts::SlotPointers& pointers);

}  // namespace osmia::codegen
