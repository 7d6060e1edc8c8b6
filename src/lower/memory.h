#pragma once

#include <string_view>

#include "lower/chains.h"
#include "lower/place.h"

namespace osmia::lower {

// Reads and writes places.
class Memory {
 public:
  Memory(Builder& builder, Chains& chains, bool big_endian)
      : builder_(builder), chains_(chains), big_endian_(big_endian) {}

  // The same place, with its chain added to its base.
  Place settle(Place place);
  // The pointer that `&` gives.
  Value address_of(const Place& place);
  // The start of an instruction that accesses `size` bytes there.
  ir::Instruction access(Op op, ir::Type type, const Place& place, unsigned size);

  Scalar load(const Place& place);
  // Gives the value that the place then holds.
  Scalar store(const Place& place, Scalar value);

  // Up to eight bytes of a record, as an unsigned integer in the target's byte order.
  Value load_bytes(const Place& record, uint64_t start, unsigned size, ir::Type type);
  void store_bytes(const Place& record, uint64_t start, unsigned size, ir::Type type, Value value);
  void store_text(const Place& array, std::string_view bytes);

  void copy(const Place& to, const Place& from, Value size, bool may_overlap = false);
  void copy(const Place& to, const Place& from);
  void fill(const Place& to, Value byte, Value size);

 private:
  // At most 64 bits of a record, counted in memory order, and the bytes to access for them.
  struct Bits {
    uint64_t first, width;
    uint64_t begin, end;
  };
  struct Piece;

  Place accessible(const Place& place);
  Value load_word(const Place& place, uint64_t distance, unsigned size, ir::Type type);
  void store_word(const Place& place, uint64_t distance, unsigned size, ir::Type type, Value value);

  // bit_fields.cpp
  Scalar load_bit_field(const Place& place);
  Scalar store_bit_field(const Place& place, Scalar value);
  Bits half_of(const Place& place, bool is_high, bool is_store) const;
  template <class Visit>
  void for_each_piece(const Bits& bits, Visit visit) const;
  Value load_bits(const Place& record, const Bits& bits, bool is_signed);
  void store_bits(const Place& record, const Bits& bits, Value value);
  Value relocated(const Place& place, types::CoreKind kind);
  template <class Visit>
  Value for_unit_size(const Place& place, Visit visit);
  Value load_relocated_bits(const Place& place);
  Value store_relocated_bits(const Place& place, Value value);

  Builder& builder_;
  Chains& chains_;
  bool big_endian_;
};

}  // namespace osmia::lower
