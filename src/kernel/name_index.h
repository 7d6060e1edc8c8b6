#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "kernel/btf_reader.h"

namespace osmia::kernel {

// A name that a header made from the BTF would declare.
struct Declared {
  enum class Space : uint8_t {
    tag,          // of a defined struct, union or enum
    forward_tag,  // of one that is only declared
    ordinary,     // a typedef, an enumerator or a kfunc
  };

  TypeId type = 0;
  uint32_t word = 0;  // that holds the name: zero, or the start of an enumerator

  bool operator==(const Declared&) const = default;
};

// Finds declarations by name. A kernel has types of one name in different files; as in bpftool's
// header, the second is called `name___2`, and so on.
class NameIndex {
 public:
  NameIndex(const BtfReader& btf, Arena& arena);

  // The type is zero if there is no such name.
  Declared find(std::string_view name, Declared::Space space) const;
  // 1 for the first declaration of its name.
  unsigned ordinal_of(Declared declared) const;
  bool is_fastcall(TypeId function) const;

 private:
  struct Entry {
    Declared declared;
    uint32_t hash;
    uint32_t next;  // in its bucket; zero ends the list
  };

  void add(Declared declared, std::string_view name);
  Declared::Space space_of(Declared declared) const;
  Declared find_nth(std::string_view name, Declared::Space space, uint64_t ordinal) const;
  template <class Visit>
  void for_each(std::string_view name, Declared::Space space, Visit visit) const;

  const BtfReader& btf_;
  std::span<uint32_t> buckets_;
  Entry* entries_;
  uint32_t entry_count_ = 1;
  std::span<const TypeId> fastcalls_;
};

}  // namespace osmia::kernel
