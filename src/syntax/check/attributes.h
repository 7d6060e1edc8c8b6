#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/location.h"
#include "support/name.h"

namespace osmia::types {
class Type;
}  // namespace osmia::types

namespace osmia::syntax {

struct Context;
struct Declaration;

enum class AttributeKind : uint8_t {
  hint,         // accepted, and without effect on what the program does
  unsupported,  // would change the program
  address_space,
  alias,
  alignas_,
  aligned,
  always_inline,
  bpf_fastcall,
  btf_decl_tag,
  btf_type_tag,
  cleanup,
  cold,
  const_,
  deprecated,
  error,
  ext_vector_type,
  fallthrough,
  flatten,
  format,
  gnu_inline,
  internal_linkage,
  mode,
  naked,
  no_builtin,
  nodebug,
  noinline,
  nomerge,
  noreturn,
  optnone,
  overloadable,
  packed,
  preserve_access_index,
  preserve_static_offset,
  pure,
  section,
  transparent_union,
  unavailable,
  unused,
  used,
  vector_size,
  visibility,
  warn_unused_result,
  warning,
  weak,
};

// What an attribute is written on, as a set.
using Subjects = uint16_t;
namespace subject {
constexpr Subjects function = 1 << 0;
constexpr Subjects static_variable = 1 << 1;
constexpr Subjects automatic_variable = 1 << 2;
constexpr Subjects parameter = 1 << 3;
constexpr Subjects member = 1 << 4;
constexpr Subjects struct_ = 1 << 5;
constexpr Subjects enumeration = 1 << 6;
constexpr Subjects enumerator = 1 << 7;
constexpr Subjects typedef_ = 1 << 8;
constexpr Subjects label = 1 << 9;
constexpr Subjects union_ = 1 << 10;
constexpr Subjects statement = 1 << 11;
constexpr Subjects record = struct_ | union_;
constexpr Subjects variable = static_variable | automatic_variable | parameter;
constexpr Subjects symbol = function | static_variable;
constexpr Subjects declaration = statement - 1;
constexpr Subjects anything = declaration | statement;
}  // namespace subject

struct AttributeInfo {
  enum class Arguments : uint8_t {
    none,
    string,
    optional_strings,
    integer,
    optional_integer,
    identifier,
    format,   // an identifier and two integers
    skipped,  // any balanced tokens
  };
  enum Flag : uint8_t {
    in_gnu_scope = 1,    // [[gnu::name]]
    in_clang_scope = 2,  // [[clang::name]]
    is_strict = 4,       // on the wrong subject it is an error, not a warning
    is_only_standard = 8,
  };

  std::string_view name;
  AttributeKind kind;
  uint8_t flags;
  Arguments arguments = Arguments::none;
  Subjects subjects = subject::anything;
  int standard_date = 0;  // what __has_c_attribute gives for [[name]]
};

// Each is null for an unknown attribute. Names may have double underscores around them.
const AttributeInfo* find_gnu_attribute(std::string_view name);
const AttributeInfo* find_bracketed_attribute(std::string_view scope, std::string_view name);
// The attribute that _Alignas stands for.
extern const AttributeInfo alignas_attribute;
std::string_view without_underscores(std::string_view name);

// An attribute whose arguments have the form that it takes.
struct Attribute {
  const AttributeInfo* info;
  Location location;
  std::string_view text;
  Name identifier;
  uint64_t numbers[2] = {};

  AttributeKind kind() const { return info->kind; }
};
using Attributes = std::span<const Attribute>;

Attributes join(Context& context, Attributes first, Attributes second);
const Attribute* find(Attributes attributes, AttributeKind kind);
// The strictest `aligned` or _Alignas; zero if there is none.
uint32_t requested_alignment(Attributes attributes);
// Unlike `aligned`, _Alignas may not ask for less than the type has.
void check_alignas(Context& context, Attributes attributes, const types::Type* type);

// Those that apply to the subject. The others are reported.
Attributes applicable(Context& context, Attributes attributes, Subjects subject);
void report_late_attribute(Context& context, const Attribute& attribute);
// In brackets after a type, an attribute belongs to that type. Reports those that cannot.
void require_type_attributes(Context& context, Attributes attributes);
// Applies the attributes that make a new type, and removes them from the list.
const types::Type* apply_type_attributes(Context& context, const types::Type* type,
                                         Attributes& attributes);
// Merges attributes into a variable or a function.
void apply_attributes(Context& context, Declaration& declaration, Attributes attributes);

}  // namespace osmia::syntax
