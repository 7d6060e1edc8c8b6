#pragma once

#include "codegen/machine.h"
#include "codegen/virtual_code.h"
#include "facts/slot_pointers.h"

namespace osmia::codegen {

// Gives the objects and spill slots of a freshly allocated function their offsets. Those that are
// never live at once share bytes. Spills that nothing reloads are removed.
void lay_out_frame(MachineFunction& function, const VirtualCode& code, const ir::Function& source,
                   const facts::SlotPointers& pointers);

}  // namespace osmia::codegen
