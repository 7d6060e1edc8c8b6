#pragma once

#include "opt/copy/copier.h"

namespace osmia::opt {

struct CallSite {
  Round& round;
  ir::SymbolId callee;
  const ir::Call& call;  // with the builder's values
  const ir::Instruction& instruction;
  unsigned depth;  // how many inlined calls it lies within, in this round
};

bool should_inline(Builder& builder, const CallSite& site);

// Measures a function that has been simplified, and so lets it be inlined.
void summarize(Context& context, ir::SymbolId function);

}  // namespace osmia::opt
