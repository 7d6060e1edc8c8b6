#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "support/format.h"
#include "support/location.h"
#include "support/name.h"

namespace osmia::types {

enum class TypeKind : uint8_t {
  void_,
  integer,      // IntegerType; includes _Bool
  floating,     // NamedType
  pointer,      // inner() is the pointee
  array,        // ArrayType; inner() is the element
  function,     // FunctionType; inner() is the result
  record,       // RecordType
  enumeration,  // EnumType; inner() is the underlying integer type, or null while incomplete
  unsupported,  // NamedType: a vector or complex type. It has a size, but there are no values.
  error,        // stands for a type that was diagnosed

  // Sugar: inner() is the type that it wraps.
  typedef_,   // TypedefType
  qualified,  // QualifiedType
  tagged,     // TaggedType: btf_type_tag
};

struct Qualifiers {
  bool is_const : 1 = false;
  bool is_volatile : 1 = false;
  bool is_restrict : 1 = false;
  bool is_atomic : 1 = false;
  uint32_t address_space : 24 = 0;

  bool operator==(const Qualifiers&) const = default;
  bool empty() const { return *this == Qualifiers{}; }
  Qualifiers operator|(Qualifiers other) const {
    return {is_const || other.is_const, is_volatile || other.is_volatile,
            is_restrict || other.is_restrict, is_atomic || other.is_atomic,
            address_space ? address_space : other.address_space};
  }
};

constexpr unsigned max_type_depth = 4000;
// So that an offset in bits cannot overflow.
constexpr uint64_t max_type_size = uint64_t{1} << 60;

class IntegerType;
class ArrayType;
class FunctionType;
class RecordType;
class EnumType;

// A C type as it was written. kind(), inner() and as<T>() see the sugar; everything else looks
// through it. Records, enums, typedefs and the built-in types are identified by their address;
// other types may exist more than once (see types/compatibility.h).
class Type {
 public:
  TypeKind kind() const { return kind_; }
  const Type* inner() const { return inner_; }
  template <class T>
  const T* as() const {
    return kind_ == T::type_kind ? static_cast<const T*>(this) : nullptr;
  }

  // This type without its outermost typedefs, qualifiers and tags.
  const Type* canonical() const { return canonical_; }
  // Those of every layer of sugar. An array has the qualifiers of its elements.
  Qualifiers qualifiers() const { return qualifiers_; }
  // Zero for an incomplete type; one for void and functions, as in GNU C.
  uint64_t size() const { return canonical_->size_; }
  uint32_t alignment() const { return alignment_ ? alignment_ : canonical_->alignment_; }
  bool is_complete() const { return canonical_->is_complete_; }

  // How far a walk through inner(), parameters and members can go without following a pointer to
  // a record. The parser bounds it by `max_type_depth`.
  unsigned depth() const { return depth_ + (canonical_ == this ? 0 : canonical_->depth_); }

  bool is(TypeKind kind) const { return canonical_->kind_ == kind; }
  bool is_void() const { return is(TypeKind::void_); }
  bool is_integer() const { return is(TypeKind::integer) || is(TypeKind::enumeration); }
  bool is_floating() const { return is(TypeKind::floating); }
  bool is_pointer() const { return is(TypeKind::pointer); }
  bool is_array() const { return is(TypeKind::array); }
  bool is_function() const { return is(TypeKind::function); }
  bool is_record() const { return is(TypeKind::record); }
  bool is_enum() const { return is(TypeKind::enumeration); }
  bool is_error() const { return is(TypeKind::error); }
  bool is_arithmetic() const { return is_integer() || is_floating(); }
  bool is_scalar() const { return is_arithmetic() || is_pointer(); }
  bool is_aggregate() const { return is_record() || is_array(); }
  bool is_bool() const;
  // C23's nullptr_t, which is otherwise a pointer to void.
  bool is_nullptr() const { return canonical_->is_nullptr_; }
  // False for everything but signed integers and enums.
  bool is_signed() const { return canonical_->is_signed_; }

  const Type* pointee() const { return canonical_->inner_; }
  // Each is null for a type of another kind. An enum gives its underlying integer type.
  const IntegerType* integer() const;
  const ArrayType* array() const;
  const FunctionType* function() const;
  const RecordType* record() const;
  const EnumType* enumeration() const;

 protected:
  friend class TypeTable;
  Type(TypeKind kind, const Type* inner)
      : kind_(kind), depth_(inner ? inner->depth() + 1 : 1), inner_(inner) {}

  TypeKind kind_;
  bool is_complete_ : 1 = false;
  bool is_signed_ : 1 = false;
  bool is_nullptr_ : 1 = false;
  uint16_t depth_;  // of sugar: its layers alone
  Qualifiers qualifiers_;
  const Type* canonical_ = this;
  const Type* inner_;
  mutable const Type* pointer_to_this_ = nullptr;
  uint64_t size_ = 0;
  uint32_t alignment_ = 0;  // zero on sugar that leaves it unchanged
};

// A built-in type.
class NamedType : public Type {
 public:
  // As BTF spells it: "unsigned long", "_Bool", "long double".
  std::string_view name() const { return name_; }

 protected:
  friend class TypeTable;
  NamedType(TypeKind kind, std::string_view name) : Type(kind, nullptr), name_(name) {}
  std::string_view name_;
};

enum class IntegerKind : uint8_t {
  bool_,
  char_,
  signed_char,
  unsigned_char,
  short_,
  unsigned_short,
  int_,
  unsigned_int,
  long_,
  unsigned_long,
  long_long,
  unsigned_long_long,
  int128,
  unsigned_int128,
};

class IntegerType : public NamedType {
 public:
  static constexpr TypeKind type_kind = TypeKind::integer;
  IntegerKind integer_kind() const { return integer_kind_; }
  // The number of value bits, with the sign.
  unsigned width() const { return integer_kind_ == IntegerKind::bool_ ? 1 : 8 * size_; }

 private:
  friend class TypeTable;
  IntegerType(IntegerKind kind, std::string_view name)
      : NamedType(type_kind, name), integer_kind_(kind) {}
  IntegerKind integer_kind_;
};

class ArrayType : public Type {
 public:
  static constexpr TypeKind type_kind = TypeKind::array;
  const Type* element() const { return inner_; }
  // Zero if the array is incomplete or has a variable length.
  uint64_t length() const { return length_; }
  bool has_variable_length() const { return has_variable_length_; }

 private:
  friend class TypeTable;
  explicit ArrayType(const Type* element) : Type(type_kind, element) {}
  bool has_variable_length_ = false;
  uint64_t length_ = 0;
};

struct FunctionFlags {
  bool is_variadic = false;
  bool has_prototype = true;
  bool is_noreturn = false;
};

class FunctionType : public Type {
 public:
  static constexpr TypeKind type_kind = TypeKind::function;
  const Type* result() const { return inner_; }
  // Arrays and functions have decayed; qualifiers are kept. Names belong to declarations.
  std::span<const Type* const> parameters() const { return parameters_; }
  FunctionFlags flags() const { return flags_; }
  bool is_variadic() const { return flags_.is_variadic; }
  bool has_prototype() const { return flags_.has_prototype; }

 private:
  friend class TypeTable;
  explicit FunctionType(const Type* result) : Type(type_kind, result) {}
  FunctionFlags flags_;
  std::span<const Type* const> parameters_;
};

// A btf_decl_tag on a declaration, or on one of its members or parameters.
struct DeclTag {
  static constexpr int32_t whole = -1;
  std::string_view text;
  int32_t index = whole;  // a position in RecordType::members(), or among the parameters
};

// Unnamed bit-fields only take up room: they are not members. So a member's position is the one
// that BTF and CO-RE use.
struct Member {
  Name name;  // none for an anonymous struct or union
  const Type* type = nullptr;
  uint64_t bit_offset = 0;  // in memory order, as in BTF
  Location location;
  uint8_t bit_width = 0;       // zero unless it is a bit-field
  uint8_t alignment_log2 = 0;  // what it was laid out with, after `packed` and `aligned`
  bool is_deprecated = false;

  bool is_bit_field() const { return bit_width != 0; }
  uint64_t offset() const { return bit_offset / 8; }
  uint32_t alignment() const { return uint32_t{1} << alignment_log2; }
};

// Completes a record whose members are made only when they are first looked at.
class MemberSource {
 public:
  virtual void supply_members() = 0;

 protected:
  ~MemberSource() = default;
};

// A struct or union. The parser fills in the public fields.
class RecordType : public Type {
 public:
  static constexpr TypeKind type_kind = TypeKind::record;
  // May make types, so it is for the thread that uses the TypeTable.
  std::span<const Member> members() const {
    if (member_source_) [[unlikely]]
      member_source_->supply_members();
    return members_;
  }
  uint32_t position_of(const Member& member) const { return &member - members_.data(); }

  bool is_union : 1 = false;
  bool preserves_access_index : 1 = false;
  bool preserves_static_offset : 1 = false;
  bool is_transparent_union : 1 = false;
  bool has_flexible_array : 1 = false;
  bool has_const_member : 1 = false;
  bool is_being_defined : 1 = false;
  bool is_unused_allowed : 1 = false;
  bool warns_if_unused_result : 1 = false;
  bool is_packed : 1 = false;
  Location location;
  Name name;  // none if it has no tag
  std::span<const DeclTag> decl_tags;

 private:
  friend class TypeTable;
  RecordType() : Type(type_kind, nullptr) {}
  std::span<const Member> members_;
  MemberSource* member_source_ = nullptr;
};

struct Enumerator {
  Name name;
  uint64_t value = 0;  // sign-extended if the enum is signed
};

class EnumType : public Type {
 public:
  static constexpr TypeKind type_kind = TypeKind::enumeration;
  std::span<const Enumerator> enumerators() const { return enumerators_; }

  bool has_fixed_type = false;  // enum e : long
  bool is_defined = false;
  bool has_int_enumerators = true;  // all fit an int, and so have that type
  Location location;
  Name name;  // none if it has no tag

 private:
  friend class TypeTable;
  EnumType() : Type(type_kind, nullptr) {}
  std::span<const Enumerator> enumerators_;
};

class TypedefType : public Type {
 public:
  static constexpr TypeKind type_kind = TypeKind::typedef_;

  bool is_unused_allowed = false;
  Name name;
  std::span<const DeclTag> decl_tags;

 private:
  friend class TypeTable;
  explicit TypedefType(const Type* inner) : Type(type_kind, inner) {}
};

// inner() is never another QualifiedType, nor an ArrayType.
class QualifiedType : public Type {
 public:
  static constexpr TypeKind type_kind = TypeKind::qualified;
  // What this layer adds.
  Qualifiers own_qualifiers() const { return own_; }

 private:
  friend class TypeTable;
  QualifiedType(const Type* inner, Qualifiers own) : Type(type_kind, inner), own_(own) {}
  Qualifiers own_;
};

// Tags wrap qualifiers, and a later tag wraps an earlier one: `const int A B` is B, A, const, int.
class TaggedType : public Type {
 public:
  static constexpr TypeKind type_kind = TypeKind::tagged;
  std::string_view tag() const { return tag_; }

 private:
  friend class TypeTable;
  TaggedType(const Type* inner, std::string_view tag) : Type(type_kind, inner), tag_(tag) {}
  std::string_view tag_;
};

inline const IntegerType* Type::integer() const {
  const Type* type = is_enum() ? canonical_->inner_ : canonical_;
  return type ? type->canonical_->as<IntegerType>() : nullptr;
}
inline const ArrayType* Type::array() const { return canonical_->as<ArrayType>(); }
inline const FunctionType* Type::function() const { return canonical_->as<FunctionType>(); }
inline const RecordType* Type::record() const { return canonical_->as<RecordType>(); }
inline const EnumType* Type::enumeration() const { return canonical_->as<EnumType>(); }
inline bool Type::is_bool() const {
  const IntegerType* type = integer();
  return type && type->integer_kind() == IntegerKind::bool_;
}

// The type in C's syntax, such as "const char *(*)[4]".
std::string to_string(const Type* type);
// The same around a name, and with type tags: "const char *(*name)[4]".
std::string to_declaration(const Type* type, std::string_view name);

}  // namespace osmia::types
