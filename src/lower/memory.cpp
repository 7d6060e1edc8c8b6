#include "lower/memory.h"

#include <algorithm>
#include <bit>

namespace osmia::lower {
namespace {

uint8_t capped(uint64_t alignment) { return std::min<uint64_t>(alignment, 8); }

}  // namespace

Place Memory::settle(Place place) {
  if (!place.chain || place.is_bit_field()) return place;
  if (place.offset) {
    place.base = builder_.binary(Op::add, ir::Type::ptr, place.base, place.offset);
    place.offset = 0;
  }
  const ir::RelocationId offset = chains_.relocation(place, types::CoreKind::field_offset);
  place.base = builder_.append(
      {.op = Op::field_address, .type = ir::Type::ptr, .a = place.base, .index = offset.index()});
  place.chain = nullptr;
  return place;
}

Value Memory::address_of(const Place& place) {
  const Place settled = settle(place);
  if (settled.offset == 0) return settled.base;
  return builder_.binary(Op::add, ir::Type::ptr, settled.base, settled.offset);
}

// The kernel accesses an arena only through a pointer that was cast to address space 0.
Place Memory::accessible(const Place& place) {
  Place result = place;
  result.base = builder_.cast_address_space(place.base, place.address_space, 0);
  result.address_space = 0;
  return settle(result);
}

ir::Instruction Memory::access(Op op, ir::Type type, const Place& place, unsigned size) {
  const Place target = accessible(place);
  const bool is_near = fits_signed(target.offset, 31);
  return {.op = op,
          .type = type,
          .size = static_cast<uint8_t>(size),
          .alignment = capped(target.alignment),
          .flags = {.is_volatile = target.is_volatile, .in_bounds = target.in_bounds},
          .a = is_near ? target.base : address_of(target),
          .offset = is_near ? static_cast<int32_t>(target.offset) : 0};
}

Value Memory::load_word(const Place& place, uint64_t distance, unsigned size, ir::Type type) {
  return builder_.append(access(Op::load, type, place.part(place.type, distance), size));
}

void Memory::store_word(const Place& place, uint64_t distance, unsigned size, ir::Type type,
                        Value value) {
  ir::Instruction store = access(Op::store, type, place.part(place.type, distance), size);
  store.b = value;
  builder_.append(store);
}

Scalar Memory::load(const Place& place) {
  const Place source = accessible(place);
  if (source.is_bit_field()) return load_bit_field(source);
  const Type* type = source.type;
  if (is_wide(type)) {
    return {load_word(source, big_endian_ ? 8 : 0, 8, ir::Type::i64),
            load_word(source, big_endian_ ? 0 : 8, 8, ir::Type::i64)};
  }
  const Value value = load_word(source, 0, type->size(), register_type(type));
  return {type->is_signed() ? normalize(builder_, type, value) : value};
}

Scalar Memory::store(const Place& place, Scalar value) {
  const Place target = accessible(place);
  if (target.is_bit_field()) return store_bit_field(target, value);
  if (is_wide(target.type)) {
    store_word(target, big_endian_ ? 8 : 0, 8, ir::Type::i64, value.low);
    store_word(target, big_endian_ ? 0 : 8, 8, ir::Type::i64, value.high);
  } else {
    store_word(target, 0, target.type->size(), register_type(target.type), value.low);
  }
  return value;
}

Value Memory::load_bytes(const Place& record, uint64_t start, unsigned size, ir::Type type) {
  const Place source = accessible(record);
  if (std::has_single_bit(size)) return load_word(source, start, size, type);
  return load_bits(source, {8 * start, 8 * size, start, start + size}, false);
}

void Memory::store_bytes(const Place& record, uint64_t start, unsigned size, ir::Type type,
                         Value value) {
  const Place target = accessible(record);
  if (std::has_single_bit(size)) return store_word(target, start, size, type, value);
  store_bits(target, {8 * start, 8 * size, start, start + size}, value);
}

void Memory::store_text(const Place& array, std::string_view bytes) {
  for (uint64_t start = 0; start < bytes.size();) {
    const unsigned size = std::bit_floor(
        capped(std::min(bytes.size() - start, alignment_at(array.alignment, start))));
    uint64_t word = 0;
    for (unsigned index = 0; index < size; ++index) {
      const uint8_t byte = bytes[start + (big_endian_ ? index : size - 1 - index)];
      word = word << 8 | byte;
    }
    const ir::Type type = integer_type(size);
    store_word(array, start, size, type, builder_.constant(type, word));
    start += size;
  }
}

void Memory::copy(const Place& to, const Place& from, Value size, bool may_overlap) {
  const Value target = address_of(accessible(to));
  const Value source = address_of(accessible(from));
  builder_.append(
      {.op = Op::copy,
       .alignment = capped(std::min(to.alignment, from.alignment)),
       .flags = {.is_volatile = to.is_volatile || from.is_volatile, .may_overlap = may_overlap},
       .a = target,
       .b = source,
       .c = size});
}

void Memory::copy(const Place& to, const Place& from) {
  if (const uint64_t size = to.type->size()) copy(to, from, builder_.constant(ir::Type::i64, size));
}

void Memory::fill(const Place& to, Value byte, Value size) {
  builder_.append({.op = Op::fill,
                   .alignment = capped(to.alignment),
                   .flags = {.is_volatile = to.is_volatile},
                   .a = address_of(accessible(to)),
                   .b = byte,
                   .c = size});
}

}  // namespace osmia::lower
