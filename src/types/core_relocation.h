#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "types/type.h"

namespace osmia::types {

// Numbered as in .BTF.ext.
enum class CoreKind : uint8_t {
  field_offset = 0,
  field_size = 1,
  field_exists = 2,
  field_signed = 3,
  field_left_shift = 4,
  field_right_shift = 5,
  type_id_local = 6,
  type_id_target = 7,
  type_exists = 8,
  type_size = 9,
  enum_value_exists = 10,
  enum_value = 11,
  type_matches = 12,
};

// A constant that the loader works out again from the types of the running kernel.
struct CoreRelocation {
  CoreKind kind;
  const Type* root;
  // For a field: an index from the base pointer, then member positions and subscripts.
  // For a type: {0}. For an enumerator: its position.
  std::span<const uint32_t> access;
  // The answer for this program's own types. For the two type ids, only the BTF writer knows it.
  uint64_t local_value;

  bool operator==(const CoreRelocation& other) const {
    return kind == other.kind && root == other.root &&
           std::equal(access.begin(), access.end(), other.access.begin(), other.access.end());
  }
};

}  // namespace osmia::types
