#include "lower/lower.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "ir/check.h"
#include "lower/body.h"
#include "lower/convention.h"

namespace osmia::lower {
namespace {

constexpr Error<std::string_view> unlinkable_signature{"{}"};

bool is_root(const syntax::Declaration& definition) {
  if (const auto* variable = definition.as<syntax::Variable>(); variable && variable->owner) {
    return false;
  }
  if (const auto* function = definition.as<syntax::Function>()) {
    if (function->is_inline_only) return false;
  }
  return definition.is_used || definition.linkage == syntax::Linkage::external;
}

bool is_tentative(const syntax::Declaration& definition) {
  const auto* variable = definition.as<syntax::Variable>();
  return variable && !variable->has_initializer && !variable->rare->alias_of;
}

class UnitLowering {
 public:
  UnitLowering(const syntax::TranslationUnit& unit, ir::Module& module,
               const Environment& environment)
      : unit_(unit),
        environment_(environment),
        symbols_(unit, module, environment),
        relocations_(module, environment.arena) {}

  // In clang's order: roots as they are defined, then those that are only tentatively defined, then
  // whatever they need, depth first.
  void run() {
    for (const bool wants_tentative : {false, true}) {
      for (const syntax::Declaration* definition : unit_.definitions) {
        if (is_root(*definition) && is_tentative(*definition) == wants_tentative) {
          define(*definition);
        }
      }
    }
    std::vector<const syntax::Declaration*> pending;
    for (;;) {
      const auto needed = symbols_.take_needed();
      pending.insert(pending.end(), needed.rbegin(), needed.rend());
      if (pending.empty()) return;
      define(*pending.back());
      pending.pop_back();
    }
  }

 private:
  void define(const syntax::Declaration& definition) {
    if (!defined_.insert(&definition).second) return;
    if (const auto* variable = definition.as<syntax::Variable>()) return symbols_.define(*variable);
    const ir::SymbolId id = symbols_.declare(definition);
    const auto& function = definition.to<syntax::Function>();
    if (!function.body) return;
    // As in clang, a large parameter is refused only at a call that is not inlined.
    const std::string_view problem = symbols_[id].function.call_problem;
    if (!problem.empty() && !function.is_inline_only && !environment_.target.has_extended_calls &&
        is_returned_by_pointer(function.type->function()->result(), environment_.target)) {
      environment_.diagnostics.report(function.location, unlinkable_signature, problem);
    }
    environment_.diagnostics.check_budget();
    auto body = std::make_unique<ir::Function>();
    symbols_.enter(function);
    BodyLowering(function, *body, symbols_, relocations_, environment_).run();
    symbols_.leave();
    symbols_[id].function.body = std::move(body);
  }

  const syntax::TranslationUnit& unit_;
  const Environment& environment_;
  Symbols symbols_;
  ir::RelocationTable relocations_;
  boost::unordered_flat_set<const syntax::Declaration*> defined_;
};

}  // namespace

ir::Module lower(const syntax::TranslationUnit& unit, const Environment& environment) {
  ir::Module module;
  for (const syntax::FileScopeAsm& assembly : unit.assembly) {
    module.assembly.push_back({assembly.text, assembly.location});
  }
  UnitLowering(unit, module, environment).run();
  if (OSMIA_CHECKS) ir::check(module);
  return module;
}

}  // namespace osmia::lower
