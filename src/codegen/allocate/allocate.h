#pragma once

#include <optional>

#include "codegen/allocate/liveness.h"
#include "codegen/machine.h"
#include "codegen/virtual_code.h"

namespace osmia::codegen {

// Chooses registers. The result has the blocks of the virtual code, and unplaced spill slots.
MachineFunction allocate_registers(VirtualCode& code, const Liveness& liveness);

// Follows the allocated code symbolically. It is an internal error unless each operand holds its
// temp, in a copy that knows what every check before it has shown.
void check_allocation(const VirtualCode& code, const Liveness& liveness,
                      const MachineFunction& function);

}  // namespace osmia::codegen
