#include "syntax/check/expression_warnings.h"

#include "support/sources.h"
#include "syntax/check/conversions.h"
#include "syntax/check/function_builder.h"
#include "syntax/eval/arithmetic.h"

namespace osmia::syntax {

using lex::TokenKind;

namespace {

constexpr Warning<> unused_value{"unused-value", "expression result unused"};
constexpr Warning<> unused_comparison{"unused-comparison", "comparison result unused"};
constexpr Warning<Name> unused_result{
    "unused-result", "ignoring the result of '{}', which is declared with 'warn_unused_result'"};
constexpr Warning<> assignment_as_condition{
    "parentheses", "using the result of an assignment as a condition without parentheses"};
constexpr Warning<std::string_view> comparison_first{
    "parentheses", "'{}' has lower precedence than the comparison, which is evaluated first"};
constexpr Warning<> and_within_or{"logical-op-parentheses", "'&&' within '||'"};
constexpr Warning<char, std::string_view> bitwise_within_bitwise{"bitwise-op-parentheses",
                                                                 "'{}' within '{}'"};
constexpr Warning<std::string_view, char> sum_within_shift{
    "shift-op-parentheses",
    "operator '{}' has lower precedence than '{}', which is evaluated first"};
constexpr Warning<> not_before_comparison{
    "logical-not-parentheses",
    "logical not is only applied to the left hand side of this comparison"};
constexpr Warning<TypeName, TypeName> sign_compare{
    "sign-compare", "comparison of integers of different signs: {} and {}"};
constexpr Warning<std::string, TypeName> out_of_range{
    "tautological-constant-out-of-range-compare",
    "comparison of constant {} with expression of type {} always has the same result"};
constexpr Warning<> string_compare{"string-compare",
                                   "result of comparison against a string literal is unspecified"};
constexpr Warning<std::string_view> self_comparison{"tautological-compare",
                                                    "self-comparison always evaluates to {}"};
constexpr Warning<Name> address_is_true{"pointer-bool-conversion",
                                        "address of '{}' will always evaluate to 'true'"};
constexpr Warning<Name> never_null{"tautological-pointer-compare",
                                   "address of '{}' is never equal to a null pointer"};
constexpr Warning<> chained_comparison{
    "parentheses", "chained comparison does not behave the same as a mathematical expression"};
constexpr Warning<> not_before_bitwise{
    "logical-not-parentheses",
    "logical not is only applied to the left hand side of this bitwise operator"};
constexpr Warning<std::string_view> by_zero{"division-by-zero", "{} by zero is undefined"};
constexpr Warning<> shift_too_far{"shift-count-overflow", "shift count >= width of type"};
constexpr Warning<> shift_negative{"shift-count-negative", "shift count is negative"};
constexpr Warning<TypeName> self_assignment{
    "self-assign", "explicitly assigning value of variable of type {} to itself"};
constexpr Warning<std::string, std::string_view, TypeName> out_of_bounds{
    "array-bounds", "array index {} is {} of the array (that has type {})"};
constexpr Warning<> char_subscript{"char-subscripts", "array subscript is of type 'char'"};
constexpr Warning<Name> stack_address{
    "return-stack-address", "address of stack memory associated with local variable '{}' returned"};
constexpr Warning<Name, std::string> deprecated{"deprecated-declarations", "'{}' is deprecated{}"};

bool is_from_macro(Location at) { return Sources::is_from_macro(at); }

// The operation, if it is written without parentheses around it.
template <class T>
const T* bare(const Expr* expr) {
  return expr->is_parenthesized ? nullptr : expr->as<T>();
}

bool is_bare_comparison(const Expr* expr) {
  const auto* binary = bare<Binary>(expr);
  return binary && is_comparison(binary->op);
}

bool is_bare_bitwise(const Expr* expr) {
  const auto* binary = bare<Binary>(expr);
  return binary && binary->op >= BinaryOp::bit_and && binary->op <= BinaryOp::bit_xor;
}

bool is_truth_value(const Expr* expr) {
  expr = as_written(expr);
  const auto* binary = expr->as<Binary>();
  const auto* unary = expr->as<Unary>();
  return expr->type->is_bool() || expr->as<Logical>() || (binary && is_comparison(binary->op)) ||
         (unary && unary->op == UnaryOp::logical_not);
}

// As in `!flags & 4`.
bool negates_only_left(const Expr* left, const Expr* right) {
  const auto* negation = bare<Unary>(left);
  if (!negation || negation->op != UnaryOp::logical_not || is_truth_value(negation->operand))
    return false;
  const auto* constant = right->as<IntegerConstant>();
  return constant ? constant->origin == IntegerConstant::Origin::literal
                  : as_written(right)->is_lvalue && !is_truth_value(right);
}

// The part of an expression whose value is computed for nothing, if that deserves a warning.
const Expr* wasted_part(const Expr* expr) {
  if (expr->type->is_void()) return nullptr;
  expr = as_written(expr);
  if (is_error(expr) || expr->type->qualifiers().is_volatile) return nullptr;
  switch (expr->kind) {
    case ExprKind::integer_constant:
    case ExprKind::floating_constant:
    case ExprKind::string_literal:
    case ExprKind::variable:
    case ExprKind::function:
    case ExprKind::dereference:
    case ExprKind::subscript:
    case ExprKind::member:
    case ExprKind::address_of:
    case ExprKind::unary:
    case ExprKind::binary: return expr;
    case ExprKind::cast: return expr->has_side_effects ? nullptr : expr;
    case ExprKind::logical: return expr->has_side_effects ? nullptr : expr;
    case ExprKind::comma: {
      const Expr* right = expr->to<Comma>().right;
      return right->as<IntegerConstant>() ? nullptr : wasted_part(right);
    }
    case ExprKind::call: {
      const Function* function = expr->to<Call>().function;
      return function &&
                     (function->warns_if_unused_result || function->is_pure || function->is_const)
                 ? expr
                 : nullptr;
    }
    default: return nullptr;
  }
}

// Whether a signed value may be negative, as far as its form shows.
bool may_be_negative(const Expr* expr) {
  expr = as_written(expr);
  if (!expr->type->is_signed() || expr->type->is_enum() || bit_field_of(expr)) return false;
  if (const auto* constant = expr->as<IntegerConstant>())
    return is_negative(constant->value, expr->type);
  if (const auto* binary = expr->as<Binary>()) {
    return binary->op <= BinaryOp::multiply &&
           (may_be_negative(binary->right) || may_be_negative(binary->left));
  }
  if (const Variable* variable = variable_of(expr)) return !variable->type->qualifiers().is_const;
  return expr->as<MemberAccess>() || expr->as<Subscript>() || expr->as<Dereference>() ||
         expr->as<Call>();
}

void warn_about_signs(Context& context, Location at, BinaryOp op, const Expr* left,
                      const Expr* right) {
  if (!left->type->is_integer() || !right->type->is_integer() ||
      left->type->is_signed() == right->type->is_signed() ||
      common_type(context, left->type, right->type)->is_signed()) {
    return;
  }
  const Expr* signed_side = left->type->is_signed() ? left : right;
  const Expr* unsigned_side = left->type->is_signed() ? right : left;
  if (signed_side->as<IntegerConstant>() && unsigned_side->as<IntegerConstant>()) return;
  // Equality is safe when the unsigned side cannot reach the top bit.
  const bool is_equality = op == BinaryOp::equal || op == BinaryOp::not_equal;
  const bool is_full_range = as_written(unsigned_side)->is_lvalue &&
                             !as_written(unsigned_side)->type->is_enum() &&
                             !as_written(unsigned_side)->type->qualifiers().is_const &&
                             !bit_field_of(as_written(unsigned_side)) &&
                             unsigned_side->type->size() >= signed_side->type->size();
  if ((!is_equality || is_full_range) && may_be_negative(signed_side)) {
    context.report(at, sign_compare, as_written(left)->type, as_written(right)->type);
  }
}

// A constant is compared with an object whose type is too narrow to hold it.
void warn_about_range(Context& context, Location at, const Expr* left, const Expr* right) {
  if (left->as<IntegerConstant>()) std::swap(left, right);
  const auto* constant = right->as<IntegerConstant>();
  const Expr* object = as_written(left);
  const Type* type = object->type;
  if (!constant || !object->is_lvalue || !type->is(types::TypeKind::integer) || type->is_bool() ||
      type->size() >= right->type->size() || type->qualifiers().is_const || bit_field_of(object) ||
      (type->is_signed() && !right->type->is_signed()) ||
      is_representable(constant->value, right->type, type)) {
    return;
  }
  context.report(at, out_of_range, to_decimal(constant->value, right->type), type);
}

// Programs put more behind the last member than its type says.
bool may_be_flexible(const Expr* array) {
  const auto* access = array->as<MemberAccess>();
  if (!access) return false;
  const types::RecordType& record = *access->base->type->record();
  return record.is_union || access->member == &record.members().back();
}

// The name of an array, a function or a variable, if `pointer` is plainly its address.
Name addressed_object(const Expr* pointer) {
  pointer = as_written(pointer);
  const auto* address = pointer->as<AddressOf>();
  if (is_from_macro(pointer->location) ||
      (!address && !pointer->type->is_array() && !pointer->as<FunctionRef>())) {
    return {};
  }
  const Expr* object = address ? address->operand : pointer;
  if (const auto* access = object->as<MemberAccess>())
    return address ? Name() : access->member->name;
  const Declaration* declaration = variable_of(object);
  if (const auto* function = object->as<FunctionRef>()) {
    // `&function` says that the test is meant.
    if (address && address->location != object->location) return {};
    declaration = function->function;
  }
  return declaration && !declaration->is_weak ? declaration->name : Name();
}

void report_deprecated(Context& context, const Context::DeprecatedUse& use) {
  context.report(use.location, deprecated, use.name,
                 use.message.empty() ? "" : format(": {}", use.message));
}

void warn_about_null_test(Context& context, const Expr* left, const Expr* right) {
  if (is_null_pointer_constant(left)) std::swap(left, right);
  if (!is_null_pointer_constant(right)) return;
  if (const Name name = addressed_object(left)) context.report(left->location, never_null, name);
}

}  // namespace

void note_discarded(Context& context, const Expr* expr) {
  const Expr* target = nullptr;
  if (const auto* assign = expr->as<Assign>()) target = assign->target;
  if (const auto* update = expr->as<CompoundAssign>()) {
    if (!update->target->type->qualifiers().is_volatile) target = update->target;
  }
  if (target) {
    // As in clang, parentheses count as a use, so macros stay quiet.
    Variable* variable = variable_of(target);
    if (variable && !expr->is_parenthesized && !target->is_parenthesized) --variable->read_count;
    return;
  }

  const Expr* wasted = context.is_evaluated() ? wasted_part(expr) : nullptr;
  if (!wasted) return;
  const Location at = wasted->location;
  const auto* call = wasted->as<Call>();
  if (call && call->function->warns_if_unused_result) {
    context.report(at, unused_result, call->function->name);
  } else if (!is_from_macro(at) && !is_from_macro(expr->location) && context.may_run()) {
    context.report(at,
                   wasted == expr && is_bare_comparison(expr) ? unused_comparison : unused_value);
  }
}

bool may_be_constant(Context& context, const Expr* test) {
  // Asking at each link of a long chain would take quadratic time.
  constexpr unsigned deepest_evaluated = 64;
  if (test->depth > deepest_evaluated || test->type->is_array()) return true;
  return test->type->is_scalar() && test->type->is_complete() &&
         evaluate(*value_of(context, test), context.target, Folding::required);
}

void warn_about_condition(Context& context, const Expr* test) {
  if (bare<Assign>(test)) context.report(test->location, assignment_as_condition);
  warn_about_truth(context, test);
}

void warn_about_truth(Context& context, const Expr* test) {
  if (!context.is_evaluated() || !context.function) return;
  if (const Name name = addressed_object(test))
    context.report(test->location, address_is_true, name);
}

void warn_about_precedence(Context& context, const lex::Token& op, const Expr* left,
                           const Expr* right) {
  const bool is_bitwise =
      op.is(TokenKind::amp) || op.is(TokenKind::pipe) || op.is(TokenKind::caret);
  if (is_bitwise && is_bare_comparison(left) != is_bare_comparison(right) &&
      !is_bare_bitwise(left) && !is_bare_bitwise(right)) {
    context.report(op.location, comparison_first, op.spelling());
  }
  const auto* first = bare<Binary>(left);
  if (first && first->op >= BinaryOp::less && first->op <= BinaryOp::greater_equal &&
      (op.is(TokenKind::less) || op.is(TokenKind::less_equal) || op.is(TokenKind::greater) ||
       op.is(TokenKind::greater_equal))) {
    context.report(op.location, chained_comparison);
  }
  if (op.is(TokenKind::amp) && negates_only_left(left, right))
    context.report(left->location, not_before_bitwise);
  for (const Expr* operand : {left, right}) {
    const auto* binary = bare<Binary>(operand);
    if (binary && (op.is(TokenKind::less_less) || op.is(TokenKind::greater_greater)) &&
        binary->op <= BinaryOp::subtract) {
      context.report(binary->location, sum_within_shift, op.spelling(),
                     binary->op == BinaryOp::add ? '+' : '-');
    }
    if (is_from_macro(op.location)) continue;
    if (binary && is_bitwise && !op.is(TokenKind::amp) &&
        (binary->op == BinaryOp::bit_and ||
         (binary->op == BinaryOp::bit_xor && op.is(TokenKind::pipe)))) {
      context.report(binary->location, bitwise_within_bitwise,
                     binary->op == BinaryOp::bit_and ? '&' : '^', op.spelling());
    }
    const auto* logical = bare<Logical>(operand);
    if (logical && logical->is_and && op.is(TokenKind::pipe_pipe) &&
        !as_written(logical->left)->as<StringLiteral>() &&
        !as_written(logical->right)->as<StringLiteral>()) {
      context.report(logical->location, and_within_or);
    }
  }
}

void warn_about_comparison(Context& context, Location at, BinaryOp op, const Expr* left,
                           const Expr* right) {
  if (negates_only_left(left, right)) context.report(left->location, not_before_comparison);
  if ((op == BinaryOp::equal || op == BinaryOp::not_equal) && !is_from_macro(at))
    warn_about_null_test(context, left, right);
  if (!context.may_run()) return;
  warn_about_signs(context, at, op, left, right);
  if (!is_from_macro(at)) warn_about_range(context, at, left, right);
  if (is_from_macro(left->location) || is_from_macro(right->location)) return;

  if ((as_written(left)->as<StringLiteral>() && !is_null_pointer_constant(right)) ||
      (as_written(right)->as<StringLiteral>() && !is_null_pointer_constant(left))) {
    context.report(at, string_compare);
  }
  if (variable_of(left) && variable_of(left) == variable_of(right) && left->type->is_integer()) {
    const bool holds =
        op == BinaryOp::equal || op == BinaryOp::less_equal || op == BinaryOp::greater_equal;
    context.report(at, self_comparison, holds ? "true" : "false");
  }
}

void warn_about_right_operand(Context& context, Location at, BinaryOp op, const Type* type,
                              const Expr* right) {
  const auto* constant = right->as<IntegerConstant>();
  if (!constant || !type->is_integer() || !context.may_run()) return;
  if ((op == BinaryOp::divide || op == BinaryOp::remainder) && constant->value == 0) {
    context.report(at, by_zero, op == BinaryOp::divide ? "division" : "remainder");
  } else if ((op == BinaryOp::shift_left || op == BinaryOp::shift_right) &&
             constant->value >= 8 * type->size()) {
    context.report(at, is_negative(constant->value, right->type) ? shift_negative : shift_too_far);
  }
}

void warn_about_self_assignment(Context& context, Location at, const Expr* target,
                                const Expr* value) {
  const Variable* variable = variable_of(target);
  if (variable && variable == variable_of(value) && context.is_evaluated() && !is_error(target) &&
      !variable->type->qualifiers().is_volatile && !is_from_macro(at) &&
      !is_from_macro(target->location) && !is_from_macro(value->location)) {
    context.report(at, self_assignment, variable->type);
  }
}

void warn_about_subscript(Context& context, Location at, const Expr* pointer, const Expr* index) {
  const auto* constant = index->as<IntegerConstant>();
  if (!constant) {
    if (as_written(index)->is_lvalue && index->type->canonical() == context.char_type &&
        !as_written(index)->type->qualifiers().is_const) {
      context.report(at, char_subscript);
    }
    return;
  }
  const Type* type = as_written(pointer)->type;
  // An array of one may stand in for one of variable length.
  if (!type->is_array() || type->array()->length() <= 1 || may_be_flexible(as_written(pointer)) ||
      !context.may_run() || is_from_macro(at)) {
    return;
  }
  // The address just past the end may be taken.
  const bool is_before = is_negative(constant->value, index->type);
  if (is_before ||
      constant->value >= type->array()->length() + (context.is_under_address_of ? 1 : 0)) {
    context.report(at, out_of_bounds, to_decimal(constant->value, index->type),
                   is_before ? "before the beginning" : "past the end", type);
  }
}

void warn_about_result(Context& context, const Expr* value) {
  if (!value->type->is_pointer()) return;
  const Expr* written = as_written(value);
  const auto* address = written->as<AddressOf>();
  if (!address && !written->type->is_array()) return;
  const Variable* variable = variable_of(address ? address->operand : written);
  if (variable && variable->storage == Storage::automatic) {
    context.report(written->location, stack_address, variable->name);
  }
}

void warn_deprecated(Context& context, Location at, Name name, std::string_view message) {
  if (!context.function) {
    context.deprecated_uses.push_back({at, name, message});
  } else if (!context.function->function().is_deprecated) {
    report_deprecated(context, {at, name, message});
  }
}

void report_deprecated_uses(Context& context) {
  if (!context.has_seen_deprecation) {
    for (const Context::DeprecatedUse& use : context.deprecated_uses)
      report_deprecated(context, use);
  }
  context.deprecated_uses.clear();
}

}  // namespace osmia::syntax
