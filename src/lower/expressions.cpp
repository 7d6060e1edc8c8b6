#include "lower/body.h"
#include "support/fatal.h"

namespace osmia::lower {
namespace {

using syntax::CastKind;
using syntax::ExprKind;

// The innermost expression that is zero exactly when this one is.
const Expr& truth_source(const Expr& condition) {
  for (const Expr* expr = &condition;;) {
    const auto* cast = expr->as<syntax::Cast>();
    const auto* call = expr->as<syntax::BuiltinCall>();
    if (cast && cast->cast == CastKind::convert && cast->type->is_integer() &&
        (cast->type->is_bool() || (cast->operand->type->is_integer() &&
                                   cast->operand->type->size() <= cast->type->size()))) {
      expr = cast->operand;
    } else if (call && call->builtin == syntax::Builtin::expect &&
               !call->arguments[1]->has_side_effects) {
      expr = call->arguments[0];
    } else {
      return *expr;
    }
  }
}

const Expr* negated_operand(const Expr& expr) {
  const auto* unary = expr.as<syntax::Unary>();
  return unary && unary->op == syntax::UnaryOp::logical_not ? unary->operand : nullptr;
}

// The automatic compound literal whose value this is.
const syntax::Variable* loaded_literal(const Expr& expr) {
  const auto* cast = expr.as<syntax::Cast>();
  const auto* literal = cast ? cast->operand->as<syntax::CompoundLiteral>() : nullptr;
  return literal && literal->variable->initializer ? literal->variable : nullptr;
}

}  // namespace

Scalar BodyLowering::value_of(const Expr& expr) { return evaluate(expr, nullptr); }

void BodyLowering::discard(const Expr& expr) {
  if (expr.is_lvalue || expr.type->is_aggregate()) {
    place_of(expr);
  } else if (const auto* logical = expr.as<syntax::Logical>()) {
    const BlockId undecided = builder_.add_block();
    const BlockId done = builder_.add_block();
    branch_on(*logical->left, logical->is_and ? undecided : done,
              logical->is_and ? done : undecided);
    builder_.join(undecided);
    if (builder_.is_reachable()) discard(*logical->right);
    builder_.join(done);
  } else if (!expr.as<syntax::FunctionRef>()) {
    value_of(expr);
  }
}

// The fields of a record's value are counted where it gets its place.
Scalar BodyLowering::evaluate(const Expr& expr, const Place* result) {
  const Scalar value = translate(expr, result);
  if (field_sites_ && !expr.type->is_record()) mark(field_sites_->evaluated(expr));
  return value;
}

Scalar BodyLowering::translate(const Expr& expr, const Place* result) {
  const auto at_expression = builder_.at(expr.location);
  switch (expr.kind) {
    case ExprKind::conditional: return lower_conditional(expr.to<syntax::Conditional>(), result);
    case ExprKind::call: return lower_call(expr.to<syntax::Call>(), result);
    case ExprKind::builtin: return lower_builtin(expr.to<syntax::BuiltinCall>(), result);
    case ExprKind::statement:
      return lower_statement_expression(expr.to<syntax::StatementExpr>(), result);
    case ExprKind::comma:
      discard(*expr.to<syntax::Comma>().left);
      return evaluate(*expr.to<syntax::Comma>().right, result);
    case ExprKind::unsupported:
      return lower_unsupported(expr.to<syntax::Unsupported>().message, expr.type);
    default: break;
  }
  if (expr.type->is_record()) {
    if (const syntax::Variable* literal = loaded_literal(expr)) {
      initialize(*result, *literal->initializer);
    } else {
      memory_.copy(*result, place_of(expr));
    }
    return {};
  }
  switch (expr.kind) {
    case ExprKind::integer_constant:
      return integer_constant(builder_, expr.type, expr.to<syntax::IntegerConstant>().value);
    case ExprKind::floating_constant:
      return floating_constant(builder_, expr.type, expr.to<syntax::FloatingConstant>().value);
    case ExprKind::member: return read(place_of(expr));
    case ExprKind::address_of: return {address_of(*expr.to<syntax::AddressOf>().operand)};
    case ExprKind::cast: return lower_cast(expr.to<syntax::Cast>());
    case ExprKind::unary: return lower_unary(expr.to<syntax::Unary>());
    case ExprKind::binary: return lower_binary(expr.to<syntax::Binary>());
    case ExprKind::logical: return lower_logical(expr.to<syntax::Logical>());
    case ExprKind::assign: return lower_assignment(expr.to<syntax::Assign>());
    case ExprKind::compound_assign:
      return lower_compound_assignment(expr.to<syntax::CompoundAssign>());
    case ExprKind::atomic: return lower_atomic(expr.to<syntax::Atomic>());
    case ExprKind::core_constant:
      require_btf();
      return lower_relocated(relocations_.intern(expr.to<syntax::CoreConstant>().relocation),
                             expr.type);
    default:
      invariant(expr.is_lvalue && expr.type->is_void(), "an lvalue is used without being loaded");
      place_of(expr);
      return {};
  }
}

Scalar BodyLowering::lower_cast(const syntax::Cast& cast) {
  const Expr& operand = *cast.operand;
  if (cast.cast == CastKind::discard || cast.type->is_void()) {
    discard(operand);
    return {};
  }
  if (cast.cast == CastKind::decay) return {address_of(operand)};
  if (cast.cast == CastKind::load) return read(place_of(operand));
  const auto* constant = operand.as<syntax::IntegerConstant>();
  if (constant && cast.type->is_pointer()) {
    return integer_constant(builder_, cast.type, constant->value);
  }
  return convert(builder_, value_of(operand), operand.type, cast.type);
}

Scalar BodyLowering::lower_unary(const syntax::Unary& unary) {
  if (unary.op == syntax::UnaryOp::logical_not) return {builder_.truth(test_of(unary))};
  const Scalar operand = value_of(*unary.operand);
  return unary.op == syntax::UnaryOp::negate ? negate(builder_, unary.type, operand)
                                             : complement(builder_, unary.type, operand);
}

Scalar BodyLowering::lower_binary(const syntax::Binary& binary) {
  if (is_comparison(binary.op)) return {builder_.truth(test_of(binary))};
  const Scalar left = value_of(*binary.left);
  return arithmetic(builder_, binary.op, binary.left->type, left, value_of(*binary.right));
}

// The last operand gives its truth value without a branch.
Scalar BodyLowering::lower_logical(const syntax::Logical& logical) {
  Merge merge(builder_, logical.type);
  const BlockId undecided = builder_.add_block();
  const BlockId decided = builder_.add_block();
  branch_on(*logical.left, logical.is_and ? undecided : decided,
            logical.is_and ? decided : undecided);
  builder_.join(undecided);
  if (builder_.is_reachable()) merge.arrive_with({builder_.truth(test_of(*logical.right))});
  builder_.join(decided);
  merge.arrive_with(integer_constant(builder_, logical.type, !logical.is_and));
  return merge.finish();
}

Scalar BodyLowering::lower_conditional(const syntax::Conditional& conditional,
                                       const Place* result) {
  const Expr& condition = *conditional.condition;
  const auto* constant = condition.as<syntax::IntegerConstant>();
  if (constant && conditional.if_true) {
    return evaluate(constant->value ? *conditional.if_true : *conditional.if_false, result);
  }
  Merge merge(builder_, conditional.type);
  const BlockId if_true = builder_.add_block();
  const BlockId if_false = builder_.add_block();
  if (conditional.if_true) {
    branch_on(condition, if_true, if_false);
    builder_.join(if_true);
    if (builder_.is_reachable()) merge.arrive_with(evaluate(*conditional.if_true, result));
  } else {
    const Scalar value = value_of(condition);
    builder_.branch(is_nonzero(builder_, condition.type, value), if_true, if_false);
    builder_.join(if_true);
    const bool has_value = conditional.type->is_scalar();
    merge.arrive_with(has_value ? convert(builder_, value, condition.type, conditional.type)
                                : value);
  }
  builder_.join(if_false);
  if (builder_.is_reachable()) merge.arrive_with(evaluate(*conditional.if_false, result));
  return merge.finish();
}

Scalar BodyLowering::lower_statement_expression(const syntax::StatementExpr& expr,
                                                const Place* result) {
  const auto lifetime = nested_lifetime();
  open_scope(*expr.block);
  lower_statements(*expr.block);
  const Scalar value = expr.result ? evaluate(*expr.result, result) : Scalar{};
  close_scope(*expr.block);
  return value;
}

Scalar BodyLowering::lower_assignment(const syntax::Assign& assignment) {
  const Scalar value = value_of(*assignment.value);
  return write(place_of(*assignment.target), value);
}

Scalar BodyLowering::lower_compound_assignment(const syntax::CompoundAssign& assignment) {
  const Scalar operand = value_of(*assignment.value);
  const Place target = memory_.settle(place_of(*assignment.target));
  if (target.is_atomic()) return assign_atomically(assignment, target, operand);
  const Type* computation = assignment.computation_type;
  const Scalar old_value = memory_.load(target);
  const Scalar converted = convert(builder_, old_value, target.type, computation);
  const Scalar computed = arithmetic(builder_, assignment.op, computation, converted, operand);
  const Scalar stored =
      memory_.store(target, convert(builder_, computed, computation, target.type));
  return assignment.yields_old_value ? old_value : stored;
}

Scalar BodyLowering::lower_unsupported(std::string_view message, const Type* type) {
  builder_.unsupported(message);
  return type->is_scalar() ? undefined(builder_, type) : Scalar{};
}

Test BodyLowering::test_of(const Expr& condition) {
  const Expr& expr = truth_source(condition);
  const auto at_expression = builder_.at(expr.location);
  if (const Expr* operand = negated_operand(expr)) return test_of(*operand).inverse();
  const auto* binary = expr.as<syntax::Binary>();
  if (!binary || !is_comparison(binary->op)) return is_nonzero(builder_, expr.type, value_of(expr));
  const Scalar left = value_of(*binary->left);
  return compare(builder_, binary->op, binary->left->type, left, value_of(*binary->right));
}

void BodyLowering::branch_on(const Expr& condition, BlockId if_true, BlockId if_false) {
  if (!builder_.is_reachable()) return;
  const Expr& expr = truth_source(condition);
  const auto at_expression = builder_.at(expr.location);
  if (const auto* constant = expr.as<syntax::IntegerConstant>()) {
    builder_.jump(constant->value ? if_true : if_false);
  } else if (const Expr* operand = negated_operand(expr)) {
    branch_on(*operand, if_false, if_true);
  } else if (const auto* logical = expr.as<syntax::Logical>()) {
    const BlockId next = builder_.add_block();
    branch_on(*logical->left, logical->is_and ? next : if_true, logical->is_and ? if_false : next);
    builder_.join(next);
    branch_on(*logical->right, if_true, if_false);
  } else if (const auto* comma = expr.as<syntax::Comma>()) {
    discard(*comma->left);
    branch_on(*comma->right, if_true, if_false);
  } else if (const auto* choice = expr.as<syntax::Conditional>(); choice && choice->if_true) {
    const BlockId first = builder_.add_block();
    const BlockId second = builder_.add_block();
    branch_on(*choice->condition, first, second);
    builder_.join(first);
    branch_on(*choice->if_true, if_true, if_false);
    builder_.join(second);
    branch_on(*choice->if_false, if_true, if_false);
  } else {
    builder_.branch(test_of(expr), if_true, if_false);
  }
}

}  // namespace osmia::lower
