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

// Whether the callee's summary is complete, and still describes its signature.
bool may_look_into(const Context& context, ir::SymbolId caller, ir::SymbolId callee);

bool should_inline(Builder& builder, const CallSite& site);

// Roughly how many instructions this one will be replaced by, if it is a call that will be inlined.
uint32_t inlined_size(const Context& context, ir::SymbolId caller, const ir::Function& function,
                      const ir::Instruction& instruction);

// Notes what a function's calls need, before any is inlined. Its callees have been summarized.
void survey_calls(Context& context, ir::SymbolId function);

// Measures a function that has been simplified, and so lets it be inlined.
void summarize(Context& context, ir::SymbolId function);

}  // namespace osmia::opt
