#include "types/layout.h"

namespace osmia::types {

void RecordLayout::place_bit_field(const Field& field, Member& member) {
  const uint64_t width = field.bit_width;
  const uint32_t natural = std::max(field.type->alignment(), field.explicit_alignment);
  const bool is_packed = rules_.is_packed || field.is_packed;
  uint64_t offset = is_union_ ? 0 : end_;

  // Packing has no say over a field of width zero.
  if (width == 0) return occupy(field, member, align_up(offset, uint64_t{8} * natural), 0, 1);

  const uint32_t cap = rules_.max_field_alignment;
  const uint32_t alignment =
      is_packed && !cap ? std::max(field.explicit_alignment, 1U) : capped(natural);
  const uint64_t unit = uint64_t{8} * alignment;
  const bool may_straddle = cap || (is_packed && !field.explicit_alignment);
  if (!may_straddle && offset % unit + width > 8 * field.type->size()) {
    offset = align_up(offset, unit);
  } else if (field.explicit_alignment &&
             capped(field.explicit_alignment) == field.explicit_alignment) {
    offset = align_up(offset, uint64_t{8} * field.explicit_alignment);
  }
  occupy(field, member, offset, width, field.is_padding() ? 1 : alignment);
}

}  // namespace osmia::types
