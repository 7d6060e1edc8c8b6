#pragma once

#include "codegen/analyzed.h"
#include "codegen/frame/lifetimes.h"

namespace osmia::codegen {

struct ObjectAccesses {
  IdVector<ir::SlotId, bool> is_used;
  // By the slot that stands for a group.
  Lists<ir::SlotId, Access> accesses;
};

ObjectAccesses find_object_accesses(const Analyzed& function, const VirtualCode& code);

}  // namespace osmia::codegen
