#pragma once

#include "ir/control_flow.h"

namespace osmia::opt {

// What a function does with the pointers that it is given. Each set has a bit for each parameter.
struct Borrowing {
  uint64_t borrowed = 0;  // neither kept nor returned
  uint64_t only_read = 0;
  bool writes_only_arguments = false;

  // Records this in a call of the function.
  void annotate(ir::Call& call) const;
};

Borrowing find_borrowing(const ir::Function& function, const ir::ControlFlow& flow);

}  // namespace osmia::opt
