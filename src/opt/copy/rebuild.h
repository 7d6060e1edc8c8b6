#pragma once

#include "opt/context.h"

namespace osmia::opt {

struct Rebuilt {
  // It inlined, unrolled or threaded, so that another round may find more.
  bool reshaped = false;
  // It left a __builtin_constant_p open.
  bool has_open_constants = false;
  // It used a pointer that was chosen at a join, or compared two pointers.
  bool has_open_pointers = false;
};

// Replaces a function by a simpler copy. With `settles_constants`, what is not known to be constant
// by now is declared not to be.
Rebuilt simplify(Context& context, ir::SymbolId function, bool settles_constants = false);

// The same, leaving only what the machine has instructions for.
void expand(Context& context, ir::SymbolId function);

}  // namespace osmia::opt
