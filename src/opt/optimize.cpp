#include "opt/optimize.h"

#include <algorithm>
#include <functional>

#include "ir/check.h"
#include "ir/print.h"
#include "opt/calls/arguments.h"
#include "opt/calls/callers.h"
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
  bool changes_module = false;  // so it takes one function at a time
};

// Passes that Pipeline runs as the need arises.
constexpr NamedPass early_passes[] = {
    {"make-reducible", [](Context& context, SymbolId id) { make_reducible(context.body(id)); }},
    {"promote-slots",
     [](Context& context, SymbolId id) { promote_slots(context, context.body(id)); }},
    {"copy-keys", [](Context& context, SymbolId id) { copy_keys(context.body(id)); }},
    {"merge-calls",
     [](Context& context, SymbolId id) { merge_calls_to_inline(context, context.body(id)); }},
    {"split-choices", [](Context& context, SymbolId id) { split_choices(context, id); }},
    {"index-pointers", [](Context& context, SymbolId id) { index_pointers(context, id); }},
    {"simplify",
     [](Context& context, SymbolId id) {
       survey_calls(context, id);
       simplify(context, id);
       summarize(context, id);
     }},
};

// Passes that every function goes through last, in order.
constexpr NamedPass final_passes[] = {
    {"forward-outputs", forward_outputs},
    {"forward-literals", [](Context& context, SymbolId id) { forward_literals(context.body(id)); }},
    {"flatten-choices",
     [](Context& context, SymbolId id) { flatten_choices(context, context.body(id)); }},
    {"expand", expand},
    {"shape-counters", [](Context& context, SymbolId id) { shape_counters(context.body(id)); }},
    {"remove-dead-stores",
     [](Context& context, SymbolId id) { remove_dead_stores(context, context.body(id)); }},
    {"forward-outputs", forward_outputs},  // again, for temporaries that were cleared in vain
    {"sink-stores", [](Context& context, SymbolId id) { sink_stores(context, context.body(id)); }},
    {"merge-stores", merge_stores},
    {"fold-relocations", fold_relocations, true},
    {"select-bit-tests", [](Context& context, SymbolId id) { select_bit_tests(context.body(id)); }},
    {"merge-tails", [](Context& context, SymbolId id) { merge_tails(context, context.body(id)); }},
    {"remake-offsets", [](Context& context, SymbolId id) { remake_offsets(context.body(id)); }},
    {"clean", [](Context& context, SymbolId id) { clean(context.body(id)); }},
    {"hoist-invariants", hoist_invariants},
    {"step-pointers", [](Context& context, SymbolId id) { step_pointers(context.body(id)); }},
    {"sink-values", [](Context& context, SymbolId id) { sink_values(context.body(id)); }},
    {"widen-copies", widen_copies},
    {"update-in-place", [](Context& context, SymbolId id) { update_in_place(context.body(id)); }},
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

// The steps that a function goes through.
class Steps {
 public:
  Steps(Context& context, std::string* printed) : context_(context), printed_(printed) {}

  void prepare(SymbolId function);
  // Returns whether a question about a constant is left open.
  bool settle(SymbolId function, bool settles_constants);
  void run(std::span<const NamedPass> passes, SymbolId function);
  void after(std::string_view pass, SymbolId function);

 private:
  bool settle_pointers(SymbolId function);

  Context& context_;
  std::string* printed_;
};

void Steps::prepare(SymbolId function) {
  context_.diagnostics.check_budget();
  make_reducible(context_.body(function));
  after("make-reducible", function);
  if (copy_keys(context_.body(function))) after("copy-keys", function);
  promote_slots(context_, context_.body(function), true);
  after("promote-slots", function);
  merge_calls_to_inline(context_, context_.body(function));
  after("merge-calls", function);
}

bool Steps::settle(SymbolId function, bool settles_constants) {
  for (unsigned round = 1;; ++round) {
    const Rebuilt result = simplify(context_, function, settles_constants);
    after("simplify", function);
    if (round == max_rounds) return result.has_open_constants;
    const bool promoted = promote_slots(context_, context_.body(function));
    if (promoted) after("promote-slots", function);
    if (promoted || result.reshaped) continue;
    if (!result.has_open_pointers || !settle_pointers(function)) return result.has_open_constants;
  }
}

bool Steps::settle_pointers(SymbolId function) {
  if (split_choices(context_, function)) {
    after("split-choices", function);
  } else if (index_pointers(context_, function)) {
    after("index-pointers", function);
  } else {
    return false;
  }
  return true;
}

void Steps::run(std::span<const NamedPass> passes, SymbolId function) {
  context_.diagnostics.check_budget();
  for (const NamedPass& pass : passes) {
    pass.run(context_, function);
    after(pass.name, function);
  }
}

void Steps::after(std::string_view pass, SymbolId function) {
  if (OSMIA_CHECKS) ir::check(context_.module, context_.body(function));
  const std::string_view wanted = context_.options.print_after;
  if (printed_ && (wanted == pass || wanted == "all")) {
    *printed_ += format("; '{}' after {}\n{}\n", context_.module[function].name, pass,
                        ir::print(context_.module, context_.body(function)));
  }
}

class Pipeline {
 public:
  explicit Pipeline(Context& context)
      : context_(context), alone_(context, context.options.printed) {}

  void run();

 private:
  void in_parallel(std::span<const SymbolId> functions,
                   const std::function<void(Steps&, SymbolId)>& action);
  void inline_calls();
  void promote_arguments(std::span<const SymbolId> functions);
  void finish(std::span<const SymbolId> functions);

  Context& context_;
  Steps alone_;
  IdVector<SymbolId, uint8_t> has_open_constants_{context_.module.symbols.size()};
};

void Pipeline::run() {
  find_constants(context_);
  inline_calls();
  std::vector<SymbolId> functions = find_live_functions(context_);
  std::vector<SymbolId> open = functions;
  std::erase_if(open, [&](SymbolId function) { return !has_open_constants_[function]; });
  if (!open.empty()) {
    in_parallel(open, [](Steps& steps, SymbolId function) { steps.settle(function, true); });
    functions = find_live_functions(context_);
  }

  promote_arguments(functions);
  pass_surplus_arguments(context_, functions);
  finish(functions);
  find_live_functions(context_);
  report_leftovers(context_);
}

// Diagnostics come in the order of `functions`, whichever thread made them.
void Pipeline::in_parallel(std::span<const SymbolId> functions,
                           const std::function<void(Steps&, SymbolId)>& action) {
  // Printing looks at types, which only one thread may do.
  if (!context_.options.print_after.empty()) {
    for (const SymbolId function : functions) action(alone_, function);
    return;
  }
  std::vector<Diagnostics> reports;
  reports.reserve(functions.size());
  while (reports.size() < functions.size()) reports.push_back(context_.diagnostics.fork());
  context_.environment.workers.run(
      functions.size(),
      [&](std::size_t index) {
        Context context(context_, reports[index]);
        Steps steps(context, nullptr);
        action(steps, functions[index]);
      },
      [&](std::size_t index) { context_.diagnostics.join(std::move(reports[index])); });
}

void Pipeline::inline_calls() {
  std::vector<SymbolId> functions = find_live_functions(context_);
  const auto is_lower = [&](SymbolId a, SymbolId b) {
    return context_.summaries[a].height < context_.summaries[b].height;
  };
  find_distinct_calls(context_, functions);
  in_parallel(functions, [](Steps& steps, SymbolId function) { steps.prepare(function); });
  find_private_variables(context_, functions);
  survey_callers(context_, functions);
  std::stable_sort(functions.begin(), functions.end(), is_lower);
  for (auto first = functions.begin(); first != functions.end();) {
    const auto last = std::upper_bound(first, functions.end(), *first, is_lower);
    in_parallel({first, last}, [this](Steps& steps, SymbolId function) {
      survey_calls(context_, function);
      has_open_constants_[function] = steps.settle(function, false);
      summarize(context_, function);
    });
    first = last;
  }

  for (Summary& summary : context_.summaries) summary.source.reset();
  for (ir::Symbol& symbol : context_.module.symbols) {
    if (!symbol.function.is_inline_only) continue;
    symbol.function.body.reset();
    symbol.is_defined = false;
  }
}

void Pipeline::promote_arguments(std::span<const SymbolId> functions) {
  ArgumentPromotion promotion(context_, functions);
  for (const SymbolId function : functions) {
    if (promotion.update_calls(function)) {
      alone_.after(argument_pass, function);
      alone_.settle(function, true);
    }
    if (promotion.choose_signature(function)) {
      alone_.after(argument_pass, function);
      alone_.settle(function, true);
    }
  }
}

void Pipeline::finish(std::span<const SymbolId> functions) {
  for (const NamedPass* first = std::begin(final_passes); first != std::end(final_passes);) {
    const NamedPass* last = std::find_if(first, std::end(final_passes), [&](const NamedPass& pass) {
      return pass.changes_module != first->changes_module;
    });
    const auto action = [&](Steps& steps, SymbolId function) {
      steps.run({first, last}, function);
    };
    if (first->changes_module) {
      for (const SymbolId function : functions) action(alone_, function);
    } else {
      in_parallel(functions, action);
    }
    first = last;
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
  find_distinct_calls(context, functions);
  survey_callers(context, functions);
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
