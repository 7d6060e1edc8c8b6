#include <algorithm>
#include <bit>

#include "opt/build/constant_data.h"
#include "opt/build/expand.h"

namespace osmia::opt {
namespace {

using ir::Condition;
using ir::Op;
using ir::Type;
using ir::Value;

// A transfer of more accesses than this becomes a loop, of so many accesses a trip.
constexpr uint64_t max_straight_accesses = 128;
constexpr uint64_t accesses_per_trip = 16;
constexpr uint64_t max_folded_bytes = 1024;

ir::Instruction access(Op op, Value base, int64_t offset, unsigned size) {
  return {.op = op,
          .type = size == 8 ? Type::i64 : Type::i32,
          .size = static_cast<uint8_t>(size),
          .alignment = static_cast<uint8_t>(size),
          .a = base,
          .offset = static_cast<int32_t>(offset)};
}

// Splits an access into aligned pieces. `visit` gets each, and how far left its bytes are shifted.
template <class Visit>
void for_each_piece(const Builder& builder, const ir::Instruction& whole, Visit visit) {
  for (unsigned done = 0; done < whole.size;) {
    const unsigned known =
        builder.alignment_of(whole.a, whole.offset + done, alignment_at(whole.alignment, done));
    const unsigned size = std::min(known, std::bit_floor(whole.size - done));
    ir::Instruction piece = access(whole.op, whole.a, whole.offset + done, size);
    piece.flags = whole.flags;
    visit(piece, 8 * (builder.target().big_endian ? whole.size - done - size : done));
    done += size;
  }
}

// The loader resizes a relocated access, so that has to stay whole.
bool stays_whole(const Builder& builder, ir::Instruction& instruction) {
  builder.fold_offset(instruction);
  return builder.alignment_of(instruction.a, instruction.offset, instruction.alignment) >=
             instruction.size ||
         instruction.relocation();
}

class Transfer {
 public:
  Transfer(Builder& builder, const ir::Instruction& instruction)
      : builder_(builder), instruction_(instruction), is_copy_(instruction.op == Op::copy) {}

  void expand(bool is_backward);

 private:
  unsigned alignment(Value destination, Value source, uint64_t offset) const;
  Value repeated_byte(unsigned size);
  void move_bytes(Value destination, Value source, uint64_t begin, uint64_t end, bool is_backward);
  void loop(Value length, uint64_t step, bool is_backward);

  Builder& builder_;
  ir::Instruction instruction_;
  bool is_copy_;
  bool folds_reads_ = false;  // the source is constant data
};

unsigned Transfer::alignment(Value destination, Value source, uint64_t offset) const {
  const unsigned declared = alignment_at(std::max<unsigned>(instruction_.alignment, 1), offset);
  const unsigned written = builder_.alignment_of(destination, offset, declared);
  const bool is_read = is_copy_ && !folds_reads_;
  return is_read ? std::min(written, builder_.alignment_of(source, offset, declared)) : written;
}

Value Transfer::repeated_byte(unsigned size) {
  const Value byte = builder_.zero_extend(instruction_.b, 1);
  return builder_.binary(Op::mul, Type::i64, byte, low_bits(8 * size) / 0xff);
}

void Transfer::move_bytes(Value destination, Value source, uint64_t begin, uint64_t end,
                          bool is_backward) {
  std::vector<std::pair<uint64_t, unsigned>> pieces;
  for (uint64_t offset = begin; offset < end; offset += pieces.back().second) {
    pieces.emplace_back(offset, std::min<uint64_t>(alignment(destination, source, offset),
                                                   std::bit_floor(end - offset)));
  }
  if (is_backward) std::reverse(pieces.begin(), pieces.end());
  for (const auto& [offset, size] : pieces) {
    ir::Instruction load = access(Op::load, source, offset, size);
    ir::Instruction store = access(Op::store, destination, offset, size);
    load.flags.is_volatile = store.flags.is_volatile = instruction_.flags.is_volatile;
    load.alignment = folds_reads_ ? 1 : size;
    store.b = is_copy_ ? expand_load(builder_, load) : repeated_byte(size);
    builder_.store(store);
  }
}

// `length` is a multiple of `step`.
void Transfer::loop(Value length, uint64_t step, bool is_backward) {
  const Value zero = builder_.constant(0);
  builder_.forget({instruction_.a});
  const Builder::LoopVariable variable{is_backward ? length : zero};
  const ir::BlockId header = builder_.begin_loop({&variable, 1}, {ir::Unrolling::Kind::never});
  const Value position = builder_.function()[header].parameters[0];
  Comparison more = is_backward ? Comparison{Condition::greater, Type::i64, position, zero}
                                : Comparison{Condition::less, Type::i64, position, length};
  auto [body, done] = builder_.fork(more);

  builder_.resume(std::move(body));
  const Value next = builder_.binary(Op::add, Type::i64, position, is_backward ? -step : step);
  const auto at = [&](Value base) {
    return builder_.binary(Op::add, Type::ptr, base, is_backward ? next : position);
  };
  move_bytes(at(instruction_.a), is_copy_ ? at(instruction_.b) : Value(), 0, step, is_backward);
  builder_.repeat_loop(header, {next});
  builder_.resume(std::move(done));
}

void Transfer::expand(bool is_backward) {
  const Value destination = instruction_.a;
  const Value source = instruction_.b;
  const std::optional<uint64_t> length = builder_.constant_of(instruction_.c);
  if (!length) {
    instruction_.alignment = 1;
    return loop(instruction_.c, 1, is_backward);
  }
  const Value origin = facts::displacement_of(builder_.function(), source).base;
  folds_reads_ = is_copy_ && *length <= max_folded_bytes && constant_variable(builder_, origin);
  if (folds_reads_) return move_bytes(destination, source, 0, *length, is_backward);

  instruction_.alignment = alignment(destination, source, 0);
  if (*length <= max_straight_accesses * instruction_.alignment) {
    return move_bytes(destination, source, 0, *length, is_backward);
  }
  const uint64_t step = instruction_.alignment * accesses_per_trip;
  const uint64_t looped = *length - *length % step;
  const auto move_rest = [&] {
    const auto rest = [&](Value base) { return builder_.binary(Op::add, Type::ptr, base, looped); };
    move_bytes(rest(destination), is_copy_ ? rest(source) : Value(), 0, *length - looped,
               is_backward);
  };
  if (is_backward) move_rest();
  loop(builder_.constant(looped), step, is_backward);
  if (!is_backward) move_rest();
}

}  // namespace

Value expand_load(Builder& builder, ir::Instruction load) {
  if (stays_whole(builder, load)) return builder.load(load);
  if (const Value known = load.flags.is_volatile ? Value() : read_constant(builder, load))
    return known;
  const Type type = load.size <= 4 && builder.target().has_alu32() ? Type::i32 : Type::i64;
  Value whole = builder.constant(0);
  for_each_piece(builder, load, [&](const ir::Instruction& piece, unsigned shift) {
    const Value part = builder.binary(Op::shift_left, type, builder.load(piece), shift);
    // The verifier follows a sum, but not an `or`.
    whole = builder.binary(Op::add, type, whole, part);
  });
  return whole;
}

void expand_store(Builder& builder, ir::Instruction store) {
  if (stays_whole(builder, store)) return builder.store(store);
  const Type type = store.size <= 4 && builder.target().has_alu32() ? Type::i32 : Type::i64;
  for_each_piece(builder, store, [&](ir::Instruction piece, unsigned shift) {
    piece.b = shift ? builder.binary(Op::shift_right, type, store.b, shift) : store.b;
    builder.store(piece);
  });
}

void expand_transfer(Builder& builder, const ir::Instruction& transfer) {
  if (transfer.op == Op::fill || !transfer.flags.may_overlap ||
      !builder.provenance().may_overlap({transfer.a}, {transfer.b})) {
    return Transfer(builder, transfer).expand(false);
  }
  const facts::Displacement to = facts::displacement_of(builder.function(), transfer.a);
  const facts::Displacement from = facts::displacement_of(builder.function(), transfer.b);
  if (to.base == from.base) return Transfer(builder, transfer).expand(to.offset > from.offset);

  auto [above, below] = builder.fork({Condition::greater, Type::ptr, transfer.a, transfer.b});
  Arrival ends[2] = {{std::move(above)}, {std::move(below)}};
  for (Arrival& end : ends) {
    builder.resume(std::move(end.path));
    Transfer(builder, transfer).expand(&end == &ends[0]);
    end.path = builder.suspend();
  }
  builder.join(ends, {});
}

}  // namespace osmia::opt
