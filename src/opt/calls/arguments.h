#pragma once

#include <span>
#include <vector>

#include "opt/calls/promotable.h"

namespace osmia::opt {

// Whether every call of a function is in sight, so that its signature is the optimizer's to choose.
bool has_private_signature(const Context& context, ir::SymbolId function);

// Drops the parameters of static functions that are dead or constant, and has callers load what is
// only read through a pointer. Each function is given to both steps, callees first, so that what
// moves into a caller can move on from there.
class ArgumentPromotion {
 public:
  ArgumentPromotion(Context& context, std::span<const ir::SymbolId> functions);

  // Makes its calls match the signatures chosen so far. Returns whether any changed.
  bool update_calls(ir::SymbolId caller);
  // Returns whether the function changed.
  bool choose_signature(ir::SymbolId function);

 private:
  // What becomes of one register's worth of parameter.
  struct Choice {
    enum class Kind : uint8_t { kept, dropped, promoted };
    Kind kind = Kind::kept;
    std::vector<Read> reads;
    int growth = 0;  // in instructions
  };

  ir::Value argument_at(const CallPlace& place, std::size_t index) const;
  bool is_always_passed(ir::SymbolId function, std::size_t index) const;
  std::string_view obstacle(ir::SymbolId function, std::size_t index,
                            const ParameterUse& use) const;
  int growth_of(ir::SymbolId function, std::size_t index, const ParameterUse& use) const;
  std::vector<Choice> choose(ir::SymbolId function);
  void fit_registers(ir::SymbolId function, std::vector<Choice>& choices);
  void rewrite_body(ir::SymbolId function);
  void rewrite_prototype(ir::SymbolId function);

  Context& context_;
  IdVector<ir::SymbolId, std::vector<CallPlace>> places_;
  // A function that is called by one that is visited no later, as in recursion.
  IdVector<ir::SymbolId, uint8_t> is_fixed_;
  IdVector<ir::SymbolId, std::vector<Choice>> choices_;  // empty if nothing changes
};

// Static functions take the arguments that the registers cannot hold from the caller's frame,
// through a pointer in the last register.
void pass_surplus_arguments(Context& context, std::span<const ir::SymbolId> functions);

}  // namespace osmia::opt
