#pragma once

#include <optional>
#include <vector>

#include "facts/slot_pointers.h"
#include "ir/dominators.h"
#include "ir/loops.h"
#include "ir/module.h"

namespace osmia::opt {

// A function that is to be copied, and what copying needs to know of it.
struct Source {
  Source(const ir::Module& module, const ir::Function& function);

  // Positions are those of loops.order().
  struct Span {
    static constexpr uint32_t nowhere = UINT32_MAX;
    uint32_t definition = nowhere;  // for floating values
    uint32_t last_use = 0;
    uint32_t parameter_index = 0;
  };

  bool is_defined_in(ir::LoopId loop, ir::Value value) const {
    return spans[value].definition >= loops[loop].begin &&
           spans[value].definition < loops[loop].end;
  }
  ir::BlockId block_of(ir::Value value) const { return loops.order()[spans[value].definition]; }
  // The blocks that end in a branch out of the loop and run on every trip around it, in order.
  std::vector<ir::BlockId> exit_tests(ir::LoopId loop) const;
  // What the back edges bring to one parameter of the header.
  std::vector<ir::Value> next_values(ir::LoopId loop, std::size_t parameter) const;

  const ir::Function& function;
  ir::ControlFlow flow;
  ir::Loops loops;
  facts::SlotPointers pointers;
  std::optional<ir::Dominators> dominators;  // if there are loops
  IdVector<ir::Value, Span> spans;
};

}  // namespace osmia::opt
