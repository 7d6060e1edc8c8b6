#pragma once

#include <string>
#include <vector>

#include "codegen/machine.h"
#include "codegen/program.h"
#include "support/diagnostics.h"

namespace osmia::codegen {

// Collects the frames of a module's functions, and explains it when they exceed the stack.
class StackUsage {
 public:
  StackUsage(const Program& program, Diagnostics& diagnostics);

  // Reports an error, and fails, if this frame alone is too large.
  bool add(ir::SymbolId symbol, const MachineFunction& function);
  // Warns of call chains that are too large. Only the verifier knows whether they can happen.
  void check_chains();
  // The text of -fstack-usage.
  std::string to_text() const;

 private:
  struct Call {
    ir::SymbolId callee;
    Location location;
  };
  struct Entry {
    bool is_compiled = false;
    bool is_called = false;
    Frame frame;
    std::vector<Call> calls;
    // The deepest chain from here, and its first call.
    uint64_t depth = 0;
    const Call* deepest = nullptr;
  };

  void measure_chains();
  void explain(Diagnostics::Report& report, ir::SymbolId symbol) const;

  const Program& program_;
  Diagnostics& diagnostics_;
  IdVector<ir::SymbolId, Entry> entries_;
};

}  // namespace osmia::codegen
