#pragma once

#include <atomic>
#include <memory>

#include "ir/relocation_table.h"
#include "opt/calls/borrowing.h"
#include "opt/optimize.h"

namespace osmia::opt {

struct Source;

// What the optimizer has found out about a symbol.
struct Summary {
  // A variable whose initializer is its value for good.
  bool is_constant = false;
  // A table that is indexed only for the verifier to check, or to read numbers.
  std::atomic<bool> is_probed = false;
  // A function whose address is used other than to call it.
  bool is_address_taken = false;
  // It, or a function that it names, has a call that is marked nomerge.
  bool has_distinct_calls = false;
  uint32_t call_sites = 0;
  // Greater than that of every function that it could come to inline.
  uint32_t height = 0;

  // From its callers, before anything is inlined.
  uint32_t copies = 0;        // in the module, if it is inlined everywhere
  bool is_repeated = false;   // one program would hold several of those
  uint32_t stack_above = 0;   // roughly, the bytes that its callers take
  uint32_t frames_above = 0;  // the callers on a path to it that are never inlined

  // From its own calls, before they are inlined.
  bool takes_lock = false;
  // Roughly, the bytes of its deepest chain of calls: of those likely to stay, and sure to.
  uint32_t stack_below = 0;
  uint32_t least_stack_below = 0;

  // The rest is set once a function has been simplified, which makes it fit to be inlined.
  bool is_simplified = false;
  bool calls_itself = false;
  uint16_t inlined_depth = 0;            // of the longest chain of calls that was inlined into it
  std::shared_ptr<const Source> source;  // while inlining goes on
  uint32_t size = 0;                     // roughly, in machine instructions
  uint32_t frame_size = 0;               // roughly, in bytes
  uint32_t chain_size = 0;               // with the frames of its deepest chain of calls
  uint32_t chain_depth = 0;
  bool makes_tail_call = false;
  Borrowing borrowing;
  // Why it cannot stand as a function of its own, if it cannot.
  std::string_view needs_caller;
};

// The module, and all that a pass may ask about it. Passes run on several functions at a time, so
// a pass changes only its own function, unless optimize.cpp runs it alone.
struct Context {
  Context(ir::Module& module, const Environment& environment)
      : shared(std::make_unique<Shared>(ir::RelocationTable(module, environment.arena),
                                        IdVector<ir::SymbolId, Summary>(module.symbols.size()))),
        module(module),
        environment(environment),
        diagnostics(environment.diagnostics),
        relocations(shared->relocations),
        summaries(shared->summaries) {}
  // For work on one function.
  Context(Context& whole, Diagnostics& diagnostics)
      : module(whole.module),
        environment(whole.environment),
        diagnostics(diagnostics),
        relocations(whole.relocations),
        summaries(whole.summaries) {}

  // Whether the function is a program that only the kernel calls.
  bool has_kernel_context(ir::SymbolId function) const {
    const ir::Symbol& symbol = module[function];
    return !symbol.section.empty() && symbol.section != ".text" &&
           symbol.linkage != ir::Linkage::internal && summaries[function].call_sites == 0 &&
           !summaries[function].is_address_taken;
  }
  ir::Function& body(ir::SymbolId function) { return *module[function].function.body; }

  struct Shared {
    ir::RelocationTable relocations;
    IdVector<ir::SymbolId, Summary> summaries;
  };
  std::unique_ptr<Shared> shared;  // owned by the whole
  ir::Module& module;
  const Environment& environment;
  const target::Target& target = environment.target;
  const Options& options = environment.options;
  Diagnostics& diagnostics;
  ir::RelocationTable& relocations;
  IdVector<ir::SymbolId, Summary>& summaries;
};

}  // namespace osmia::opt
