#pragma once

#include "facts/slot_pointers.h"
#include "ir/loops.h"
#include "ir/module.h"

namespace osmia::codegen {

// A function of the IR, and what several stages need to know about it.
struct Analyzed {
  Analyzed(const ir::Module& module, ir::SymbolId symbol)
      : info(module[symbol].function),
        body(*info.body),
        flow(body),
        loops(body, flow),
        pointers(module, body, flow) {}

  const ir::FunctionInfo& info;
  const ir::Function& body;
  const ir::ControlFlow flow;
  const ir::Loops loops;
  const facts::SlotPointers pointers;
};

}  // namespace osmia::codegen
