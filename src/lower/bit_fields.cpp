// Bit-fields: at their local position, or at the one that the loader finds.

#include <algorithm>
#include <bit>

#include "lower/memory.h"

namespace osmia::lower {
namespace {

using types::CoreKind;
constexpr ir::Type i64 = ir::Type::i64;

// Whether bytes of the record belong to an ordinary member beside the bit-field. Another CPU may
// be writing them.
bool holds_other_member(const Place& place, uint64_t begin, uint64_t end) {
  if (!place.record || place.record->is_union) return false;
  const auto members = place.record->members();
  const types::Member* first = place.member;
  while (first != members.data() && first->bit_offset > 8 * begin) --first;
  for (const types::Member& member : members.subspan(first - members.data())) {
    if (member.offset() >= end) break;
    if (!member.is_bit_field() && member.offset() + member.type->size() > begin) return true;
  }
  return false;
}

// Keeps the low `width` bits of a word of `type`.
Word cut(Word word, ir::Type type, uint64_t width, bool is_signed) {
  const uint64_t surplus = ir::width_of(type) - width;
  if (surplus == 0) return word;
  return is_signed ? (word << surplus).shift_right(true, surplus) : word & low_bits(width);
}

// A field of a 128-bit type is never relocated, so its value only has to exist.
Scalar from_word(Builder& builder, const Type* type, Value word) {
  return {normalize(builder, type, word), is_wide(type) ? word : Value()};
}

constexpr std::string_view spans_words =
    "this bit-field cannot be relocated: it does not lie within one aligned 64-bit word";

}  // namespace

// One access, and the part of a field that it holds.
struct Memory::Piece {
  uint64_t start;
  unsigned size;
  uint64_t width;
  uint64_t position_in_piece;  // these two from the least significant bit
  uint64_t position_in_field;
};

template <class Visit>
void Memory::for_each_piece(const Bits& bits, Visit visit) const {
  const uint64_t last = bits.first + bits.width;
  for (uint64_t start = bits.begin; start < bits.end;) {
    const unsigned size = std::bit_floor(std::min(bits.end - start, alignment_at(8, start)));
    const uint64_t low = std::max(8 * start, bits.first);
    const uint64_t high = std::min(8 * (start + size), last);
    visit(Piece{start, size, high - low, big_endian_ ? 8 * (start + size) - high : low - 8 * start,
                big_endian_ ? last - high : low - bits.first});
    start += size;
  }
}

// The field's low 64 bits, or the rest. It is accessed as the smallest aligned word that holds it,
// if that is sure to lie in the record, and otherwise only in its own bytes.
Memory::Bits Memory::half_of(const Place& place, bool is_high, bool is_store) const {
  const types::Member& member = *place.member;
  const uint64_t low_width = std::min<uint64_t>(member.bit_width, 64);
  const uint64_t width = is_high ? member.bit_width - low_width : low_width;
  const uint64_t first =
      member.bit_offset + (is_high == big_endian_ ? 0 : member.bit_width - width);
  const Bits exact{first, width, first / 8, (first + width + 7) / 8};
  for (uint64_t size = 1; size <= std::min(member.alignment(), 8U); size *= 2) {
    const uint64_t begin = exact.begin / size * size;
    if (begin + size < exact.end) continue;
    if (is_store && holds_other_member(place, begin, begin + size)) break;
    return {first, width, begin, begin + size};
  }
  return exact;
}

// The result is extended to 32 bits, or to 64 if there are more than 32.
Value Memory::load_bits(const Place& record, const Bits& bits, bool is_signed) {
  const ir::Type type = bits.width > 32 ? i64 : ir::Type::i32;
  Value result;
  for_each_piece(bits, [&](const Piece& piece) {
    const ir::Type piece_type = integer_type(piece.size);
    Word part(builder_, piece_type, load_word(record, piece.start, piece.size, piece_type));
    if (piece.position_in_piece) part = part >> piece.position_in_piece;
    if (piece.position_in_piece + piece.width < 8 * piece.size) part = part & low_bits(piece.width);
    const bool widens = type == i64 && piece_type != i64;
    part = {builder_, type, widens ? builder_.extend(false, i64, part, 4) : part};
    if (piece.position_in_field) part = part << piece.position_in_field;
    result = result ? part | result : part;
  });
  return is_signed ? cut({builder_, type, result}, type, bits.width, true) : result;
}

void Memory::store_bits(const Place& record, const Bits& bits, Value value) {
  for_each_piece(bits, [&](const Piece& piece) {
    const ir::Type type = integer_type(piece.size);
    Word part(builder_, bits.width > 32 ? i64 : ir::Type::i32, value);
    if (piece.position_in_field) part = part >> piece.position_in_field;
    const bool widens = type == i64 && bits.width <= 32;
    part = {builder_, type, widens ? builder_.extend(false, i64, part, 4) : part};
    if (piece.width < 8 * piece.size) {
      part = part & low_bits(piece.width);
      if (piece.position_in_piece) part = part << piece.position_in_piece;
      const uint64_t field = low_bits(piece.width) << piece.position_in_piece;
      const Word old(builder_, type, load_word(record, piece.start, piece.size, type));
      part = (old & (low_bits(8 * piece.size) & ~field)) | part;
    }
    store_word(record, piece.start, piece.size, type, part);
  });
}

Value Memory::relocated(const Place& place, CoreKind kind) {
  return builder_.append(
      {.op = Op::relocated, .type = i64, .index = chains_.relocation(place, kind).index()});
}

// Calls `visit(unit, size)` on one path for each size that the loader may give, and merges the
// values. The verifier sees a constant size, and follows only its path. The offset stays out of
// the accesses, which libbpf would try to resize where the field is not a bit-field.
template <class Visit>
Value Memory::for_unit_size(const Place& place, Visit visit) {
  Place unit = place.part(place.type, 0);
  unit.chain = nullptr;
  unit.in_bounds = false;
  unit.base =
      builder_.binary(Op::add, ir::Type::ptr, place.base, relocated(place, CoreKind::field_offset));
  const Value size = relocated(place, CoreKind::field_size);
  const BlockId done = builder_.add_block();
  const Value result = builder_.function().add_parameter(done, i64);
  for (const unsigned candidate : {1, 2, 4, 8}) {
    const BlockId matches = builder_.add_block();
    const BlockId next = builder_.add_block();
    if (candidate != 8) {
      builder_.branch({Condition::equal, i64, size, builder_.constant(i64, candidate)}, matches,
                      next);
    }
    builder_.join(matches);
    unit.alignment = candidate;
    builder_.jump(done, {visit(unit, candidate)});
    builder_.join(next);
  }
  builder_.join(done);
  return result;
}

Value Memory::load_relocated_bits(const Place& place) {
  if (!Chains::fits_one_word(place)) return builder_.unsupported(spans_words, i64);
  const Word unit(builder_, i64, for_unit_size(place, [&](const Place& at, unsigned size) {
                    return load_word(at, 0, size, i64);
                  }));
  const Word at_top = unit << relocated(place, CoreKind::field_left_shift);
  return at_top.shift_right(place.type->is_signed(), relocated(place, CoreKind::field_right_shift));
}

Value Memory::store_relocated_bits(const Place& place, Value value) {
  if (!Chains::fits_one_word(place)) return builder_.unsupported(spans_words);
  const Value left = relocated(place, CoreKind::field_left_shift);
  const Value right = relocated(place, CoreKind::field_right_shift);
  const bool is_narrow = place.type->size() <= 4;
  const Word given(builder_, i64,
                   is_narrow ? builder_.extend(place.type->is_signed(), i64, value, 4) : value);
  const Word at_top = given << right;
  const Word field = at_top >> left;
  const Word others = ~((given.constant(UINT64_MAX) << right) >> left);
  for_unit_size(place, [&](const Place& at, unsigned size) {
    const Word old(builder_, i64, load_word(at, 0, size, i64));
    store_word(at, 0, size, i64, (old & others) | field);
    return builder_.function().undefined();
  });
  return at_top.shift_right(place.type->is_signed(), right);
}

Scalar Memory::load_bit_field(const Place& place) {
  const bool is_signed = place.type->is_signed();
  const unsigned width = place.member->bit_width;
  if (place.chain) return from_word(builder_, place.type, load_relocated_bits(place));
  Value low = load_bits(place, half_of(place, false, false), is_signed);
  if (place.type->size() <= 4) return {low};
  if (width <= 32) low = builder_.extend(is_signed, i64, low, 4);
  if (!is_wide(place.type)) return {low};
  if (width <= 64) {
    return {low, is_signed ? Value(Word(builder_, i64, low).sign()) : builder_.constant(i64, 0)};
  }
  const Value high = load_bits(place, half_of(place, true, false), is_signed);
  return {low, width - 64 <= 32 ? builder_.extend(is_signed, i64, high, 4) : high};
}

Scalar Memory::store_bit_field(const Place& place, Scalar value) {
  const bool is_signed = place.type->is_signed();
  const unsigned width = place.member->bit_width;
  if (place.chain) return from_word(builder_, place.type, store_relocated_bits(place, value.low));
  store_bits(place, half_of(place, false, true), value.low);
  if (width > 64) store_bits(place, half_of(place, true, true), value.high);
  if (width > 64) return {value.low, cut({builder_, i64, value.high}, i64, width - 64, is_signed)};
  const ir::Type type = register_type(place.type);
  const Word low = cut({builder_, type, value.low}, type, width, is_signed);
  if (!is_wide(place.type)) return {low};
  return {low, is_signed ? low.sign() : low.constant(0)};
}

}  // namespace osmia::lower
