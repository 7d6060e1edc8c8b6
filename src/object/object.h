#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/byte_order.h"
#include "support/id.h"
#include "support/location.h"
#include "types/core_relocation.h"
#include "types/type.h"

// An object file before it is written: what the streamer builds, and the writers read.
namespace osmia::object {

using SectionId = Id<struct Section>;
using SymbolId = Id<struct Symbol>;

// These are numbered as in ELF.
enum class Binding : uint8_t { local, global, weak };
enum class SymbolKind : uint8_t { none, variable, function };
enum class Visibility : uint8_t { normal, internal, hidden, protect };
enum class SectionType : uint32_t { contents = 1, note = 7, zeros = 8 };

namespace section_flag {
constexpr uint32_t write = 0x1, allocate = 0x2, execute = 0x4, merge = 0x10, strings = 0x20;
constexpr uint32_t retain = 0x200000, exclude = 0x80000000;
}  // namespace section_flag

struct Symbol {
  std::string name;
  SectionId section;
  uint64_t value = 0;
  uint64_t size = 0;
  Binding binding = Binding::local;  // an undefined symbol is written as global, or as weak
  SymbolKind kind = SymbolKind::none;
  Visibility visibility = Visibility::normal;
  bool is_absolute = false;  // a number, in no section
  bool is_listed = false;    // written even if it is undefined and nothing refers to it

  bool is_defined() const { return section || is_absolute; }
  // Temporary symbols mark places, and stay out of the symbol table.
  bool is_temporary() const { return name.empty() || (name.starts_with(".L") && !is_listed); }
};

enum class RelocationKind : uint8_t { ld_imm64, call, data64, data32 };

// A reference to a symbol. Its field holds zero until the ELF writer has chosen its form.
struct Relocation {
  uint64_t offset;  // of the instruction or the data
  SymbolId symbol;
  RelocationKind kind;
  int64_t addend = 0;
};

// Each holds up to the next record of its section.
struct LineRecord {
  uint32_t offset;
  Location location;
};

struct CoreRecord {
  uint32_t offset;
  types::CoreRelocation relocation;
};

struct SectionAttributes {
  uint32_t flags = 0;
  SectionType type = SectionType::contents;
  uint32_t entry_size = 0;  // of the items that a linker may merge
};

// Relocations and records are in the order of their offsets.
struct Section {
  std::string name;
  SectionAttributes attributes;
  uint64_t alignment = 1;
  std::string bytes;
  uint64_t zeros = 0;  // the size of a section without contents
  std::vector<Relocation> relocations;
  std::vector<SymbolId> functions;  // those that were compiled from C
  std::vector<LineRecord> lines;
  std::vector<CoreRecord> core_records;

  uint64_t size() const { return bytes.size() + zeros; }
  bool has_contents() const { return attributes.type != SectionType::zeros; }
  bool is_code() const { return (attributes.flags & section_flag::execute) != 0; }
};

// What BTF says about a function or a variable, if its symbol is written.
struct Declaration {
  SymbolId symbol;
  const types::Type* type = nullptr;  // a variable's type, or a function's result
  Location location;
  bool is_definition = false;
  bool is_function = false;
  bool is_variadic = false;
  std::string_view section;  // the attribute of an extern, which only BTF records
  std::vector<const types::Type*> parameter_types;
  std::vector<std::string_view> parameter_names;  // an extern has none
  std::vector<types::DeclTag> tags;
};

struct Object {
  ByteOrder order;
  std::string source_name;
  IdVector<SectionId, Section> sections;
  IdVector<SymbolId, Symbol> symbols;
  std::vector<Declaration> declarations;
  // Set by add_btf.
  SectionId btf;
  SectionId btf_ext;
};

// The symbols that go into the symbol table: local ones first, each group by place and name. The
// order in which they were made does not show, so that assembling `-S` output gives the same file.
std::vector<SymbolId> listed_symbols(const Object& object);

// Whether references to the symbol go through its section, or need no relocation.
inline bool is_private(const Symbol& symbol) {
  return symbol.is_defined() && (symbol.binding == Binding::local || symbol.is_temporary());
}

}  // namespace osmia::object
