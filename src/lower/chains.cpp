#include "lower/chains.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "support/fatal.h"

namespace osmia::lower {
namespace {

using types::CoreKind;
using types::TypeKind;

const Type* without_qualifiers(const Type* type) {
  while (type->kind() == TypeKind::qualified || type->kind() == TypeKind::tagged) {
    type = type->inner();
  }
  return type;
}

// A field, and the bytes that a loader tells the program to read for it.
struct Unit {
  uint64_t offset;
  uint64_t size;
  uint64_t first_bit;  // within those bytes
  uint64_t width;
};

// As in libbpf: a bit-field's unit is its declared type, aligned, and doubled until it fits.
Unit unit_of(const Place& place) {
  const uint64_t own_bits = place.is_bit_field() ? place.member->bit_offset : 0;
  const uint64_t bit = place.chain ? place.chain->bit_offset : 8 * place.offset + own_bits;
  uint64_t size = place.type->size();
  if (!place.is_bit_field()) return {bit / 8, size, 0, 8 * size};
  const uint64_t width = place.member->bit_width;
  while (size < 8 && bit % (8 * size) + width > 8 * size) size *= 2;
  return {bit / (8 * size) * size, size, bit % (8 * size), width};
}

}  // namespace

bool can_be_root(const Type* type) {
  return type->is_record() &&
         (type->record()->name || without_qualifiers(type)->kind() == TypeKind::typedef_);
}

bool is_valid_step(const Place& array, int64_t index) {
  const uint64_t length = array.type->array()->length();
  const bool is_flexible =
      length == 0 && array.record && array.member == &array.record->members().back();
  return index >= 0 && index <= INT32_MAX && (is_flexible || static_cast<uint64_t>(index) < length);
}

Place Chains::start(const Place& record, uint32_t index) {
  const uint64_t distance = record.type->size() * index;
  Place place = record;
  place.chain = arena_.make<Chain>(nullptr, without_qualifiers(record.type), index, 8 * distance);
  place.alignment = alignment_at(record.alignment, distance);
  return place;
}

Place Chains::extend(const Place& place, const Type* type, uint32_t index, uint64_t bit_distance) {
  const Chain& chain = *place.chain;
  Place result = place.part(type, 0);
  result.chain = arena_.make<Chain>(&chain, chain.root, index, chain.bit_offset + bit_distance);
  result.alignment = alignment_at(place.alignment, bit_distance / 8);
  return result;
}

Place Chains::member(Place record, const types::Member& member) {
  if (!record.chain) record = start(record, 0);
  return extend(record, member.type, record.type->record()->position_of(member), member.bit_offset);
}

Place Chains::element(const Place& array, const Type* element, uint32_t index) {
  return extend(array, element, index, 8 * element->size() * index);
}

ir::RelocationId Chains::relocation(const Place& place, CoreKind kind) {
  boost::container::small_vector<uint32_t, 16> access;
  for (const Chain* step = place.chain; step; step = step->previous) access.push_back(step->index);
  std::reverse(access.begin(), access.end());
  return relocations_.intern(
      {kind, place.chain->root, {access.data(), access.size()}, local_value(place, kind)});
}

uint64_t Chains::local_value(const Place& place, CoreKind kind) const {
  const Unit unit = unit_of(place);
  switch (kind) {
    case CoreKind::field_offset: return unit.offset;
    case CoreKind::field_size: return unit.size;
    case CoreKind::field_exists: return 1;
    case CoreKind::field_signed: return place.type->is_signed();
    case CoreKind::field_left_shift:
      return big_endian_ ? 64 - 8 * unit.size + unit.first_bit : 64 - unit.first_bit - unit.width;
    case CoreKind::field_right_shift: return 64 - unit.width;
    default: internal_error("not a question about a field");
  }
}

bool Chains::fits_one_word(const Place& place) {
  const Unit unit = unit_of(place);
  return unit.size <= 8 && unit.first_bit + unit.width <= 8 * unit.size;
}

}  // namespace osmia::lower
