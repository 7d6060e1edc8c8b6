// The __sync, __atomic and __c11_atomic builtins, which all become Atomic nodes.

#include <bit>

#include "syntax/builtins/table.h"
#include "syntax/check/access.h"
#include "syntax/check/conversions.h"
#include "syntax/check/operators.h"

namespace osmia::syntax {
namespace {

constexpr Error<TypeName> bad_object{
    "address argument to atomic operation must be a pointer to an integer or a pointer ({} "
    "invalid)"};
constexpr Error<TypeName> bad_generic_object{
    "address argument to atomic operation must point to an object of 1, 2, 4 or 8 bytes ({} "
    "invalid)"};
constexpr Error<TypeName> const_object{
    "address argument to atomic operation must be a pointer to a non-const type ({} invalid)"};
constexpr Error<TypeName> not_atomic{
    "address argument to atomic operation must be a pointer to an _Atomic type ({} invalid)"};

constexpr Error<TypeName> needs_c11{
    "an _Atomic object needs the functions of <stdatomic.h>, not this builtin ({} invalid)"};

AtomicOp op_of(const Invocation& call) {
  return static_cast<AtomicOp>(call.info.variant &
                               ~(atomic_yields_new_value | atomic_through_pointers));
}

bool is_c11(const Invocation& call) { return call.info.name.starts_with("__c11"); }

const Expr* checked_pointer(const Invocation& call, const Expr* pointer) {
  Context& context = call.context;
  const Type* type = pointer->type;
  if (is_error(pointer)) return pointer;
  if (!type->is_pointer() || !(type->pointee()->integer() || type->pointee()->is_pointer())) {
    return context.fail(pointer->location, bad_object, type);
  }
  const types::Qualifiers qualifiers = type->pointee()->qualifiers();
  if (qualifiers.is_const && op_of(call) != AtomicOp::load)
    return context.fail(pointer->location, const_object, type);
  if (is_c11(call) != qualifiers.is_atomic)
    return context.fail(pointer->location, is_c11(call) ? not_atomic : needs_c11, type);
  return pointer;
}

// The same address, as that of an unsigned integer of `size` bytes.
const Expr* as_integer_pointer(Context& context, const Expr* pointer, uint64_t size) {
  if (is_error(pointer)) return pointer;
  if (!pointer->type->is_pointer() || !std::has_single_bit(size) || size > 8) {
    return context.fail(pointer->location, bad_generic_object, pointer->type);
  }
  const Type* integer = context.types.integer_of_size(size, false);
  return convert(context, pointer,
                 context.types.pointer_to(
                     context.types.qualified(integer, pointer->type->pointee()->qualifiers())));
}

const Type* value_type(Context& context, const Expr* pointer) {
  return is_error(pointer) ? pointer->type : context.types.unqualified(pointer->type->pointee());
}

const Expr* operand_for(const Invocation& call, const Type* type, const Expr* value) {
  Context& context = call.context;
  const AtomicOp op = op_of(call);
  if (!type->is_pointer() || (op != AtomicOp::add && op != AtomicOp::subtract)) {
    return convert_implicitly(context, value, type, Purpose::passing);
  }
  value = value_of(context, value);
  value = value->type->is_pointer()
              ? convert(context, value, context.long_type)
              : convert_implicitly(context, value, context.long_type, Purpose::passing);
  if (!is_c11(call) || !require_stride(context, call.location, type)) return value;
  return make_binary(
      context, call.location, BinaryOp::multiply, value,
      context.make_integer(call.location, context.long_type, type->pointee()->size()));
}

Atomic* make_atomic(const Invocation& call, const Expr* pointer, const Expr* expected,
                    const Expr* value) {
  Context& context = call.context;
  const AtomicOp op = op_of(call);
  const bool is_test = op == AtomicOp::compare_and_swap_test || op == AtomicOp::compare_exchange;
  const Type* type = !pointer || op == AtomicOp::store ? context.void_type
                     : is_test                         ? context.bool_type
                                                       : value_type(context, pointer);
  auto* atomic = context.make<Atomic>(call.location, type, {pointer, expected, value});
  atomic->has_side_effects = true;
  atomic->op = op;
  atomic->yields_new_value = call.info.variant & atomic_yields_new_value;
  atomic->pointer = pointer;
  atomic->expected = expected;
  atomic->value = value;
  return atomic;
}

// The order is the first `int` parameter. One that is not a constant gets the strongest.
const Expr* with_order(const Invocation& call, Atomic* atomic) {
  const Expr* result = atomic;
  const std::size_t order_index = call.info.signature.find('i') - 1;
  for (std::size_t i = call.info.signature.find_first_of("bi", 1) - 1; i < call.arguments.size();
       ++i) {
    const Expr* argument = call.argument(i);
    const auto order = evaluate_integer(*argument, call.context.target, Folding::optional);
    if (i == order_index && order && *order <= static_cast<int>(MemoryOrder::sequential)) {
      atomic->order = static_cast<MemoryOrder>(*order);
    }
    result = make_sequence(call.context, argument, result);
  }
  return result;
}

const Expr* check_generic_atomic(const Invocation& call) {
  Context& context = call.context;
  const Location at = call.location;
  const Expr* first = call.argument(0);
  const uint64_t size = first->type->is_pointer() ? first->type->pointee()->size() : 0;
  const Expr* pointer = checked_pointer(call, as_integer_pointer(context, first, size));
  if (is_error(pointer)) return pointer;
  const auto address = [&](std::size_t index) {
    const Expr* other = call.argument(index);
    if (other->type->is_pointer()) {
      const Type* wanted =
          context.types.qualified(value_type(context, first), other->type->pointee()->qualifiers());
      other =
          convert_implicitly(context, other, context.types.pointer_to(wanted), Purpose::passing);
    }
    return as_integer_pointer(context, other, size);
  };
  const auto object = [&](std::size_t index) {
    return make_dereference(context, at, address(index));
  };
  const auto store_result = [&](std::size_t index, Atomic* atomic) {
    return convert(context, make_assignment(context, at, object(index), with_order(call, atomic)),
                   context.void_type);
  };
  switch (op_of(call)) {
    case AtomicOp::load: return store_result(1, make_atomic(call, pointer, nullptr, nullptr));
    case AtomicOp::store:
      return with_order(call, make_atomic(call, pointer, nullptr, value_of(context, object(1))));
    case AtomicOp::exchange:
      return store_result(2, make_atomic(call, pointer, nullptr, value_of(context, object(1))));
    default:
      return with_order(call, make_atomic(call, pointer, address(1), value_of(context, object(2))));
  }
}

}  // namespace

const Expr* check_sync(const Invocation& call) {
  Context& context = call.context;
  const Expr* pointer = checked_pointer(call, call.argument(0));
  if (is_error(pointer)) return pointer;
  const Type* type = value_type(context, pointer);
  const auto operand = [&](std::size_t index) {
    return operand_for(call, type, call.arguments[index]);
  };
  switch (op_of(call)) {
    case AtomicOp::store: {
      const Expr* zero =
          convert(context, context.make_integer(call.location, context.int_type, 0), type);
      Atomic* release = make_atomic(call, pointer, nullptr, zero);
      release->order = MemoryOrder::release;
      return release;
    }
    case AtomicOp::compare_and_swap:
    case AtomicOp::compare_and_swap_test: {
      const Expr* expected = operand(1);
      return make_atomic(call, pointer, expected, operand(2));
    }
    default: return make_atomic(call, pointer, nullptr, operand(1));
  }
}

const Expr* check_atomic(const Invocation& call) {
  if (call.info.variant & atomic_through_pointers) return check_generic_atomic(call);
  Context& context = call.context;
  const Expr* pointer = checked_pointer(call, call.argument(0));
  if (is_error(pointer)) return pointer;
  const Type* type = value_type(context, pointer);
  const Expr* expected = nullptr;
  if (op_of(call) == AtomicOp::compare_exchange) {
    expected = call.argument(1);
    const uint32_t space =
        expected->type->is_pointer() ? expected->type->pointee()->qualifiers().address_space : 0;
    expected = convert_implicitly(
        context, expected,
        context.types.pointer_to(context.types.qualified(type, {.address_space = space})),
        Purpose::passing);
  }
  const Expr* value = op_of(call) == AtomicOp::load
                          ? nullptr
                          : operand_for(call, type, call.arguments[expected ? 2 : 1]);
  return with_order(call, make_atomic(call, pointer, expected, value));
}

const Expr* check_atomic_flag(const Invocation& call) {
  Context& context = call.context;
  const Expr* pointer = as_integer_pointer(context, call.argument(0), 1);
  if (is_error(pointer)) return pointer;
  const Expr* value = context.make_integer(call.location, value_type(context, pointer),
                                           op_of(call) == AtomicOp::exchange);
  return convert(context, with_order(call, make_atomic(call, pointer, nullptr, value)),
                 call.result_type());
}

const Expr* check_atomic_init(const Invocation& call) {
  Context& context = call.context;
  const Expr* pointer = checked_pointer(call, call.argument(0));
  if (is_error(pointer)) return pointer;
  types::Qualifiers qualifiers = pointer->type->pointee()->qualifiers();
  qualifiers.is_atomic = false;
  pointer = convert(
      context, pointer,
      context.types.pointer_to(context.types.qualified(value_type(context, pointer), qualifiers)));
  const Expr* target = make_dereference(context, call.location, pointer);
  return convert(context, make_assignment(context, call.location, target, call.arguments[1]),
                 context.void_type);
}

const Expr* check_fence(const Invocation& call) {
  Atomic* fence = make_atomic(call, nullptr, nullptr, nullptr);
  return call.arguments.empty() ? fence : with_order(call, fence);
}

const Expr* check_lock_free(const Invocation& call) {
  const auto size = call.context.require_integer(call.argument(0));
  if (!size) return call.context.error_at(call.location);
  return call.context.make_integer(call.location, call.result_type(),
                                   *size <= 8 && std::has_single_bit(*size));
}

}  // namespace osmia::syntax
