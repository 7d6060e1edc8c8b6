#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "support/arena.h"
#include "support/btf_format.h"
#include "support/location.h"

namespace osmia::kernel {

// Raw BTF, or an ELF file that has a .BTF section. The bytes may be changed in place.
struct BtfFile {
  std::string_view path;
  std::span<char> bytes;
};

// Numbers the types of a kernel and all of its modules together. Zero is void.
using TypeId = uint32_t;

class BtfReader;

// One type, whose words are known to lie within its file.
class BtfType {
 public:
  btf::Kind kind() const { return info_.kind; }
  uint32_t count() const { return info_.count; }
  bool flag() const { return info_.flag; }

  // Words are counted from the start of the type: its name, its info, then a size or a type.
  static constexpr uint32_t first_extra_word = 3;
  uint32_t word(uint32_t index) const {
    uint32_t value = 0;
    std::memcpy(&value, words_ + 4 * std::size_t{index}, sizeof(value));
    return value;
  }
  // Where a member, enumerator or parameter starts.
  uint32_t item(uint32_t position) const {
    return first_extra_word + position * btf::kind_layouts[static_cast<int>(kind())].item_words;
  }
  uint32_t size() const { return word(2); }
  TypeId type_at(uint32_t index) const;
  TypeId inner() const { return type_at(2); }
  std::string_view name_at(uint32_t index) const;
  std::string_view name() const { return name_at(0); }

  [[noreturn]] void refuse(std::string_view why) const;

 private:
  friend class BtfReader;
  struct Unit;
  BtfType(const Unit& unit, TypeId id, const char* words)
      : unit_(&unit), id_(id), words_(words), info_(btf::Info::decode(word(1))) {}

  const Unit* unit_;
  TypeId id_;
  const char* words_;
  btf::Info info_;
};

// Finds the types in the BTF of a kernel and of modules that build on it. Whatever is damaged
// throws Fatal, when it is reached.
class BtfReader {
 public:
  // The first file is the kernel's. Errors are reported at `location`.
  BtfReader(std::span<const BtfFile> files, Location location, Arena& arena);

  // One more than the last id.
  TypeId end() const { return end_; }
  // `id` is not zero.
  BtfType operator[](TypeId id) const;
  // At least the number of names that tags, typedefs, enumerators and decl tags have.
  std::size_t name_count() const { return name_count_; }
  // The ids of those types, ascending.
  std::span<const TypeId> naming_types() const { return naming_types_; }

 private:
  void find_types(BtfType::Unit& unit, TypeId* naming_types);

  std::span<BtfType::Unit> units_;
  uint32_t* offsets_;  // of each type in its unit
  TypeId end_ = 1;
  std::size_t name_count_ = 0;
  std::span<const TypeId> naming_types_;
};

struct BtfType::Unit {
  std::string_view path;
  Location location;
  std::span<char> types;
  std::string_view strings;  // ends in a zero
  const Unit* base = nullptr;
  TypeId first = 1;
  TypeId end = 1;

  [[noreturn]] void refuse(std::string_view why) const;
};

inline BtfType BtfReader::operator[](TypeId id) const {
  const BtfType::Unit* unit = units_.data();
  while (id >= unit->end) ++unit;
  return {*unit, id, unit->types.data() + offsets_[id]};
}

inline std::string_view BtfType::name_at(uint32_t index) const {
  std::size_t offset = word(index);
  const Unit* unit = unit_;
  if (const Unit* base = unit->base) {
    offset < base->strings.size() ? void(unit = base) : void(offset -= base->strings.size());
  }
  if (offset >= unit->strings.size()) refuse("has a name outside the strings");
  // With the wrong kernel under a module, its names start in the middle of other names.
  if (unit_->base && offset != 0 && unit->strings[offset - 1] != '\0') refuse("has a garbled name");
  return unit->strings.data() + offset;
}

}  // namespace osmia::kernel
