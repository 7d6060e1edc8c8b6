#include <bit>

#include "ir/evaluate.h"
#include "opt/build/rewrites.h"

namespace osmia::opt {
namespace {

using ir::Condition;
using ir::Op;
using ir::Type;
using ir::Value;

bool is_equality(Condition condition) {
  return condition == Condition::equal || condition == Condition::not_equal;
}

// Whether the value is the address of an object that is sure to exist.
bool is_object(const Builder& builder, Value value) {
  const ir::Instruction origin = builder[value];
  if (origin.op != Op::symbol_address) return origin.op == Op::slot_address;
  const ir::Symbol& symbol = builder.context().module[origin.symbol()];
  return symbol.linkage != ir::Linkage::weak && !symbol.alias_of &&
         symbol.variable.address_space == 0;
}

std::optional<bool> compare_addresses(const Builder& builder, const Comparison& comparison) {
  const facts::Displacement a = facts::displacement_of(builder.function(), comparison.a);
  const facts::Displacement b = facts::displacement_of(builder.function(), comparison.b);
  const bool is_equal = comparison.condition == Condition::equal;
  if (!is_equality(comparison.condition)) {
    if (a.base != b.base || !is_object(builder, a.base) ||
        comparison.condition >= Condition::any_bits) {
      return std::nullopt;
    }
    constexpr uint64_t anywhere = uint64_t{1} << 40;
    return holds(comparison.condition, Type::i64, anywhere + a.offset, anywhere + b.offset);
  }
  if (a.base == b.base) return (a.offset == b.offset) == is_equal;
  // A pointer into a map's value is null only if the lookup's result is.
  const Value root = builder.provenance().root(comparison.a);
  if (root != comparison.a && builder.constant_of(comparison.b) == 0 &&
      builder.provenance().region(root) == facts::Region::map &&
      builder.decide_as_is({Condition::not_equal, Type::ptr, root, comparison.b}) == true) {
    return !is_equal;
  }
  if (is_object(builder, a.base) && a.offset >= 0) {
    const bool is_other_object = a.offset == 0 && is_object(builder, comparison.b);
    if (builder.constant_of(comparison.b) == 0 || is_other_object) return !is_equal;
  }
  return std::nullopt;
}

// Without 32-bit jumps, both sides are extended, in whichever way costs less.
void widen(Builder& builder, Comparison& comparison) {
  const auto is_sign_extended = [&](Value value) {
    return builder.range(value).interval(Type::i64).fits_signed(32);
  };
  comparison.type = Type::i64;
  if (is_sign_extended(comparison.a) && is_sign_extended(comparison.b)) return;
  const std::optional<uint64_t> limit = builder.constant_of(comparison.b);
  if (comparison.condition >= Condition::any_bits && limit && *limit <= INT32_MAX) return;
  for (Value* side : {&comparison.a, &comparison.b}) {
    *side = is_signed(comparison.condition) ? builder.sign_extend(*side, 4)
                                            : builder.zero_extend(*side, 4);
  }
}

// Compares the low halves where that saves an extension or a long constant, and where whatever is
// learned can be extended again without loss.
bool narrow(Builder& builder, Comparison& comparison, uint64_t limit) {
  const ir::Instruction inner = builder[comparison.a];
  const Condition condition = comparison.condition;
  bool is_same = false;
  if (facts::extends_low_half(inner) && builder.can_bypass(comparison.a) &&
      !builder.knowledge().is_pinned(comparison.a)) {
    const bool tests_sign = limit == 0 && (condition == Condition::signed_less ||
                                           condition == Condition::signed_greater_equal);
    is_same = inner.op == Op::sign_extend
                  ? fits_signed(limit, 32) && (!is_signed(condition) || tests_sign)
                  : limit <= UINT32_MAX && is_equality(condition);
  }
  is_same |= limit > INT32_MAX && limit <= UINT32_MAX && !is_signed(condition) &&
             builder.range(comparison.a).has_zero_upper_half();
  if (is_same) comparison.type = Type::i32;
  return is_same;
}

// A register that holds a small signed number will be used without an extension, so the verifier
// has to learn about all of it.
bool keep_whole(Builder& builder, Comparison& comparison, uint64_t limit) {
  const Range& range = builder.range(comparison.a);
  if (comparison.condition >= Condition::any_bits || range.has_zero_upper_half() ||
      !range.interval(Type::i64).fits_signed(32)) {
    return false;
  }
  comparison.type = Type::i64;
  comparison.b = builder.constant(sign_extend(limit, 32));
  return true;
}

// Looks through what only changes the form of a value that is tested for equality.
bool look_through(Builder& builder, Comparison& comparison, uint64_t limit) {
  const ir::Instruction inner = builder[comparison.a];
  const bool is_equal = comparison.condition == Condition::equal;
  if (inner.op == Op::compare && limit <= 1) {
    const Condition condition =
        is_equal == (limit == 1) ? inner.condition : inverse(inner.condition);
    comparison = {condition, inner.type, builder.refresh(inner.a), builder.refresh(inner.b)};
    return true;
  }
  const uint64_t visible = low_bits(width_of(comparison.type));
  if (inner.op == Op::byte_swap && low_bits(8 * inner.size) <= visible &&
      limit <= low_bits(8 * inner.size) && builder.true_bits(inner.a) <= low_bits(8 * inner.size)) {
    comparison.a = inner.a;
    comparison.b = builder.constant(__builtin_bswap64(limit) >> (64 - 8 * inner.size));
    return true;
  }
  if (inner.op == Op::bit_xor && builder.constant_of(inner.b) == 1 &&
      builder.range(inner.a).bits() == 1) {
    comparison.a = inner.a;
    comparison.b = builder.constant(limit ^ 1);
    return true;
  }
  // The verifier follows the test of one bit on both ways, as it does not with `!= 0`.
  const uint64_t mask = inner.op == Op::bit_and ? builder.constant_of(inner.b).value_or(0) : 0;
  if (std::has_single_bit(mask) && mask <= INT32_MAX && (limit == 0 || limit == mask)) {
    const Condition condition = is_equal == (limit == 0) ? Condition::no_bits : Condition::any_bits;
    comparison = {condition, Type::i64, builder.refresh(inner.a), inner.b};
    return true;
  }
  return false;
}

// Bytes that are extended alike are equal whichever way that is done, and a load clears for free.
bool drop_sign_extensions(Builder& builder, Comparison& comparison) {
  const ir::Instruction first = builder[comparison.a];
  if (first.op != Op::sign_extend || first.size > 2 || !builder.can_bypass(comparison.a) ||
      width_of(first.type) < width_of(comparison.type)) {
    return false;
  }
  const ir::Instruction second = builder[comparison.b];
  const bool is_alike =
      second.op == Op::constant
          ? fits_signed(sign_extend(second.bits(), width_of(comparison.type)), 8 * first.size)
          : second.op == first.op && second.size == first.size && second.type == first.type &&
                builder.can_bypass(comparison.b);
  // A mask would take the check away from the value that the source goes on to use.
  if (!is_alike || builder.visible_bits(first.a) > low_bits(8 * first.size)) return false;
  comparison.a = builder.zero_extend(first.a, first.size);
  comparison.b =
      builder.zero_extend(second.op == Op::constant ? comparison.b : second.a, first.size);
  return true;
}

// Compares x in place of `x + c`, which is then worked out anew from the checked x.
bool move_offset(Builder& builder, Comparison& comparison, uint64_t limit) {
  const ir::Instruction sum = builder[comparison.a];
  if (!is_signed(comparison.condition) || sum.type != comparison.type ||
      !builder.hides_bound(comparison.a)) {
    return false;
  }
  const int64_t bound = sign_extend(limit, width_of(sum.type));
  const int64_t offset = sign_extend(*builder.constant_of(sum.b), width_of(sum.type));
  if (!fits_signed(bound, 30) || !fits_signed(offset, 30)) return false;
  comparison.a = sum.a;
  comparison.b = builder.constant(bound - offset);
  return true;
}

// Only an unsigned comparison shows the verifier how long a packet is, yet programs write
// `(long)(header + 1) > (long)end`. Both come from 32-bit fields, so the sign makes no difference.
void compare_packet_pointers_unsigned(Builder& builder, Comparison& comparison) {
  const auto is_near_field = [&](Value side) {
    const auto [base, offset] = facts::displacement_of(builder.function(), side);
    return offset >= 0 && builder[base].op == Op::load && builder[base].size == 4;
  };
  const auto is_pointer = [&](Value side) { return builder[side].type == Type::ptr; };
  const auto is_small = [&](Value side) {
    return is_near_field(side) || builder.range(side).is_nonnegative(Type::i64);
  };
  auto& [condition, type, a, b] = comparison;
  if (!(is_pointer(a) || is_pointer(b)) || !is_small(a) || !is_small(b)) return;
  switch (condition) {
    case Condition::signed_less: condition = Condition::less; break;
    case Condition::signed_less_equal: condition = Condition::less_equal; break;
    case Condition::signed_greater: condition = Condition::greater; break;
    case Condition::signed_greater_equal: condition = Condition::greater_equal; break;
    default: break;
  }
}

}  // namespace

std::optional<bool> rewrite(Builder& builder, Comparison& comparison) {
  auto& [condition, type, a, b] = comparison;
  for (;;) {
    for (Value* side : {&a, &b}) {
      if (builder[*side].op == Op::undefined) *side = builder.constant(0);
      if (type == Type::i32) *side = builder.low_half(*side);
    }
    if (builder.constant_of(a) && !builder.constant_of(b)) {
      comparison = {mirrored(condition), type, b, a};
    }
    if (a == b && condition < Condition::any_bits) return holds(condition, type, 0, 0);
    if (type != Type::i32) {
      if (is_signed(condition)) compare_packet_pointers_unsigned(builder, comparison);
      if (const auto outcome = compare_addresses(builder, comparison)) return outcome;
    }

    const std::optional<uint64_t> limit = builder.constant_of(b);
    if (limit && builder.constant_of(a)) {
      return holds(condition, type, *builder.constant_of(a), *limit);
    }
    if (limit && is_equality(condition) &&
        look_through(builder, comparison, *limit & low_bits(width_of(type)))) {
      continue;
    }
    if (is_equality(condition) && drop_sign_extensions(builder, comparison)) continue;
    if (limit && move_offset(builder, comparison, *limit)) continue;
    if (limit && type == Type::i32 && keep_whole(builder, comparison, *limit)) return std::nullopt;
    if (type == Type::i32 && !builder.target().has_jump32()) {
      widen(builder, comparison);
    } else if (!(limit && type == Type::i64 && builder.target().has_jump32() &&
                 narrow(builder, comparison, *limit))) {
      return std::nullopt;
    }
  }
}

}  // namespace osmia::opt
