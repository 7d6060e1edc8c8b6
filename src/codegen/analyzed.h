#pragma once

#include "facts/slot_pointers.h"
#include "ir/loops.h"
#include "ir/module.h"

namespace osmia::codegen {

// A function of the IR, and what several stages need to know about it.
struct Analyzed {
  Analyzed(const ir::Module& module, ir::SymbolId symbol)
      : module(module),
        info(module[symbol].function),
        is_program(!module[symbol].section.empty() && module[symbol].section != ".text"),
        body(*info.body),
        flow(body),
        loops(body, flow),
        pointers(module, body, flow) {}

  const ir::Module& module;
  const ir::FunctionInfo& info;
  const bool is_program;
  const ir::Function& body;
  const ir::ControlFlow flow;
  const ir::Loops loops;
  const facts::SlotPointers pointers;
};

}  // namespace osmia::codegen
