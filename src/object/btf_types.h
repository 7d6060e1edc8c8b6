#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/btf_format.h"
#include "support/byte_order.h"
#include "types/type.h"

namespace osmia::object::btf {

using namespace osmia::btf;

// How much of what lies behind a type is wanted, from least to most.
enum class Reach : uint8_t {
  none,
  names,       // behind a member's pointer: a named record may stay a forward declaration
  member,      // a member's type: complete up to its first pointer
  complete,    // complete, behind pointers too
  map_layout,  // a map definition: its members' pointers give the types of keys and values
};

// Builds the type and string tables. First `require` every root, then `write_required`; after
// that, types have ids, and entries that refer to them can be added.
class TypeWriter {
 public:
  explicit TypeWriter(ByteOrder order) : order_(order) {}

  // `user` is blamed for a type that BTF cannot describe.
  void require(const types::Type* root, Reach reach, Location user);
  void write_required();
  uint32_t id_of(const types::Type* type) const;

  // Starts an entry and returns its id. The words of its kind must follow.
  uint32_t add(std::string_view name, Info info, uint32_t size_or_type);
  void add_words(std::initializer_list<uint32_t> words);
  // `names` is empty, or has one for each parameter.
  uint32_t add_prototype(const types::Type* result, std::span<const types::Type* const> parameters,
                         bool is_variadic, std::span<const std::string_view> names = {});
  void add_decl_tags(uint32_t target, std::span<const types::DeclTag> tags);

  uint32_t string(std::string_view text);

  const std::string& types() const { return types_; }
  const std::string& strings() const { return strings_; }

 private:
  struct Entry {
    uint32_t id = 0;
    Reach reach = Reach::none;
  };
  struct Visit {
    const types::Type* type;
    Reach reach;
  };

  Entry& add_entry(const types::Type* type);
  const Entry& entry_of(const types::Type* type) const;
  void visit(const types::Type* type, Reach reach);
  void visit_parts(const types::Type* type, Reach reach);
  void number(const types::Type* type, Entry& entry);
  void write(const types::Type* type);
  uint32_t item_name(Name name);
  void write_qualifiers(const types::QualifiedType& type);
  void write_record(const types::RecordType& record);
  void write_enumeration(const types::EnumType& type);

  ByteOrder order_;
  Location user_;
  // Types are met in about the order in which they were made, so neighbours share a page.
  static constexpr std::size_t page_size = 32;
  boost::unordered_flat_map<uintptr_t, uint32_t> page_numbers_;
  std::vector<std::array<Entry, page_size>> pages_;
  std::vector<Visit> pending_;
  std::vector<const types::Type*> numbered_;
  std::vector<const types::Type*> only_named_;
  uint32_t last_numbered_ = 0;
  uint32_t last_written_ = 0;
  uint32_t index_type_ = 0;
  bool has_arrays_ = false;

  std::string types_;
  std::string strings_ = std::string(1, '\0');
  // By the hash of the text, or by the next free number after it. It grows without reading text.
  boost::unordered_flat_map<uint32_t, uint32_t> offsets_;
};

}  // namespace osmia::object::btf
