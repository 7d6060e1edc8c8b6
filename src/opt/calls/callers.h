#pragma once

#include <span>

#include "opt/context.h"

namespace osmia::opt {

// The size of a frame if every slot in use lives as long as its scope.
uint32_t estimate_frame(const ir::Function& function);

// Sets `has_distinct_calls`. The functions come callees first.
void find_distinct_calls(Context& context, std::span<const ir::SymbolId> functions);

// Fills in what each function's summary says of its callers. The functions come callees first.
void survey_callers(Context& context, std::span<const ir::SymbolId> functions);

}  // namespace osmia::opt
