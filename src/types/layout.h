#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "support/bits.h"
#include "types/type.h"

namespace osmia::types {

// A member as it is declared, or an unnamed bit-field.
struct Field {
  Name name;
  const Type* type = nullptr;
  Location location;
  uint32_t explicit_alignment = 0;
  uint8_t bit_width = 0;
  bool is_bit_field = false;
  bool is_packed = false;
  bool is_deprecated = false;

  bool is_padding() const { return is_bit_field && !name; }
};

struct LayoutRules {
  bool is_packed = false;
  uint32_t explicit_alignment = 0;
  uint32_t max_field_alignment = 0;  // #pragma pack
};

// Places fields one after another, by the System V rules.
class RecordLayout {
 public:
  RecordLayout(bool is_union, const LayoutRules& rules)
      : is_union_(is_union), rules_(rules), alignment_(std::max(rules.explicit_alignment, 1U)) {}

  void place(const Field& field, Member& member) {
    if (field.is_bit_field) [[unlikely]]
      return place_bit_field(field, member);
    const bool is_packed = rules_.is_packed || field.is_packed;
    const uint32_t alignment =
        capped(std::max(is_packed ? 1 : field.type->alignment(), field.explicit_alignment));
    const uint64_t offset = is_union_ ? 0 : align_up(end_, uint64_t{8} * alignment);
    occupy(field, member, offset, 8 * field.type->size(), alignment);
  }

  uint32_t alignment() const { return alignment_; }
  // At least `max_type_size` if the record is too large.
  uint64_t size() const { return align_up(align_up(end_, 8) / 8, alignment_); }

 private:
  void place_bit_field(const Field& field, Member& member);

  uint32_t capped(uint32_t alignment) const {
    return rules_.max_field_alignment ? std::min(alignment, rules_.max_field_alignment) : alignment;
  }

  void occupy(const Field& field, Member& member, uint64_t offset, uint64_t bits,
              uint32_t alignment) {
    constexpr uint64_t last_bit = 8 * max_type_size;
    end_ = std::max(end_, offset + std::min(bits, last_bit - std::min(offset, last_bit)));
    alignment_ = std::max(alignment_, alignment);
    member.name = field.name;
    member.type = field.type;
    member.bit_offset = offset;
    member.location = field.location;
    member.bit_width = field.bit_width;
    member.alignment_log2 = std::countr_zero(alignment);
    member.is_deprecated = field.is_deprecated;
  }

  bool is_union_;
  LayoutRules rules_;
  uint32_t alignment_;
  uint64_t end_ = 0;  // in bits
};

}  // namespace osmia::types
