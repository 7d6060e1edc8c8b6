#pragma once

#include <cstdint>
#include <string_view>

// The encoding of .BTF and .BTF.ext, from the kernel's Documentation/bpf/btf.rst.
namespace osmia::btf {

constexpr uint16_t magic = 0xeb9f;
constexpr uint8_t version = 1;
constexpr unsigned header_size = 24;
constexpr unsigned ext_header_size = 32;
constexpr unsigned max_items = 0xffff;

enum class Kind : uint8_t {
  integer = 1,
  pointer,
  array,
  struct_,
  union_,
  enumeration,
  forward,
  typedef_,
  volatile_,
  const_,
  restrict_,
  function,
  prototype,
  variable,
  data_section,
  floating,
  decl_tag,
  type_tag,
  enumeration64,
};

enum class Linkage : uint8_t { internal, global, external };

// After its three words of header, a type has some fixed words and then some for each item.
struct KindLayout {
  std::string_view name;
  uint8_t fixed_words = 0;
  uint8_t item_words = 0;
};

constexpr KindLayout kind_layouts[] = {
    {"UNKN"},          {"INT", 1},     {"PTR"},         {"ARRAY", 3},         {"STRUCT", 0, 3},
    {"UNION", 0, 3},   {"ENUM", 0, 2}, {"FWD"},         {"TYPEDEF"},          {"VOLATILE"},
    {"CONST"},         {"RESTRICT"},   {"FUNC"},        {"FUNC_PROTO", 0, 2}, {"VAR", 1},
    {"DATASEC", 0, 3}, {"FLOAT"},      {"DECL_TAG", 1}, {"TYPE_TAG"},         {"ENUM64", 0, 3}};

// A type's second word.
struct Info {
  Kind kind;
  uint32_t count = 0;  // of items; a function's linkage
  bool flag = false;

  uint32_t encode() const {
    return static_cast<uint32_t>(flag) << 31 | static_cast<uint32_t>(kind) << 24 | count;
  }
  static Info decode(uint32_t word) {
    return {static_cast<Kind>(word >> 24 & 0x1f), word & max_items, word >> 31 != 0};
  }
};

}  // namespace osmia::btf
