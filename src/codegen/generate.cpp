#include "codegen/generate.h"

#include <algorithm>
#include <deque>
#include <future>

#include "codegen/data.h"
#include "codegen/emit.h"
#include "codegen/frame/stack_usage.h"
#include "codegen/translate.h"

namespace osmia::codegen {
namespace {

constexpr Error<std::string_view> cannot_compile{"{}"};

// For a function with fewer values, starting a thread costs more than it saves.
constexpr std::size_t worth_a_thread = 2000;

// Translates functions ahead of the one that is asked for, the large ones on other threads.
class Translations {
 public:
  Translations(const Program& program, unsigned threads) : program_(program), threads_(threads) {
    for (const ir::SymbolId id : program.module.symbols.ids()) {
      if (threads > 1 && is_large(id)) waiting_.push_back(id);
    }
    if (waiting_.size() < 2) waiting_.clear();
  }

  static bool has_code(const ir::Symbol& symbol) { return symbol.is_live && symbol.function.body; }

  // Call it for each function in order.
  MachineFunction take(ir::SymbolId symbol) {
    while (!waiting_.empty() && running_.size() < threads_) {
      const ir::SymbolId next = waiting_.front();
      waiting_.pop_front();
      running_.emplace_back(next, std::async([this, next] { return translate(program_, next); }));
    }
    if (running_.empty() || running_.front().first != symbol) return translate(program_, symbol);
    std::future<MachineFunction> result = std::move(running_.front().second);
    running_.pop_front();
    return result.get();
  }

 private:
  bool is_large(ir::SymbolId id) const {
    const ir::Symbol& symbol = program_.module[id];
    return has_code(symbol) && symbol.function.body->values.size() >= worth_a_thread;
  }

  const Program& program_;
  const unsigned threads_;
  std::deque<ir::SymbolId> waiting_;
  std::deque<std::pair<ir::SymbolId, std::future<MachineFunction>>> running_;
};

}  // namespace

void generate(const ir::Module& module, const target::Target& target, const Options& options,
              Diagnostics& diagnostics, assembler::Streamer& streamer) {
  const ModuleSymbols symbols(module, streamer, diagnostics);
  const Program program = describe_program(module, target, symbols, streamer);
  Translations translations(program, options.threads);
  StackUsage stack(program, diagnostics);
  for (const ir::SymbolId id : module.symbols.ids()) {
    if (!Translations::has_code(module[id])) continue;
    diagnostics.check_budget();
    MachineFunction function = translations.take(id);
    for (const Problem& problem : function.problems) {
      diagnostics.report(problem.location ? problem.location : module[id].location, cannot_compile,
                         problem.message);
    }
    // A function that failed is still defined, so that no further errors follow from it.
    if (!stack.add(id, function)) function.layout.clear();
    emit_function(function, id, module, symbols, streamer);
  }
  symbols.define_aliases();
  stack.check_chains();
  if (options.stack_usage) *options.stack_usage += stack.to_text();
}

}  // namespace osmia::codegen
