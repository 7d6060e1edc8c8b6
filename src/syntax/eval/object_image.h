#pragma once

#include <optional>
#include <string>
#include <vector>

#include "syntax/ast/declaration.h"
#include "syntax/constant.h"

namespace osmia::syntax {

// Where a scalar lies in an object.
struct Slot {
  Slot(uint64_t offset, const types::Member* bit_field, const types::Type* type)
      : bit_offset(8 * offset + (bit_field ? bit_field->bit_offset : 0)),
        bit_count(bit_field ? bit_field->bit_width : 8 * type->size()),
        type(type) {}

  uint64_t bit_offset;
  uint64_t bit_count;
  const types::Type* type;
};

// The bytes and addresses of an object, while they are being worked out.
class ObjectImage {
 public:
  // Data that is not zero must lie below this offset.
  static constexpr uint64_t max_size = uint64_t{1} << 28;

  explicit ObjectImage(bool is_big_endian) : is_big_endian_(is_big_endian) {}

  // Each returns false if the value cannot be static data.
  bool write(const Slot& slot, const Constant& value);
  bool copy(uint64_t to, const StaticData& source, uint64_t from, uint64_t size);

  bool is_too_large() const { return is_too_large_; }
  // Valid until the next change.
  StaticData view(uint64_t size) const;

 private:
  bool reach(uint64_t end);
  void clear(uint64_t begin, uint64_t end);

  bool is_big_endian_;
  bool is_too_large_ = false;
  std::string bytes_;
  std::vector<DataRelocation> relocations_;
};

// Nothing if the slot is outside the object, or holds part of an address.
std::optional<Constant> read(const StaticData& data, const Slot& slot, bool is_big_endian);

// Evaluates every element. Returns the first value that is not constant, or null.
const Expr* evaluate_initializer(const Initializer& initializer, const target::Target& target,
                                 ObjectImage& image);

}  // namespace osmia::syntax
