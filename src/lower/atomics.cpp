// Atomic builtins and _Atomic objects. BPF's fetching operations are fully ordered, so they also
// stand in for the fences, loads and stores that an instruction set lacks.

#include "lower/body.h"

namespace osmia::lower {
namespace {

using syntax::AtomicOp;
using syntax::MemoryOrder;

constexpr std::string_view wrong_size = "BPF's atomic operations work only on 32 and 64 bits";
constexpr std::string_view wrong_operation =
    "BPF has no such atomic operation; it has add, subtract, and, or, xor and exchange";

std::optional<BinaryOp> binary_op(AtomicOp op) {
  switch (op) {
    case AtomicOp::add: return BinaryOp::add;
    case AtomicOp::subtract: return BinaryOp::subtract;
    case AtomicOp::bit_and: return BinaryOp::bit_and;
    case AtomicOp::bit_or: return BinaryOp::bit_or;
    case AtomicOp::bit_xor: return BinaryOp::bit_xor;
    default: return std::nullopt;
  }
}

struct Update {
  Op atomic, plain;
};

std::optional<Update> update_of(BinaryOp op) {
  switch (op) {
    case BinaryOp::add:
    case BinaryOp::subtract: return Update{Op::atomic_add, Op::add};
    case BinaryOp::bit_and: return Update{Op::atomic_and, Op::bit_and};
    case BinaryOp::bit_or: return Update{Op::atomic_or, Op::bit_or};
    case BinaryOp::bit_xor: return Update{Op::atomic_xor, Op::bit_xor};
    default: return std::nullopt;
  }
}

}  // namespace

Scalar BodyLowering::read(const Place& place) {
  return place.is_atomic() ? load_atomically(place, MemoryOrder::sequential) : memory_.load(place);
}

Scalar BodyLowering::write(const Place& place, Scalar value) {
  if (!place.is_atomic()) return memory_.store(place, value);
  store_atomically(place, value, MemoryOrder::sequential);
  return value;
}

Scalar BodyLowering::lower_atomic(const syntax::Atomic& atomic) {
  if (atomic.op == AtomicOp::fence || atomic.op == AtomicOp::signal_fence) {
    if (atomic.order != MemoryOrder::relaxed) fence(atomic.op == AtomicOp::fence);
    return {};
  }
  const Place place = memory_.settle(pointee_of(*atomic.pointer));
  if (atomic.op == AtomicOp::load) return load_atomically(place, atomic.order);
  if (atomic.expected) return compare_and_swap(atomic, place);
  const Scalar value = value_of(*atomic.value);
  if (atomic.op == AtomicOp::store) {
    store_atomically(place, value, atomic.order);
    return {};
  }
  if (atomic.op == AtomicOp::exchange) {
    return emit_atomic(Op::atomic_exchange, place, atomic.order, value.low);
  }
  const std::optional<BinaryOp> op = binary_op(atomic.op);
  if (!op) return lower_unsupported(wrong_operation, atomic.type);
  return update_atomically(place, *op, value.low, atomic.order, atomic.yields_new_value);
}

Scalar BodyLowering::load_atomically(const Place& place, MemoryOrder order) {
  const Type* type = place.type;
  const bool is_ordered = order != MemoryOrder::relaxed;
  if (is_wide(type) || (is_ordered && !environment_.target.has_acquire_release())) {
    return emit_atomic(Op::atomic_add, place, order, builder_.constant(register_type(type), 0));
  }
  ir::Instruction load = memory_.access(Op::load, register_type(type), place, type->size());
  load.alignment = load.size;
  load.flags.is_volatile = true;
  load.flags.is_ordered = is_ordered;
  return {normalize(builder_, type, builder_.append(load))};
}

// A sequentially consistent store is an exchange, which lets such a load be one that acquires.
void BodyLowering::store_atomically(const Place& place, Scalar value, MemoryOrder order) {
  const Type* type = place.type;
  const bool is_ordered = order != MemoryOrder::relaxed;
  if (is_wide(type) || order == MemoryOrder::sequential ||
      (is_ordered && !environment_.target.has_acquire_release())) {
    emit_atomic(Op::atomic_exchange, place, order, value.low);
    return;
  }
  ir::Instruction store = memory_.access(Op::store, register_type(type), place, type->size());
  store.b = value.low;
  store.alignment = store.size;
  store.flags.is_volatile = true;
  store.flags.is_ordered = is_ordered;
  builder_.append(store);
}

Scalar BodyLowering::update_atomically(const Place& place, BinaryOp op, Value operand,
                                       MemoryOrder order, bool yields_new_value) {
  const std::optional<Update> update = update_of(op);
  if (!update || place.type->is_floating()) return lower_unsupported(wrong_operation, place.type);
  if (op == BinaryOp::subtract)
    operand = builder_.negate(integer_type(place.type->size()), operand);
  Scalar value = emit_atomic(update->atomic, place, order, operand);
  if (yields_new_value) {
    value.low = builder_.binary(update->plain, register_type(place.type), value.low, operand);
  }
  return value;
}

Scalar BodyLowering::compare_and_swap(const syntax::Atomic& atomic, const Place& place) {
  const bool is_indirect = atomic.op == AtomicOp::compare_exchange;
  Place holder;
  if (is_indirect) holder = memory_.settle(pointee_of(*atomic.expected)).part(place.type, 0);
  Scalar expected = is_indirect ? Scalar{} : value_of(*atomic.expected);
  const Value desired = value_of(*atomic.value).low;
  if (is_indirect) expected = memory_.load(holder);
  const Scalar old_value =
      emit_atomic(Op::atomic_compare_exchange, place, atomic.order, desired, expected.low);
  if (atomic.op == AtomicOp::compare_and_swap) return old_value;
  const Test swapped{Condition::equal, register_type(place.type), old_value.low, expected.low};
  if (!is_indirect) return {builder_.truth(swapped)};

  Merge merge(builder_, atomic.type);
  const BlockId succeeded = builder_.add_block();
  const BlockId failed = builder_.add_block();
  builder_.branch(swapped, succeeded, failed);
  builder_.join(succeeded);
  merge.arrive_with(integer_constant(builder_, atomic.type, 1));
  builder_.join(failed);
  memory_.store(holder, old_value);
  merge.arrive_with(integer_constant(builder_, atomic.type, 0));
  return merge.finish();
}

Scalar BodyLowering::emit_atomic(Op op, const Place& place, MemoryOrder order, Value b, Value c) {
  const uint64_t size = place.type->size();
  if (size != 4 && size != 8) return lower_unsupported(wrong_size, place.type);
  ir::Instruction instruction = memory_.access(op, register_type(place.type), place, size);
  instruction.alignment = size;
  instruction.flags.is_relaxed = order == MemoryOrder::relaxed;
  instruction.b = b;
  instruction.c = c;
  return {builder_.append(instruction)};
}

Scalar BodyLowering::assign_atomically(const syntax::CompoundAssign& assignment,
                                       const Place& target, Scalar operand) {
  BinaryOp op = assignment.op;
  if (assignment.computation_type->is_floating()) {
    return lower_unsupported(wrong_operation, target.type);
  }
  if (target.type->is_pointer()) {
    operand.low =
        builder_.binary(Op::mul, ir::Type::i64, operand.low, target.type->pointee()->size());
    op = op == BinaryOp::pointer_add ? BinaryOp::add : BinaryOp::subtract;
  }
  return update_atomically(target, op, operand.low, MemoryOrder::sequential,
                           !assignment.yields_old_value);
}

void BodyLowering::fence(bool orders_cpu) {
  if (!orders_cpu) {
    emit_assembly({.is_volatile = true, .touches_memory = true}, {});
    return;
  }
  Place scratch = add_temporary(environment_.types.integer_of_size(8, false));
  scratch.is_volatile = true;
  const Value zero = builder_.constant(ir::Type::i64, 0);
  memory_.store(scratch, {zero});
  emit_atomic(Op::atomic_exchange, scratch, MemoryOrder::sequential, zero);
  fence(false);
}

}  // namespace osmia::lower
