#include "opt/copy/rebuild.h"

#include "opt/copy/copier.h"
#include "opt/copy/uses.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

void rebuild(Context& context, const Source& source, Round& round) {
  ir::Function copy;
  Builder builder(context, copy, context.has_kernel_context(round.function),
                  source.function.values.size() + 32);
  std::vector<ir::Value> parameters;
  for (const ir::Value parameter : source.function[ir::Function::entry].parameters) {
    parameters.push_back(builder.add_entry_parameter(source.function[parameter].type));
  }
  Copier(builder, source, round).run(std::move(parameters));
  clean(copy);
  context.body(round.function) = std::move(copy);
}

}  // namespace

Rebuilt simplify(Context& context, ir::SymbolId function, bool settles_constants) {
  Round round{function, settles_constants};
  rebuild(context, Source(context.module, context.body(function)), round);
  return {round.reshaped, round.has_open_constants, round.has_open_pointers};
}

void expand(Context& context, ir::SymbolId function) {
  const Source source(context.module, context.body(function));
  const Uses uses(source);
  Round round{function, true, &uses};
  rebuild(context, source, round);
}

}  // namespace osmia::opt
