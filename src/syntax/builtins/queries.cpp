// Builtins that are answered while compiling.

#include <cmath>

#include "support/sources.h"
#include "syntax/builtins/builtins.h"
#include "syntax/builtins/table.h"
#include "syntax/check/conversions.h"
#include "syntax/check/function_builder.h"
#include "syntax/check/literals.h"

namespace osmia::syntax {
namespace {

constexpr Error<> bad_object_size_kind{"the second argument must be a constant from 0 to 3"};

const Expr* make_result(const Invocation& call, UInt128 value) {
  return call.context.make_integer(call.location, call.result_type(), value);
}

// The bytes from an address to the end of its variable, and to the end of its innermost member.
struct Remainder {
  uint64_t in_variable;
  uint64_t in_member;

  Remainder after(UInt128 bytes) const {
    const auto rest = [&](uint64_t size) {
      return bytes > size ? 0 : size - static_cast<uint64_t>(bytes);
    };
    return {rest(in_variable), rest(in_member)};
  }
};

std::optional<Remainder> remainder_at(const Expr* pointer);

std::optional<Remainder> remainder_after(const Expr* pointer, const Expr* index) {
  const auto* count = index->as<IntegerConstant>();
  const auto start =
      count && static_cast<Int128>(count->value) >= 0 ? remainder_at(pointer) : std::nullopt;
  if (!start) return {};
  return start->after(count->value * pointer->type->pointee()->size());
}

std::optional<Remainder> remainder_of(const Expr* lvalue) {
  const uint64_t size = lvalue->type->size();
  if (lvalue->as<VariableRef>() || lvalue->as<StringLiteral>()) {
    const bool is_open = !lvalue->type->is_complete() ||
                         (lvalue->type->is_record() && lvalue->type->record()->has_flexible_array);
    if (is_open) return {};
    return Remainder{size, size};
  }
  if (const auto* subscript = lvalue->as<Subscript>())
    return remainder_after(subscript->pointer, subscript->index);
  const auto* access = lvalue->as<MemberAccess>();
  const auto whole = access ? remainder_of(access->base) : std::nullopt;
  if (!whole) return {};
  return Remainder{whole->after(access->member->offset()).in_variable, size};
}

std::optional<Remainder> remainder_at(const Expr* pointer) {
  if (const auto* address = pointer->as<AddressOf>()) return remainder_of(address->operand);
  if (const auto* sum = pointer->as<Binary>(); sum && sum->op == BinaryOp::pointer_add) {
    return remainder_after(sum->left, sum->right);
  }
  const auto* cast = pointer->as<Cast>();
  if (!cast || cast->cast == CastKind::load) return {};
  return cast->cast == CastKind::decay ? remainder_of(cast->operand) : remainder_at(cast->operand);
}

// GCC's numbers.
int type_class(const Type* type) {
  if (type->is_void()) return 0;
  if (type->is_bool()) return 4;
  if (type->is_integer()) return 1;
  if (type->is_pointer()) return 5;
  if (type->is_floating()) return 8;
  if (type->is_record()) return type->record()->is_union ? 13 : 12;
  return -1;
}

double answer(FloatQuery query, double x) {
  switch (query) {
    case FloatQuery::infinity: return INFINITY;
    case FloatQuery::nan: return NAN;
    case FloatQuery::absolute: return std::fabs(x);
    case FloatQuery::is_nan: return std::isnan(x);
    case FloatQuery::is_infinite: return std::isinf(x);
    case FloatQuery::is_finite: return std::isfinite(x);
    default: return std::signbit(x);
  }
}

}  // namespace

const Expr* check_constant_p(const Invocation& call) {
  Context& context = call.context;
  const Expr* value = call.argument(0);
  if (!value->type->is_scalar()) return make_result(call, 0);
  if (const auto constant = evaluate(*value, context.target, Folding::local_layout)) {
    return make_result(call,
                       !constant->is_address() || (constant->string && constant->integer == 0));
  }
  if (!context.function || value->has_side_effects || !value->type->is_integer())
    return make_result(call, 0);
  return call.make_node(Builtin::constant_p, context.int_type, {value});
}

const Expr* check_object_size(const Invocation& call) {
  const auto kind = call.context.require_integer(call.argument(1));
  if (!kind) return call.context.error_at(call.location);
  if (*kind > 3) return call.context.fail(call.arguments[1]->location, bad_object_size_kind);
  const auto remainder = remainder_at(call.argument(0));
  if (!remainder) return make_result(call, *kind & 2 ? 0 : -1);
  return make_result(call, *kind & 1 ? remainder->in_member : remainder->in_variable);
}

const Expr* check_classify_type(const Invocation& call) {
  return make_result(call, type_class(call.argument(0)->type));
}

const Expr* check_float_query(const Invocation& call) {
  Context& context = call.context;
  const auto query = static_cast<FloatQuery>(call.info.variant);
  const auto operand = query > FloatQuery::nan
                           ? evaluate(*call.argument(0), context.target, Folding::optional)
                           : Constant{};
  if (!operand) {
    return make_unsupported(context, call.location, call.result_type(),
                            "floating-point operations are not supported in BPF programs");
  }
  const double value = answer(query, operand->floating);
  if (call.result_type()->is_integer()) return make_result(call, value != 0);
  auto* constant = context.make<FloatingConstant>(call.location, call.result_type());
  constant->value = value;
  return constant;
}

const Expr* check_place_query(const Invocation& call) {
  Context& context = call.context;
  const Position position = context.diagnostics.sources().position(call.location);
  std::string_view text;
  switch (static_cast<PlaceQuery>(call.info.variant)) {
    case PlaceQuery::line: return make_result(call, position.line);
    case PlaceQuery::column: return make_result(call, position.column);
    case PlaceQuery::file: text = position.file; break;
    case PlaceQuery::file_name: text = position.file.substr(position.file.rfind('/') + 1); break;
    case PlaceQuery::function:
      text = context.function ? context.function->function().name.text() : "";
      break;
  }
  return value_of(context, make_text(context, call.location, text, call.result_type()->pointee()));
}

}  // namespace osmia::syntax
