#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "support/arena.h"
#include "types/layout.h"
#include "types/type.h"

namespace osmia::types {

enum class FloatingKind : uint8_t { float_, double_, long_double };

// Makes the types of one compilation. Spans and text are copied. Only one thread may use it at
// a time; types themselves may be read by any number.
class TypeTable {
 public:
  explicit TypeTable(Arena& arena);
  ~TypeTable();

  const Type* void_type() const { return void_; }
  const Type* error_type() const { return error_; }
  const Type* nullptr_type() const { return nullptr_; }
  const IntegerType* integer(IntegerKind kind) const { return integers_[static_cast<int>(kind)]; }
  // `size` is 1, 2, 4, 8 or 16 bytes.
  const IntegerType* integer_of_size(uint64_t size, bool is_signed) const;
  // A new `char` that is unsigned, for -funsigned-char.
  const IntegerType* unsigned_plain_char();
  const Type* floating(FloatingKind kind) const { return floatings_[static_cast<int>(kind)]; }

  const Type* pointer_to(const Type* pointee) {
    return pointee->pointer_to_this_ ? pointee->pointer_to_this_ : make_pointer(pointee);
  }
  const ArrayType* array_of(const Type* element, uint64_t length);
  const ArrayType* incomplete_array_of(const Type* element);
  const ArrayType* variable_array_of(const Type* element);
  const FunctionType* function(const Type* result, std::span<const Type* const> parameters,
                               FunctionFlags flags = {});
  const Type* unsupported(std::string_view name, uint64_t size, uint32_t alignment);

  // An `alignment` of zero keeps that of `type`.
  TypedefType* make_typedef(Name name, const Type* type, uint32_t alignment = 0);
  const Type* qualified(const Type* type, Qualifiers qualifiers);
  const Type* tagged(const Type* type, std::string_view tag);
  // Without qualifiers or address space, and with as much sugar as that allows.
  const Type* unqualified(const Type* type) {
    return type->qualifiers().empty() ? type : remove_qualifiers(type);
  }
  // The element type of an array, with any qualifiers that were put on the array.
  const Type* element_of(const Type* array);

  // Records and enums start out incomplete.
  RecordType* make_record(Name name, bool is_union, Location location);
  void complete(RecordType& record, std::span<const Member> members, uint64_t size,
                uint32_t alignment);
  // `source` will call complete().
  static void complete_later(RecordType& record, MemberSource& source, uint64_t size,
                             uint32_t alignment, unsigned depth);
  void lay_out(RecordType& record, std::span<const Field> fields, const LayoutRules& rules);
  EnumType* make_enum(Name name, Location location);
  void complete(EnumType& type, const Type* underlying, std::span<const Enumerator> enumerators,
                uint32_t alignment = 0);

 private:
  template <class T, class... Args>
  T* make(Args... args);
  template <class T, class... Args>
  T* make_sugar(const Type* inner, Args... args);
  static void set_layout(Type& type, uint64_t size, uint32_t alignment);
  static void nest(Type& outer, const Type* part);
  const Type* make_pointer(const Type* pointee);
  ArrayType* make_array(const Type* element);
  const Type* with_element(const ArrayType& array, const Type* element);
  const Type* remove_qualifiers(const Type* type);

  Arena& arena_;
  const Type* void_;
  const Type* error_;
  const Type* nullptr_;
  std::array<const IntegerType*, 14> integers_;
  std::array<const Type*, 3> floatings_;
  struct QualifiedTypes;
  std::unique_ptr<QualifiedTypes> qualified_;
  std::array<const ArrayType*, 64> recent_arrays_{};
};

}  // namespace osmia::types
