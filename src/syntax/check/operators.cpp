#include "syntax/check/operators.h"

#include "support/sources.h"
#include "syntax/check/access.h"
#include "syntax/check/conversions.h"
#include "syntax/check/expression_warnings.h"
#include "syntax/check/size_warnings.h"
#include "types/compatibility.h"

namespace osmia::syntax {

using lex::TokenKind;

namespace {

constexpr Error<TypeName, TypeName> invalid_operands{
    "invalid operands to binary expression ({} and {})"};
constexpr Error<TypeName> invalid_operand{"invalid argument type {} to unary expression"};
constexpr Error<TypeName, TypeName> incompatible_difference{
    "{} and {} are not pointers to compatible types"};
constexpr Error<TypeName, TypeName> incompatible_arms{"incompatible operand types ({} and {})"};
constexpr Error<TypeName, TypeName> in_two_spaces{
    "the operands ({} and {}) point into different address spaces"};
constexpr Error<> not_assignable{"expression is not assignable"};
constexpr Error<TypeName> array_not_assignable{"array type {} is not assignable"};
constexpr Error<Name, TypeName> const_variable{
    "cannot assign to variable '{}' with const-qualified type {}"};
constexpr Error<TypeName> const_target{"cannot assign to a read-only location of type {}"};
constexpr Error<TypeName> const_member{
    "cannot assign to a value of type {}, which has a const member"};
constexpr Note<Name> declared_here{"'{}' declared here"};

constexpr Warning<TypeName, TypeName> distinct_pointers{
    "compare-distinct-pointer-types", "comparison of distinct pointer types ({} and {})"};
constexpr Warning<TypeName, TypeName> pointer_and_integer{
    "pointer-integer-compare", "comparison between pointer and integer ({} and {})"};
constexpr Warning<TypeName, TypeName> ordered_pointer_and_integer{
    "", "ordered comparison between pointer and integer ({} and {})"};
constexpr Warning<TypeName, TypeName> pointer_arms{"pointer-type-mismatch",
                                                   "pointer type mismatch ({} and {})"};
constexpr Warning<TypeName, TypeName> pointer_and_integer_arms{
    "conditional-type-mismatch",
    "pointer/integer type mismatch in conditional expression ({} and {})"};

bool is_constant(const Expr* expr) {
  return expr->kind == ExprKind::integer_constant || expr->kind == ExprKind::floating_constant;
}

bool is_shift(BinaryOp op) { return op == BinaryOp::shift_left || op == BinaryOp::shift_right; }

// The operator of `a op b`, or of `a op= b`.
BinaryOp binary_op(TokenKind kind) {
  switch (kind) {
    case TokenKind::plus:
    case TokenKind::plus_plus:
    case TokenKind::plus_equal: return BinaryOp::add;
    case TokenKind::minus:
    case TokenKind::minus_minus:
    case TokenKind::minus_equal: return BinaryOp::subtract;
    case TokenKind::star:
    case TokenKind::star_equal: return BinaryOp::multiply;
    case TokenKind::slash:
    case TokenKind::slash_equal: return BinaryOp::divide;
    case TokenKind::percent:
    case TokenKind::percent_equal: return BinaryOp::remainder;
    case TokenKind::amp:
    case TokenKind::amp_equal: return BinaryOp::bit_and;
    case TokenKind::pipe:
    case TokenKind::pipe_equal: return BinaryOp::bit_or;
    case TokenKind::caret:
    case TokenKind::caret_equal: return BinaryOp::bit_xor;
    case TokenKind::less_less:
    case TokenKind::less_less_equal: return BinaryOp::shift_left;
    case TokenKind::greater_greater:
    case TokenKind::greater_greater_equal: return BinaryOp::shift_right;
    case TokenKind::equal_equal: return BinaryOp::equal;
    case TokenKind::exclaim_equal: return BinaryOp::not_equal;
    case TokenKind::less: return BinaryOp::less;
    case TokenKind::less_equal: return BinaryOp::less_equal;
    case TokenKind::greater: return BinaryOp::greater;
    default: return BinaryOp::greater_equal;
  }
}

const Expr* build_binary(Context& context, Location at, BinaryOp op, const Type* type,
                         const Expr* left, const Expr* right) {
  auto* binary = context.make<Binary>(at, type, {left, right});
  binary->op = op;
  binary->left = left;
  binary->right = right;
  return is_constant(left) && is_constant(right) ? context.fold(binary) : binary;
}

// The type that an operation on two promoted numbers is done in; null if it does not take them.
const Type* operation_type(Context& context, BinaryOp op, const Type* left, const Type* right) {
  const bool needs_integers = op >= BinaryOp::remainder && op <= BinaryOp::shift_right;
  if (needs_integers ? !left->is_integer() || !right->is_integer()
                     : !left->is_arithmetic() || !right->is_arithmetic()) {
    return nullptr;
  }
  return is_shift(op) ? left : common_type(context, left, right);
}

const Expr* pointer_comparison(Context& context, Location at, BinaryOp op, const Expr* left,
                               const Expr* right) {
  const Type* a = left->type;
  const Type* b = right->type;
  const bool is_equality = op == BinaryOp::equal || op == BinaryOp::not_equal;
  if (!is_equality && (a->is_nullptr() || b->is_nullptr()))
    return context.fail(at, invalid_operands, a, b);
  if (a->is_pointer() && b->is_pointer()) {
    const bool has_void = a->pointee()->is_void() || b->pointee()->is_void();
    if (!(is_equality && has_void) && !are_compatible_unqualified(a->pointee(), b->pointee())) {
      context.report(at, distinct_pointers, a, b);
    }
    if (is_null_pointer_constant(right)) {
      right = convert(context, right, a);
    } else if (is_null_pointer_constant(left)) {
      left = convert(context, left, b);
    }
  } else {
    const Expr*& integer = a->is_pointer() ? right : left;
    const bool meets_nullptr = a->is_nullptr() || b->is_nullptr();
    if (!integer->type->is_integer() || (meets_nullptr && !is_null_pointer_constant(integer)))
      return context.fail(at, invalid_operands, a, b);
    if (!is_null_pointer_constant(integer))
      context.report(at, is_equality ? pointer_and_integer : ordered_pointer_and_integer, a, b);
    integer = convert(context, integer, a->is_pointer() ? a : b);
  }
  return build_binary(context, at, op, context.int_type, left, right);
}

const Expr* pointer_operation(Context& context, Location at, BinaryOp op, const Expr* left,
                              const Expr* right) {
  if (is_comparison(op)) return pointer_comparison(context, at, op, left, right);
  const Type* a = left->type;
  const Type* b = right->type;
  if (op == BinaryOp::subtract && a->is_pointer() && b->is_pointer()) {
    if (!are_compatible_unqualified(a->pointee(), b->pointee())) {
      return context.fail(at, incompatible_difference, a, b);
    }
    if (a->pointee()->qualifiers().address_space != b->pointee()->qualifiers().address_space)
      return context.fail(at, in_two_spaces, a, b);
    if (!require_stride(context, at, a) || !require_stride(context, at, b))
      return context.error_at(at);
    return build_binary(context, at, BinaryOp::pointer_difference, context.long_type, left, right);
  }
  if (op == BinaryOp::add && b->is_pointer()) std::swap(left, right);
  if ((op != BinaryOp::add && op != BinaryOp::subtract) || !left->type->is_pointer() ||
      !right->type->is_integer()) {
    return context.fail(at, invalid_operands, a, b);
  }
  if (!require_stride(context, at, left->type)) return context.error_at(at);
  return build_binary(context, at,
                      op == BinaryOp::add ? BinaryOp::pointer_add : BinaryOp::pointer_subtract,
                      left->type, left, convert(context, right, context.long_type));
}

const Expr* make_logical(Context& context, Location at, bool is_and, const Expr* left,
                         const Expr* right) {
  left = condition(context, left);
  right = condition(context, right);
  if (is_error(left) || is_error(right)) return context.error_at(at);
  auto* logical = context.make<Logical>(at, context.int_type, {left, right});
  logical->is_and = is_and;
  logical->left = left;
  logical->right = right;
  return is_constant(left) && is_constant(right) ? context.fold(logical) : logical;
}

const Expr* make_comma(Context& context, Location at, const Expr* left, const Expr* right) {
  left = discard(context, left);
  right = value_of(context, right);
  auto* comma = context.make<Comma>(at, right->type, {left, right});
  comma->left = left;
  comma->right = right;
  return comma;
}

const Expr* make_update(Context& context, Location at, BinaryOp op, const Expr* target,
                        const Expr* value, bool yields_old_value) {
  value = promote(context, value);
  if (is_error(value) || !require_modifiable(context, at, target)) return context.error_at(at);

  const Type* type = context.types.unqualified(target->type);
  const Type* computation_type = type;
  if (type->is_pointer() && value->type->is_integer() && op <= BinaryOp::subtract) {
    if (!require_stride(context, at, type)) return context.error_at(at);
    op = op == BinaryOp::add ? BinaryOp::pointer_add : BinaryOp::pointer_subtract;
    value = convert(context, value, context.long_type);
  } else {
    const Expr* old_value = promote(context, target);
    if (is_error(old_value)) return old_value;
    computation_type = operation_type(context, op, old_value->type, value->type);
    if (!computation_type) return context.fail(at, invalid_operands, type, value->type);
    warn_about_right_operand(context, at, op, computation_type, value);
    value = convert(context, value, computation_type);
  }

  auto* update = context.make<CompoundAssign>(at, type, {target, value});
  update->has_side_effects = true;
  update->op = op;
  update->yields_old_value = yields_old_value;
  update->computation_type = computation_type;
  update->target = target;
  update->value = value;
  return update;
}

const Expr* make_step(Context& context, const lex::Token& op, const Expr* target, bool is_postfix) {
  if (!target->type->is_scalar() && !is_error(target)) {
    return context.fail(op.location, invalid_operand, target->type);
  }
  return make_update(context, op.location, binary_op(op.kind), target,
                     context.make_integer(op.location, context.int_type, 1), is_postfix);
}

const Expr* build_unary(Context& context, Location at, UnaryOp op, const Type* type,
                        const Expr* operand) {
  auto* unary = context.make<Unary>(at, type, {operand});
  unary->op = op;
  unary->operand = operand;
  return is_constant(operand) ? context.fold(unary) : unary;
}

const Type* common_pointer_type(Context& context, Location at, const Expr* a, const Expr* b) {
  if (a->type->is_nullptr() || b->type->is_nullptr()) {
    const Type* other = a->type->is_nullptr() ? b->type : a->type;
    return other->is_pointer() ? other : nullptr;
  }
  if (is_null_pointer_constant(b) && a->type->is_pointer()) return a->type;
  if (is_null_pointer_constant(a) && b->type->is_pointer()) return b->type;
  if (a->type->is_integer() || b->type->is_integer()) {
    context.report(at, pointer_and_integer_arms, a->type, b->type);
    return a->type->is_pointer() ? a->type : b->type;
  }
  if (!a->type->is_pointer() || !b->type->is_pointer()) return nullptr;

  const Type* x = a->type->pointee();
  const Type* y = b->type->pointee();
  if (x->qualifiers().address_space != y->qualifiers().address_space) {
    context.report(at, in_two_spaces, a->type, b->type);
    return context.error_type;
  }
  const Type* pointee = context.void_type;
  if (are_compatible_unqualified(x, y)) {
    pointee = composite(context.types, x, y);
  } else if (!x->is_void() && !y->is_void()) {
    context.report(at, pointer_arms, a->type, b->type);
  }
  const types::Qualifiers qualifiers = x->qualifiers() | y->qualifiers();
  if (pointee->qualifiers() != qualifiers) pointee = context.types.qualified(pointee, qualifiers);
  return context.types.pointer_to(pointee);
}

// Null if the arms have none.
const Type* conditional_type(Context& context, Location at, const Expr* a, const Expr* b) {
  if (a->type->is_arithmetic() && b->type->is_arithmetic()) {
    return common_type(context, a->type, b->type);
  }
  if (a->type->canonical() == b->type->canonical()) return a->type;
  if (a->type->is_void() || b->type->is_void()) return context.void_type;
  if (a->type->is_pointer() || b->type->is_pointer()) return common_pointer_type(context, at, a, b);
  return nullptr;
}

}  // namespace

bool require_modifiable(Context& context, Location at, const Expr* target) {
  const Type* type = target->type;
  if (is_error(target)) return false;
  if (type->is_array()) {
    context.report(at, array_not_assignable, type);
  } else if (!target->is_lvalue || type->is_function()) {
    context.report(at, not_assignable);
  } else if (type->qualifiers().is_const) {
    if (const Variable* variable = variable_of(target)) {
      context.report(at, const_variable, variable->name, type)
          .note(variable->location, declared_here, variable->name);
    } else {
      context.report(at, const_target, type);
    }
  } else if (type->is_record() && type->record()->has_const_member) {
    context.report(at, const_member, type);
  } else {
    return require_complete(context, at, type, "cannot assign to an object of");
  }
  return false;
}

const Expr* make_binary(Context& context, Location at, BinaryOp op, const Expr* left,
                        const Expr* right) {
  left = promote(context, left);
  right = promote(context, right);
  if (is_error(left) || is_error(right)) return context.error_at(at);
  if (is_comparison(op)) warn_about_comparison(context, at, op, left, right);
  if (left->type->is_pointer() || right->type->is_pointer()) {
    return pointer_operation(context, at, op, left, right);
  }
  const Type* type = operation_type(context, op, left->type, right->type);
  if (!type) return context.fail(at, invalid_operands, left->type, right->type);
  warn_about_right_operand(context, at, op, type, right);
  if (op == BinaryOp::divide) warn_about_size_quotient(context, at, left, right);
  return build_binary(context, at, op, is_comparison(op) ? context.int_type : type,
                      convert(context, left, type), convert(context, right, type));
}

const Expr* make_assignment(Context& context, Location at, const Expr* target, const Expr* value) {
  if (!require_modifiable(context, at, target)) return context.error_at(at);
  const Type* type = context.types.unqualified(target->type);
  warn_about_bit_field_store(context, bit_field_of(target), value);
  value = convert_implicitly(context, value, type, Purpose::assigning);
  auto* assign = context.make<Assign>(at, type, {target, value});
  assign->has_side_effects = true;
  assign->target = target;
  assign->value = value;
  return assign;
}

const Expr* make_sequence(Context& context, const Expr* first, const Expr* second) {
  return first->has_side_effects ? make_comma(context, first->location, first, second) : second;
}

const Expr* make_infix(Context& context, const lex::Token& op, const Expr* left,
                       const Expr* right) {
  warn_about_precedence(context, op, left, right);
  switch (op.kind) {
    case TokenKind::comma:
      note_discarded(context, left);
      return make_comma(context, op.location, left, right);
    case TokenKind::amp_amp: return make_logical(context, op.location, true, left, right);
    case TokenKind::pipe_pipe: return make_logical(context, op.location, false, left, right);
    case TokenKind::equal:
      warn_about_self_assignment(context, op.location, left, right);
      return make_assignment(context, op.location, left, right);
    default: break;
  }
  if (op.kind >= TokenKind::plus_equal) {
    return make_update(context, op.location, binary_op(op.kind), left, right, false);
  }
  return make_binary(context, op.location, binary_op(op.kind), left, right);
}

const Expr* make_prefix(Context& context, const lex::Token& op, const Expr* operand) {
  const Location at = op.location;
  switch (op.kind) {
    case TokenKind::amp: return make_address_of(context, at, operand);
    case TokenKind::star: return make_dereference(context, at, operand);
    case TokenKind::plus_plus:
    case TokenKind::minus_minus: return make_step(context, op, operand, false);
    case TokenKind::exclaim:
      if (!Sources::is_from_macro(at)) warn_about_truth(context, operand);
      operand = condition(context, operand);
      if (is_error(operand)) return operand;
      return build_unary(context, at, UnaryOp::logical_not, context.int_type, operand);
    default: break;
  }
  operand = promote(context, operand);
  if (is_error(operand)) return operand;
  const Type* type = operand->type;
  if (op.is(TokenKind::tilde) ? !type->is_integer() : !type->is_arithmetic()) {
    return context.fail(at, invalid_operand, type);
  }
  if (op.is(TokenKind::plus)) return explicit_cast(context, at, type, operand);
  return build_unary(context, at, op.is(TokenKind::tilde) ? UnaryOp::complement : UnaryOp::negate,
                     type, operand);
}

const Expr* make_postfix(Context& context, const lex::Token& op, const Expr* operand) {
  return make_step(context, op, operand, true);
}

const Expr* make_conditional(Context& context, Location at, const Expr* test, const Expr* if_true,
                             const Expr* if_false) {
  test = condition(context, test);
  const Expr* first = promote(context, if_true ? if_true : test);
  const Expr* second = promote(context, if_false);
  if (is_error(test) || is_error(first) || is_error(second)) return context.error_at(at);

  const Type* type = conditional_type(context, at, first, second);
  if (!type) return context.fail(at, incompatible_arms, first->type, second->type);
  if (type->is_error()) return context.error_at(at);
  if (if_true) if_true = convert(context, first, type);
  if_false = convert(context, second, type);

  auto* choice = context.make<Conditional>(at, type, {test, if_true, if_false});
  choice->condition = test;
  choice->if_true = if_true;
  choice->if_false = if_false;
  const bool has_constant_arms = is_constant(first) && is_constant(if_false);
  return is_constant(test) && has_constant_arms ? context.fold(choice) : choice;
}

}  // namespace osmia::syntax
