#include "opt/optimize.h"

#include <algorithm>

#include "ir/check.h"
#include "ir/print.h"
#include "opt/calls/inlining.h"
#include "opt/copy/rebuild.h"
#include "opt/passes/passes.h"
#include "opt/symbols.h"

namespace osmia::opt {
namespace {

using ir::SymbolId;

// Each round can open the way for the next: an inlined call lets a slot be promoted, which makes
// a loop's bound or a callee known. Real code settles in three.
constexpr unsigned max_rounds = 8;

class Pipeline {
 public:
  explicit Pipeline(Context& context) : context_(context) {}

  void run();

 private:
  void prepare(SymbolId function);
  void settle(SymbolId function, bool settles_constants);
  void finish(SymbolId function);
  void after(std::string_view pass, SymbolId function);

  Context& context_;
  IdVector<SymbolId, uint8_t> has_open_constants_{context_.module.symbols.size()};
};

void Pipeline::run() {
  find_constants(context_);
  for (const SymbolId function : find_live_functions(context_)) {
    prepare(function);
    settle(function, false);
    summarize(context_, function);
  }

  // Nothing is inlined from here on.
  for (Summary& summary : context_.summaries) summary.source.reset();
  for (ir::Symbol& symbol : context_.module.symbols) {
    if (!symbol.function.is_inline_only) continue;
    symbol.function.body.reset();
    symbol.is_defined = false;
  }
  for (const SymbolId function : find_live_functions(context_)) {
    if (has_open_constants_[function]) settle(function, true);
  }
  for (const SymbolId function : find_live_functions(context_)) finish(function);
  find_live_functions(context_);
  report_leftovers(context_);
}

void Pipeline::prepare(SymbolId function) {
  make_reducible(context_.body(function));
  after("make-reducible", function);
  promote_slots(context_, context_.body(function), true);
  after("promote-slots", function);
}

void Pipeline::settle(SymbolId function, bool settles_constants) {
  for (unsigned round = 1; round <= max_rounds; ++round) {
    const Rebuilt result = simplify(context_, function, settles_constants);
    has_open_constants_[function] = result.has_open_constants;
    after("simplify", function);
    if (round == max_rounds) break;
    const bool promoted = promote_slots(context_, context_.body(function));
    if (promoted) after("promote-slots", function);
    if (!promoted && !result.reshaped) break;
  }
}

void Pipeline::finish(SymbolId function) {
  expand(context_, function);
  after("expand", function);
  fold_relocations(context_, function);
  after("fold-relocations", function);
  clean(context_.body(function));
  after("clean", function);
}

void Pipeline::after(std::string_view pass, SymbolId function) {
  if (OSMIA_CHECKS) ir::check(context_.module, context_.body(function));
  const Options& options = context_.options;
  if (options.printed && (options.print_after == pass || options.print_after == "all")) {
    *options.printed += format("; '{}' after {}\n{}\n", context_.module[function].name, pass,
                               ir::print(context_.module, context_.body(function)));
  }
}

struct NamedPass {
  std::string_view name;
  void (*run)(Context&, SymbolId);
};

constexpr NamedPass named_passes[] = {
    {"make-reducible", [](Context& context, SymbolId id) { make_reducible(context.body(id)); }},
    {"promote-slots",
     [](Context& context, SymbolId id) { promote_slots(context, context.body(id)); }},
    {"simplify",
     [](Context& context, SymbolId id) {
       simplify(context, id);
       summarize(context, id);
     }},
    {"expand", expand},
    {"fold-relocations", fold_relocations},
    {"clean", [](Context& context, SymbolId id) { clean(context.body(id)); }},
};

const NamedPass* find_pass(std::string_view name) {
  const auto* found = std::find_if(std::begin(named_passes), std::end(named_passes),
                                   [&](const NamedPass& pass) { return pass.name == name; });
  return found == std::end(named_passes) ? nullptr : found;
}

}  // namespace

void optimize(ir::Module& module, const Environment& environment) {
  Context context(module, environment);
  Pipeline(context).run();
}

bool is_pass(std::string_view name) { return find_pass(name) != nullptr; }

void run_pass(std::string_view name, ir::Module& module, const Environment& environment) {
  Context context(module, environment);
  find_constants(context);
  for (const SymbolId function : find_live_functions(context)) {
    // Every other pass needs this of its input.
    make_reducible(context.body(function));
    find_pass(name)->run(context, function);
    ir::check(module, context.body(function));
  }
}

}  // namespace osmia::opt
