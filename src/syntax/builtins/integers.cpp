// Integer builtins that take operands of any width, or are made of several operations.
#include <bit>

#include "syntax/builtins/expansion.h"
#include "syntax/builtins/table.h"
#include "syntax/check/access.h"
#include "syntax/check/calls.h"
#include "syntax/check/conversions.h"
#include "syntax/check/operators.h"
#include "syntax/eval/arithmetic.h"

namespace osmia::syntax {
namespace {

using enum BinaryOp;

constexpr Error<std::string_view, std::string_view, TypeName> bad_operand{
    "operand of '{}' must be {} ({} invalid)"};
constexpr Error<TypeName, TypeName> different_types{"arguments are of different types ({} vs {})"};
constexpr Error<TypeName> bad_alignment{
    "requested alignment must be a power of 2 that fits type {}"};

bool is_plain_integer(const Type* type) {
  return type->is(types::TypeKind::integer) && !type->is_bool();
}

const Expr* refuse(const Invocation& call, const Expr* operand, std::string_view wanted) {
  if (is_error(operand)) return operand;
  return call.context.fail(operand->location, bad_operand, call.info.name, wanted, operand->type);
}

const Type* unsigned_like(Context& context, const Type* type) {
  return context.types.integer_of_size(type->size(), false);
}

// An error, unless the two are integers of one type.
const Expr* find_mismatch(const Invocation& call, const Expr* a, const Expr* b) {
  for (const Expr* operand : {a, b}) {
    if (!is_plain_integer(operand->type)) return refuse(call, operand, "an integer");
  }
  if (a->type->canonical() == b->type->canonical()) return nullptr;
  return call.context.fail(call.location, different_types, a->type, b->type);
}

}  // namespace

// A second argument is the answer for zero.
const Expr* check_generic_bits(const Invocation& call) {
  Context& context = call.context;
  if (!require_argument_count(context, call.arguments, 1, 2, call.location))
    return context.error_at(call.location);
  const Expr* x = call.argument(0);
  if (!x->type->is_integer() || x->type->is_signed() || x->type->is_bool())
    return refuse(call, x, "an unsigned integer");
  const auto count = [&](const Expr* operand) {
    return context.fold(
        call.make_node(static_cast<Builtin>(call.info.variant), context.int_type, {operand}));
  };
  if (call.arguments.size() == 1) return count(x);
  const Expr* fallback =
      convert_implicitly(context, call.arguments[1], context.int_type, Purpose::passing);
  Expansion code(context, call.location);
  x = code.hold(x);
  fallback = code.hold(fallback);
  return code.finish(context.int_type, code.choose(x, count(x), fallback));
}

// The result has the operand's type.
const Expr* check_any_width(const Invocation& call) {
  Context& context = call.context;
  const auto builtin = static_cast<Builtin>(call.info.variant);
  const Expr* x = call.argument(0);
  const Type* type = x->type;
  if (!is_plain_integer(type) || type->size() > 8)
    return refuse(call, x, "an integer of up to 64 bits");
  if (builtin == Builtin::absolute && !type->is_signed()) return refuse(call, x, "signed");
  if (builtin == Builtin::byte_swap && type->size() == 1) return check_identity(call);
  x = builtin == Builtin::absolute ? promote(context, x)
                                   : convert(context, x, unsigned_like(context, type));
  const Type* result = builtin == Builtin::population_count ? context.int_type : x->type;
  return explicit_cast(context, call.location, type,
                       context.fold(call.make_node(builtin, result, {x})));
}

const Expr* check_alignment(const Invocation& call) {
  Context& context = call.context;
  const Expr* x = call.argument(0);
  const Expr* alignment = call.argument(1);
  const Type* type = x->type;
  if (type->is_pointer() ? type->pointee()->is_function() : !is_plain_integer(type))
    return refuse(call, x, "an integer or a pointer to an object");
  if (!alignment->type->is_integer()) return refuse(call, alignment, "an integer");
  if (const auto value = evaluate_integer(*alignment, context.target, Folding::optional)) {
    if (!std::has_single_bit(*value) || *value >> (8 * type->size() - 1) > 1)
      return context.fail(alignment->location, bad_alignment, type);
  }

  const Type* bits = unsigned_like(context, type);
  Expansion code(context, call.location);
  x = code.hold(code.as(bits, x));
  const Expr* mask =
      code.hold(code.binary(subtract, code.as(bits, alignment), code.number(bits, 1)));
  const auto rounding = static_cast<Rounding>(call.info.variant);
  if (rounding == Rounding::test) {
    return code.finish(context.bool_type,
                       code.binary(equal, code.binary(bit_and, x, mask), code.number(bits, 0)));
  }
  if (rounding == Rounding::up) x = code.binary(add, x, mask);
  const Expr* kept = code.binary(bit_xor, mask, code.number(mask->type, -1));
  return code.finish(type, code.binary(bit_and, x, kept));
}

// (a, b, carry in, &carry out)
const Expr* check_carry(const Invocation& call) {
  Context& context = call.context;
  const auto op = static_cast<BinaryOp>(call.info.variant);
  const Type* type = call.result_type();
  const Expr* operands[] = {call.argument(0), call.argument(1), call.argument(2),
                            convert_implicitly(context, call.arguments[3],
                                               context.types.pointer_to(type), Purpose::passing)};
  Expansion code(context, call.location);
  const Expr* a = code.hold(operands[0]);
  const Expr* partial = code.hold(code.as(type, code.binary(op, a, operands[1])));
  const Expr* whole = code.hold(code.as(type, code.binary(op, partial, operands[2])));
  // A step has wrapped if it moved the wrong way.
  const BinaryOp wrapped = op == add ? less : greater;
  const Expr* carry =
      code.binary(bit_or, code.binary(wrapped, partial, a), code.binary(wrapped, whole, partial));
  code.run(make_assignment(context, call.location,
                           make_dereference(context, call.location, operands[3]), carry));
  return code.finish(type, whole);
}

const Expr* check_extreme(const Invocation& call) {
  const Expr* a = call.argument(0);
  const Expr* b = call.argument(1);
  if (const Expr* error = find_mismatch(call, a, b)) return error;
  Expansion code(call.context, call.location);
  a = code.hold(a);
  b = code.hold(b);
  return code.finish(
      a->type, code.choose(code.binary(static_cast<BinaryOp>(call.info.variant), a, b), a, b));
}

const Expr* check_saturating(const Invocation& call) {
  const auto op = static_cast<BinaryOp>(call.info.variant);
  const Expr* a = call.argument(0);
  const Expr* b = call.argument(1);
  if (const Expr* error = find_mismatch(call, a, b)) return error;
  const Type* type = a->type;
  const Type* bits = unsigned_like(call.context, type);
  Expansion code(call.context, call.location);
  a = code.hold(a);
  b = code.hold(b);
  const Expr* result =
      code.hold(code.as(type, code.binary(op, code.as(bits, a), code.as(bits, b))));
  const UInt128 highest =
      extend(~UInt128{0}, 8 * type->size() - (type->is_signed() ? 1 : 0), false);
  const auto clamped = [&](bool rises) {
    return code.choose(code.binary(rises ? less : greater, result, a),
                       code.number(type, rises ? highest : ~highest), result);
  };
  if (!type->is_signed()) return code.finish(type, clamped(op == add));
  return code.finish(type, code.choose(code.binary(less, b, code.number(type, 0)),
                                       clamped(op != add), clamped(op == add)));
}

}  // namespace osmia::syntax
