#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/location.h"
#include "support/name.h"
#include "syntax/ast/node.h"
#include "types/type.h"

namespace osmia::syntax {

struct Block;
struct Declaration;
struct Expr;
struct Function;
struct StringLiteral;

// One store that an initializer makes.
struct InitializerElement {
  // In bytes from the start of the object. For a bit-field: to the record that holds it.
  uint64_t offset = 0;
  const types::Member* bit_field = nullptr;
  // A scalar, a record, or an array. For an array, `value` is a StringLiteral that is at least
  // as long, and type->size() bytes of it are copied. Otherwise `value` has this type.
  const types::Type* type = nullptr;
  const Expr* value = nullptr;
};

// Zeroes the whole object if it `is_zero_filled`, then makes the stores in order; a later one may
// overwrite part of an earlier record or string. Offsets are never relocated.
struct Initializer {
  bool is_zero_filled = false;
  std::span<const InitializerElement> elements;
};

// An address in static data: eight bytes, which are zero in StaticData::bytes.
struct DataRelocation {
  uint64_t offset = 0;
  const Declaration* symbol = nullptr;  // exactly one of these two is set
  const StringLiteral* string = nullptr;
  int64_t addend = 0;
};

// The value of a variable with static storage.
struct StaticData {
  uint64_t size = 0;       // more than the type's, if a flexible array is initialized
  std::string_view bytes;  // in the target's byte order. Zeros follow them; all-zero data has none.
  std::span<const DataRelocation> relocations;  // by ascending offset
};

enum class DeclarationKind : uint8_t { variable, function };
enum class Linkage : uint8_t { none, internal, external };
enum class Visibility : uint8_t { default_, hidden, protected_ };

// What few declarations have.
struct RareAttributes {
  std::string_view section;
  std::string_view symbol_name;               // an asm label, or the mangled name of an overload
  std::span<const types::DeclTag> decl_tags;  // a function's include those of its parameters
  const Declaration* alias_of = nullptr;      // a definition that is not itself an alias
  const Expr* cleanup = nullptr;              // the whole call, as in `release(&variable)`
  // A call that survives optimization is reported with this text. Null data means no attribute.
  std::string_view error_message;
  std::string_view warning_message;
  std::string_view deprecation_message;
  uint16_t format_position = 0;  // format(printf, M, N), counted from 1
  uint16_t format_arguments_position = 0;
  Function* previous_overload = nullptr;
};
inline constexpr RareAttributes no_rare_attributes;

// One variable or function, with all of its declarations merged.
struct Declaration : Node<DeclarationKind> {
  Linkage linkage = Linkage::none;
  Visibility visibility = Visibility::default_;
  bool is_defined : 1 = false;     // in this unit; also by a tentative definition or as an alias
  bool is_referenced : 1 = false;  // named anywhere, even in sizeof
  bool is_evaluated : 1 = false;   // named outside sizeof and the like
  bool is_weak : 1 = false;
  bool is_used : 1 = false;  // the attribute: keep it
  bool is_unused_allowed : 1 = false;
  bool is_nomerge : 1 = false;
  bool is_fastcall : 1 = false;
  bool is_deprecated : 1 = false;
  bool is_unavailable : 1 = false;
  bool is_nodebug : 1 = false;
  bool has_explicit_visibility : 1 = false;  // by a pragma or the attribute
  bool has_visibility_attribute : 1 = false;
  // Its position in TranslationUnit::functions or ::variables. For an automatic variable or a
  // parameter, a number below its function's `local_count`.
  uint32_t index = 0;
  uint32_t explicit_alignment = 0;
  Location location;  // of the definition, or else the first declaration
  Name name;          // none for a compound literal or an unnamed parameter
  const types::Type* type = nullptr;
  const RareAttributes* rare = &no_rare_attributes;

  std::string_view symbol_name() const {
    return rare->symbol_name.empty() ? name.text() : rare->symbol_name;
  }
};

enum class Storage : uint8_t { automatic, parameter, static_ };

struct Variable : Declaration {
  static constexpr DeclarationKind node_kind = DeclarationKind::variable;
  Storage storage = Storage::automatic;
  bool is_address_taken : 1 = false;  // by `&`, decay, a cleanup or an asm memory operand
  bool is_register : 1 = false;
  bool is_constexpr : 1 = false;
  bool is_written_as_array : 1 = false;  // a parameter, which is a pointer all the same
  bool has_initializer : 1 = false;
  bool is_set_by_string : 1 = false;  // its initializer is one string literal
  int8_t fixed_register = -1;         // register ... asm("r7")
  uint32_t read_count = 0;  // mentions, other than as the target of an assignment statement
  const Initializer* initializer = nullptr;  // only if automatic
  const StaticData* data = nullptr;          // if static and defined, unless it is an alias
  const Function* owner = nullptr;           // the function that declares a static local

  uint32_t alignment() const { return explicit_alignment ? explicit_alignment : type->alignment(); }
};

// `type` is what callers see. A parameter of an old-style definition may be narrower than its
// entry in type->function()->parameters(), and is then converted on entry.
struct Function : Declaration {
  static constexpr DeclarationKind node_kind = DeclarationKind::function;
  bool is_inline : 1 = false;  // the keyword
  // C99 `inline` or GNU `extern inline`: the body may be inlined, but defines no symbol.
  bool is_inline_only : 1 = false;
  bool is_always_inline : 1 = false;
  bool is_noinline : 1 = false;
  bool is_flatten : 1 = false;
  bool is_optnone : 1 = false;
  bool is_naked : 1 = false;
  bool is_noreturn : 1 = false;
  bool is_const : 1 = false;
  bool is_pure : 1 = false;
  bool is_cold : 1 = false;
  bool is_overloadable : 1 = false;
  bool is_implicit : 1 = false;       // declared only by a call
  bool is_library_guess : 1 = false;  // and with the type that the C library gives it
  bool warns_if_unused_result : 1 = false;
  bool avoids_builtins : 1 = false;
  // What decides `is_inline_only`: the rules in force, and how the declarations were written.
  bool is_gnu_inline : 1 = false;
  bool has_plain_inline_declaration : 1 = false;  // `inline` without `extern`
  bool has_other_declaration : 1 = false;
  bool is_defined_extern_inline : 1 = false;
  bool has_gotos : 1 = false;  // `goto` or `asm goto`
  uint32_t local_count = 0;
  uint32_t label_count = 0;
  std::span<const Variable* const> parameters;  // only of a definition
  const Block* body = nullptr;
};

struct FileScopeAsm {
  std::string_view text;  // for the assembler as it is
  Location location;
};

struct TranslationUnit {
  // These two are in the order of first declaration.
  std::span<const Function* const> functions;
  std::span<const Variable* const> variables;       // all with static storage, locals too
  std::span<const Declaration* const> definitions;  // in the order of definition
  std::span<const FileScopeAsm> assembly;
};

}  // namespace osmia::syntax
