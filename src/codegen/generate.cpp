#include "codegen/generate.h"

#include <memory>
#include <utility>

#include "codegen/data.h"
#include "codegen/emit.h"
#include "codegen/frame/stack_usage.h"
#include "codegen/translate.h"

namespace osmia::codegen {
namespace {

constexpr Error<std::string_view> cannot_compile{"{}"};

}  // namespace

void generate(const ir::Module& module, const target::Target& target, const Options& options,
              Diagnostics& diagnostics, assembler::Streamer& streamer) {
  const ModuleSymbols symbols(module, streamer, diagnostics);
  const Program program = describe_program(module, target, symbols, streamer);
  std::vector<ir::SymbolId> ids;
  for (const ir::SymbolId id : module.symbols.ids()) {
    if (module[id].is_live && module[id].function.body) ids.push_back(id);
  }
  std::vector<std::unique_ptr<MachineFunction>> translations(ids.size());
  const auto work = [&](std::size_t index) {
    diagnostics.check_budget();
    translations[index] = std::make_unique<MachineFunction>(translate(program, ids[index]));
  };
  StackUsage stack(program, diagnostics);
  options.workers.run(ids.size(), work, [&](std::size_t index) {
    if (!translations[index]) return;
    const ir::SymbolId id = ids[index];
    MachineFunction function = std::move(*std::exchange(translations[index], nullptr));
    for (const Problem& problem : function.problems) {
      diagnostics.report(problem.location ? problem.location : module[id].location, cannot_compile,
                         problem.message);
    }
    // A function that failed is still defined, so that no further errors follow from it.
    if (!stack.add(id, function)) function.layout.clear();
    emit_function(function, id, module, symbols, streamer);
  });
  symbols.define_aliases();
  stack.check_chains();
  if (options.stack_usage) *options.stack_usage += stack.to_text();
}

}  // namespace osmia::codegen
