#pragma once

#include <cstdint>

#include "lower/scalar.h"

namespace osmia::lower {

// The last step of a path of members and subscripts that the loader relocates as one.
struct Chain {
  const Chain* previous;  // null for the first step, which indexes the base pointer
  const Type* root;
  uint32_t index;
  uint64_t bit_offset;  // of the whole path, by this program's types
};

// An object in memory: at `base` + `offset`, plus what `chain` comes to. For a bit-field that is
// not relocated, this is where its record is.
struct Place {
  const Type* type = nullptr;
  Value base;
  int64_t offset = 0;
  const Chain* chain = nullptr;
  // Set if the last step was to a member. `record` is unknown in an initializer.
  const types::Member* member = nullptr;
  const types::RecordType* record = nullptr;
  uint32_t alignment = 1;
  uint32_t address_space = 0;
  bool is_volatile = false;
  bool in_bounds = false;
  // The alignment comes from a declaration, and so is believed over the type of a cast.
  bool is_declared = false;
  // It is inside a record that is marked preserve_static_offset.
  bool has_static_offset = false;

  // What a pointer to `type` points to.
  static Place at(Value pointer, const Type* type) {
    return {.type = type,
            .base = pointer,
            .alignment = type->alignment() ? type->alignment() : 1,
            .address_space = address_space_of(type),
            .is_volatile = type->qualifiers().is_volatile};
  }
  // The whole of a variable or a temporary.
  static Place object(Value address, const Type* type, uint32_t alignment) {
    Place place = at(address, type);
    place.alignment = alignment ? alignment : 1;
    place.in_bounds = place.is_declared = true;
    return place;
  }

  bool is_bit_field() const { return member && member->is_bit_field(); }
  bool is_atomic() const { return type->qualifiers().is_atomic; }

  // An object that lies `distance` bytes further on.
  Place part(const Type* part_type, int64_t distance) const {
    Place place = *this;
    place.type = part_type;
    place.offset = static_cast<int64_t>(static_cast<uint64_t>(offset) + distance);
    place.member = nullptr;
    place.record = nullptr;
    place.alignment = alignment_at(alignment, distance);
    place.is_volatile |= part_type->qualifiers().is_volatile;
    return place;
  }
};

}  // namespace osmia::lower
