#include "codegen/translate.h"

#include "codegen/allocate/allocate.h"
#include "codegen/frame/frame.h"
#include "codegen/polish/polish.h"
#include "codegen/select/select.h"
#include "support/format.h"

namespace osmia::codegen {
namespace {

// With this many more values live than the stack can hold, measuring the frame only takes long.
constexpr std::size_t hopeless_surplus = 512;

MachineFunction failure(std::vector<Problem> problems) { return {.problems = std::move(problems)}; }

void polish(MachineFunction& function, const VirtualCode& code, const Program& program,
            ir::SymbolId symbol) {
  rotate_loops(function, code);
  merge_heads(function, code);
  unify_exits(function, program.symbols[symbol].needs_result);
  skip_empty_blocks(function);
  merge_tails(function, code);

  if (hoist_moves(function)) skip_empty_blocks(function);
  lay_out_blocks(function, program.target);
}

}  // namespace

MachineFunction translate(const Program& program, ir::SymbolId symbol) {
  const Analyzed source(program.module, symbol);
  VirtualCode code = outline_blocks(source);
  FrameLayout frame(source, code);
  if (frame.size() > largest_frame) return {.frame = frame.describe()};
  select_instructions(program, source, frame, code);
  if (!code.problems.empty()) return failure(std::move(code.problems));

  const std::size_t most_live = program.target.stack_limit / 8 + hopeless_surplus;
  const std::optional<Liveness> liveness = Liveness::compute(code, most_live);
  if (!liveness) {
    return failure({{program.module[symbol].location,
                     format("'{}' has more than {} values in use at once, which overflows the "
                            "stack limit of {} bytes",
                            program.module[symbol].name, most_live, program.target.stack_limit)}});
  }
  MachineFunction function = allocate_registers(code, *liveness);
  if (!function.problems.empty()) return failure(std::move(function.problems));
  if (OSMIA_CHECKS) check_allocation(code, *liveness, function);

  remove_dead_moves(function);
  frame.place_spills(function);
  function.frame = frame.describe();
  polish(function, code, program, symbol);
  return function;
}

}  // namespace osmia::codegen
