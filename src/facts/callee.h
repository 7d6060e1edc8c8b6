#pragma once

#include "ir/module.h"
#include "target/helpers.h"

namespace osmia::facts {

// The function that a call names, or none.
inline ir::SymbolId callee_of(const ir::Function& function, const ir::Instruction& call) {
  const ir::Instruction& callee = function[call.a];
  return callee.op == ir::Op::symbol_address ? callee.symbol() : ir::SymbolId();
}

inline bool calls_helper(const ir::Function& function, const ir::Instruction& call) {
  return function[call.a].op == ir::Op::constant;
}

inline bool calls_helper(const ir::Function& function, const ir::Instruction& call,
                         uint64_t number) {
  return calls_helper(function, call) && function[call.a].bits() == number;
}

// Calls `visit` with the function that each direct call names.
template <class Visit>
void for_each_callee(const ir::Function& function, Visit visit) {
  for (const ir::Block& block : function.blocks) {
    for (const ir::Value value : block.instructions) {
      if (function[value].op != ir::Op::call) continue;
      if (const ir::SymbolId callee = callee_of(function, function[value])) visit(callee);
    }
  }
}

// What a call may do to memory. A function is taken for a helper that may do anything.
inline const target::Helper& effects_of(const ir::Function& function, const ir::Instruction& call) {
  return target::helper(calls_helper(function, call) ? function[call.a].bits() : 0);
}

// The argument of a call with this position, or none.
inline ir::Value argument_of(const ir::Function& function, const ir::Instruction& call,
                             int position) {
  const std::vector<ir::Argument>& arguments = function.call(call).arguments;
  const bool exists = position >= 0 && static_cast<std::size_t>(position) < arguments.size();
  return exists ? arguments[position].value : ir::Value();
}

// Whether a pointer may still be used once the call has returned, other than by the caller's copy.
inline bool may_keep(const ir::Function& function, const ir::Instruction& call,
                     const ir::Argument& argument) {
  return !argument.is_borrowed &&
         effects_of(function, call).reach == target::Helper::Reach::anything;
}

// Tells what a call may write: `anywhere(reach)`, and `through(pointer, size)` for each of its
// outputs. Without a size, that is anywhere in the object.
template <class Anywhere, class Through>
void for_each_write(const ir::Function& function, const ir::Instruction& call, Anywhere anywhere,
                    Through through) {
  const target::Helper& effects = effects_of(function, call);
  const ir::Call& details = function.call(call);
  if (effects.reach != target::Helper::Reach::nothing && !details.writes_only_arguments)
    anywhere(effects.reach);
  if (const ir::Value output = argument_of(function, call, effects.output)) {
    through(output, argument_of(function, call, effects.output_size));
  }
  if (calls_helper(function, call)) return;
  for (const ir::Argument& argument : details.arguments) {
    if (!argument.is_only_read) through(argument.value, ir::Value());
  }
}

}  // namespace osmia::facts
