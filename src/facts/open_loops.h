#pragma once

#include <span>

#include "facts/slot_pointers.h"
#include "ir/module.h"

namespace osmia::facts {

// Whether the verifier walks the loop trip by trip. Around an iterator or `may_goto` it forgets
// what changes instead, and nothing may be assumed of such values.
bool is_followed_exactly(const ir::Module& module, const ir::Function& function,
                         const SlotPointers& pointers, std::span<const ir::BlockId> loop);

}  // namespace osmia::facts
