#pragma once

#include <optional>
#include <span>

#include "kernel/btf_reader.h"
#include "kernel/name_index.h"
#include "support/name_table.h"
#include "types/type_table.h"

namespace osmia::kernel {

// A macro that was defined where the header was included, and would have changed a name in it.
struct Renaming {
  Name from, to;
};

struct Options {
  bool preserves_access_index = true;
  bool has_kfuncs = true;
  const types::Type* plain_char = nullptr;
  std::span<const Renaming> renamings;  // in the arena
};

// What an ordinary identifier is.
struct Ordinary {
  enum class Kind : uint8_t { typedef_, enumerator, kfunc };
  Kind kind;
  types::Type* type;      // the typedef, the enumerator's enum, or the function's type
  uint32_t position = 0;  // of an enumerator
  bool is_fastcall = false;
};

// The declarations that `bpftool btf dump format c` would write, each made when it is first asked
// for. Even the members of a record wait until they are looked at, so this lives in the arena.
class KernelTypes {
 public:
  KernelTypes(std::span<const BtfFile> files, Location location, const Options& options,
              Arena& arena, NameTable& names, types::TypeTable& types);

  // Null if there is none.
  types::Type* find_tag(Name name);
  std::optional<Ordinary> find_ordinary(Name name);
  // Makes a record that was declared earlier the one that the kernel has of its name, if any.
  void adopt(types::RecordType& record);

 private:
  class PendingMembers;
  // What an object of some type needs. It is known without making the type.
  struct Shape {
    uint64_t size = 0;
    uint32_t alignment = 1;
    uint16_t depth = 1;
    bool is_const = false;  // or has such a member
    bool is_packed = false;
  };
  struct Made {
    const types::Type* type = nullptr;
    Shape shape{.depth = 0};  // of a record, once its depth is set
  };
  class Descent;

  Declared find(Name name, Declared::Space space) const;
  TypeId find_tag_id(Name name) const;
  Name renamed(Name name) const;
  Name name_of(Declared declared);
  Made& made(TypeId id);

  const types::Type* type_of(TypeId id);
  const types::Type* make_type(TypeId id);
  const types::Type* make_integer(const BtfType& type);
  const types::Type* make_qualified(const BtfType& type, types::Qualifiers qualifiers);
  const types::Type* make_array(const BtfType& type);
  const types::Type* make_function(const BtfType& type);
  const types::Type* make_enum(TypeId id);
  const types::Type* make_forward(TypeId id);
  void define_record(types::RecordType& record, TypeId id);
  void make_members(types::RecordType& record, TypeId id);
  Shape shape_of(TypeId id);
  Shape record_shape(const BtfType& type);

  Location location_;
  Options options_;
  Arena& arena_;
  NameTable& names_;
  types::TypeTable& types_;
  BtfReader btf_;
  NameIndex index_;
  std::span<Made*> pages_;  // by id, allocated as they are needed
  unsigned depth_ = 0;
};

}  // namespace osmia::kernel
