#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "ir/function.h"
#include "support/name.h"
#include "types/core_relocation.h"
#include "types/type.h"

namespace osmia::ir {

enum class Linkage : uint8_t { internal, external, weak };
enum class Visibility : uint8_t { default_, hidden, protected_ };
enum class Inlining : uint8_t { unasked, hinted, always, never };

// A function of the C library whose meaning is known, so that a call on constants can fold.
enum class LibraryFunction : uint8_t { none, strlen, strcmp, strncmp, memcmp };

struct Parameter {
  Name name;  // may be none
  const types::Type* type = nullptr;
  std::vector<std::string_view> decl_tags;
  // How many parameters of the entry block carry it: 0, 1 or 2.
  uint8_t register_count = 1;
  // It points to a copy of a record that was made for this call alone.
  bool is_private_copy = false;
};

// The true prototype, as BTF is to give it. Hidden pointers are parameters like any other.
struct Signature {
  const types::Type* result = nullptr;
  std::vector<Parameter> parameters;
  bool is_variadic = false;
};

struct FunctionInfo {
  Signature signature;
  std::unique_ptr<Function> body;  // null if it is defined elsewhere
  Inlining inlining = Inlining::unasked;
  LibraryFunction library = LibraryFunction::none;
  bool is_naked = false;
  bool is_fastcall = false;
  bool is_flattened = false;  // every call in it is inlined
  // The body serves only for inlining, as with C99 `inline`. The optimizer drops it.
  bool is_inline_only = false;
  // From the attributes `error` and `warning`: reported if a call survives.
  std::string_view error_if_called;
  std::string_view warning_if_called;
  // A whole error, for a call that survives although it cannot be made.
  std::string_view call_problem;
};

// Eight bytes of initialized data that hold an address.
struct StoredAddress {
  uint64_t offset = 0;
  SymbolId target;
  int64_t addend = 0;
  Location location;
};

struct VariableInfo {
  const types::Type* type = nullptr;
  uint64_t size = 0;  // beyond that of the type if a flexible array is initialized
  // In the target's byte order. Bytes past the end of this, and those of addresses, are zero.
  std::span<const uint8_t> contents;
  std::vector<StoredAddress> addresses;  // in order of offset
  uint32_t address_space = 0;
  bool is_const = false;
  bool is_volatile = false;  // in whole or in part
  bool is_string_literal = false;
};

struct Symbol {
  enum class Kind : uint8_t { function, variable };

  Kind kind = Kind::function;
  Name name;  // as in the object file, and unique; none for a literal
  Linkage linkage = Linkage::external;
  Visibility visibility = Visibility::default_;
  bool is_defined = false;
  bool is_used = false;  // the attribute
  // The optimizer clears this on what nothing needs. Such a symbol is not emitted.
  bool is_live = true;
  uint32_t alignment = 1;
  std::string_view section;  // empty for the default
  SymbolId alias_of;
  std::vector<std::string_view> decl_tags;
  Location location;
  FunctionInfo function;
  VariableInfo variable;

  bool is_function() const { return kind == Kind::function; }
};

struct FileAssembly {
  std::string_view text;
  Location location;
};

// One translation unit.
struct Module {
  IdVector<SymbolId, Symbol> symbols;
  // Each is listed once, so that equal relocations have equal ids.
  IdVector<RelocationId, types::CoreRelocation> relocations;
  std::vector<FileAssembly> assembly;

  Symbol& operator[](SymbolId symbol) { return symbols[symbol]; }
  const Symbol& operator[](SymbolId symbol) const { return symbols[symbol]; }
};

}  // namespace osmia::ir
