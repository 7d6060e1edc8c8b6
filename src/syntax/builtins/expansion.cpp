#include "syntax/builtins/expansion.h"

#include "syntax/builtins/builtins.h"
#include "syntax/check/access.h"
#include "syntax/check/conversions.h"
#include "syntax/check/function_builder.h"
#include "syntax/check/operators.h"

namespace osmia::syntax {

Expansion::Expansion(Context& context, Location at)
    : context_(context),
      location_(at),
      is_quiet_(context.conditional_depth, context.conditional_depth + 1) {}

const Expr* Expansion::hold(const Expr* value) {
  if (is_error(value)) return value;
  // Outside a function nothing runs, so only a constant or the type can matter.
  if (!context_.function) {
    const Expr* folded = context_.fold(value, Folding::required);
    if (folded->as<IntegerConstant>() || evaluate(*value, context_.target, Folding::required))
      return folded;
    return make_unsupported(context_, value->location, value->type, "expression is not a constant");
  }
  if (evaluate(*value, context_.target, Folding::optional)) return context_.fold(value);
  auto* temporary = context_.make_node<Variable>(location_);
  temporary->type = value->type;
  context_.function->add_literal(*temporary);
  run(make_assignment(context_, location_, make_reference(context_, location_, *temporary), value));
  return value_of(context_, make_reference(context_, location_, *temporary));
}

void Expansion::run(const Expr* effect) { steps_.push_back(effect); }

const Expr* Expansion::binary(BinaryOp op, const Expr* left, const Expr* right) {
  return make_binary(context_, location_, op, left, right);
}

const Expr* Expansion::choose(const Expr* test, const Expr* if_true, const Expr* if_false) {
  return make_conditional(context_, location_, test, if_true, if_false);
}

const Expr* Expansion::number(const Type* type, UInt128 value) {
  return context_.make_integer(location_, type, value);
}

const Expr* Expansion::as(const Type* type, const Expr* value) {
  return convert(context_, value, type);
}

const Expr* Expansion::finish(const Type* type, const Expr* result) {
  result = as(type, result);
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step)
    result = make_sequence(context_, *step, result);
  // To warnings about precedence and unused results, the whole is one operand.
  return as_parenthesized(explicit_cast(context_, location_, type, result));
}

}  // namespace osmia::syntax
