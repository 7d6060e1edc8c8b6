#include "opt/optimize.h"

#include <algorithm>

#include "ir/check.h"
#include "ir/print.h"
#include "opt/calls/arguments.h"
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

struct NamedPass {
  std::string_view name;
  void (*run)(Context&, SymbolId);
};

// Passes that Pipeline runs as the need arises.
constexpr NamedPass early_passes[] = {
    {"make-reducible", [](Context& context, SymbolId id) { make_reducible(context.body(id)); }},
    {"promote-slots",
     [](Context& context, SymbolId id) { promote_slots(context, context.body(id)); }},
    {"simplify",
     [](Context& context, SymbolId id) {
       simplify(context, id);
       summarize(context, id);
     }},
};

// Passes that every function goes through last, in order.
constexpr NamedPass final_passes[] = {
    {"expand", expand},
    {"remove-dead-stores",
     [](Context& context, SymbolId id) { remove_dead_stores(context, context.body(id)); }},
    {"merge-stores", merge_stores},
    {"fold-relocations", fold_relocations},
    {"select-bit-tests", [](Context& context, SymbolId id) { select_bit_tests(context.body(id)); }},
    {"merge-tails", [](Context& context, SymbolId id) { merge_tails(context, context.body(id)); }},
    {"clean", [](Context& context, SymbolId id) { clean(context.body(id)); }},
    {"sink-values", [](Context& context, SymbolId id) { sink_values(context.body(id)); }},
};

// The one pass that works on several functions at a time.
constexpr std::string_view argument_pass = "promote-arguments";

const NamedPass* find_pass(std::string_view name) {
  for (const auto passes : {std::span<const NamedPass>(early_passes), {final_passes}}) {
    for (const NamedPass& pass : passes) {
      if (pass.name == name) return &pass;
    }
  }
  return nullptr;
}

class Pipeline {
 public:
  explicit Pipeline(Context& context) : context_(context) {}

  void run();

 private:
  void prepare(SymbolId function);
  void settle(SymbolId function, bool settles_constants);
  void promote_arguments(std::span<const SymbolId> functions);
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
  std::vector<SymbolId> functions = find_live_functions(context_);
  const auto is_open = [&](SymbolId function) { return has_open_constants_[function]; };
  if (std::any_of(functions.begin(), functions.end(), is_open)) {
    for (const SymbolId function : functions) {
      if (is_open(function)) settle(function, true);
    }
    functions = find_live_functions(context_);
  }

  promote_arguments(functions);
  pass_surplus_arguments(context_, functions);
  for (const SymbolId function : functions) finish(function);
  find_live_functions(context_);
  report_leftovers(context_);
}

void Pipeline::prepare(SymbolId function) {
  context_.diagnostics.check_budget();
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

void Pipeline::promote_arguments(std::span<const SymbolId> functions) {
  ArgumentPromotion promotion(context_, functions);
  for (const SymbolId function : functions) {
    if (promotion.update_calls(function)) {
      after(argument_pass, function);
      settle(function, true);
    }
    if (promotion.choose_signature(function)) {
      after(argument_pass, function);
      settle(function, true);
    }
  }
}

void Pipeline::finish(SymbolId function) {
  for (const NamedPass& pass : final_passes) {
    pass.run(context_, function);
    after(pass.name, function);
  }
}

void Pipeline::after(std::string_view pass, SymbolId function) {
  if (OSMIA_CHECKS) ir::check(context_.module, context_.body(function));
  const Options& options = context_.options;
  if (options.printed && (options.print_after == pass || options.print_after == "all")) {
    *options.printed += format("; '{}' after {}\n{}\n", context_.module[function].name, pass,
                               ir::print(context_.module, context_.body(function)));
  }
}

}  // namespace

void optimize(ir::Module& module, const Environment& environment) {
  Context context(module, environment);
  Pipeline(context).run();
}

bool is_pass(std::string_view name) { return name == argument_pass || find_pass(name); }

void run_pass(std::string_view name, ir::Module& module, const Environment& environment) {
  Context context(module, environment);
  find_constants(context);
  const std::vector<SymbolId> functions = find_live_functions(context);
  // Every other pass needs this of its input.
  for (const SymbolId function : functions) make_reducible(context.body(function));
  ArgumentPromotion promotion(context, functions);
  for (const SymbolId function : functions) {
    if (name == argument_pass) {
      promotion.update_calls(function);
      if (promotion.choose_signature(function)) clean(context.body(function));
    } else {
      find_pass(name)->run(context, function);
    }
    ir::check(module, context.body(function));
  }
}

}  // namespace osmia::opt
