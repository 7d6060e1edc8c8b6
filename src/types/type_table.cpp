#include "types/type_table.h"

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <new>
#include <utility>

namespace osmia::types {
namespace {

struct BuiltinSpec {
  std::string_view name;
  uint32_t size;
  bool is_signed = false;
};

// In the order of IntegerKind.
constexpr BuiltinSpec integer_specs[] = {
    {"_Bool", 1},           {"char", 1, true},         {"signed char", 1, true},
    {"unsigned char", 1},   {"short", 2, true},        {"unsigned short", 2},
    {"int", 4, true},       {"unsigned int", 4},       {"long", 8, true},
    {"unsigned long", 8},   {"long long", 8, true},    {"unsigned long long", 8},
    {"__int128", 16, true}, {"unsigned __int128", 16},
};

constexpr BuiltinSpec floating_specs[] = {{"float", 4}, {"double", 8}, {"long double", 8}};

constexpr uint32_t pointer_size = 8;

}  // namespace

template <class T, class... Args>
T* TypeTable::make(Args... args) {
  return new (arena_.allocate(sizeof(T), alignof(T))) T(args...);
}

template <class T, class... Args>
T* TypeTable::make_sugar(const Type* inner, Args... args) {
  T* type = make<T>(inner, args...);
  type->canonical_ = inner->canonical_;
  type->qualifiers_ = inner->qualifiers_;
  type->depth_ -= inner->canonical_->depth_;
  if (inner != inner->canonical_) type->alignment_ = inner->alignment_;
  return type;
}

void TypeTable::set_layout(Type& type, uint64_t size, uint32_t alignment) {
  type.size_ = size;
  type.alignment_ = alignment;
  type.is_complete_ = true;
}

void TypeTable::nest(Type& outer, const Type* part) {
  outer.depth_ = std::max<uint16_t>(outer.depth_, part->depth() + 1);
}

struct TypeTable::QualifiedTypes
    : boost::unordered_flat_map<std::pair<const Type*, uint32_t>, const QualifiedType*> {};

TypeTable::~TypeTable() = default;

TypeTable::TypeTable(Arena& arena) : arena_(arena), qualified_(std::make_unique<QualifiedTypes>()) {
  Type* void_type = make<Type>(TypeKind::void_, nullptr);
  set_layout(*void_type, 1, 1);
  void_type->is_complete_ = false;
  void_ = void_type;

  Type* error_type = make<Type>(TypeKind::error, nullptr);
  set_layout(*error_type, 1, 1);
  error_ = error_type;
  Type* nullptr_type = make<Type>(TypeKind::pointer, void_);
  set_layout(*nullptr_type, pointer_size, pointer_size);
  nullptr_type->is_nullptr_ = true;
  nullptr_ = nullptr_type;

  for (std::size_t i = 0; i < integers_.size(); ++i) {
    const BuiltinSpec& spec = integer_specs[i];
    IntegerType* type = make<IntegerType>(static_cast<IntegerKind>(i), spec.name);
    set_layout(*type, spec.size, spec.size);
    type->is_signed_ = spec.is_signed;
    integers_[i] = type;
  }
  for (std::size_t i = 0; i < floatings_.size(); ++i) {
    NamedType* type = make<NamedType>(TypeKind::floating, floating_specs[i].name);
    set_layout(*type, floating_specs[i].size, floating_specs[i].size);
    floatings_[i] = type;
  }
}

const IntegerType* TypeTable::integer_of_size(uint64_t size, bool is_signed) const {
  constexpr IntegerKind signed_kinds[] = {IntegerKind::signed_char, IntegerKind::short_,
                                          IntegerKind::int_, IntegerKind::long_,
                                          IntegerKind::int128};
  return integers_[static_cast<int>(signed_kinds[std::countr_zero(size)]) + (is_signed ? 0 : 1)];
}

const IntegerType* TypeTable::unsigned_plain_char() {
  IntegerType* type = make<IntegerType>(IntegerKind::char_, "char");
  set_layout(*type, 1, 1);
  return type;
}

const Type* TypeTable::make_pointer(const Type* pointee) {
  Type* type = make<Type>(TypeKind::pointer, pointee);
  set_layout(*type, pointer_size, pointer_size);
  if (pointee->is_record()) type->depth_ -= pointee->canonical_->depth_;
  pointee->pointer_to_this_ = type;
  return type;
}

ArrayType* TypeTable::make_array(const Type* element) {
  ArrayType* type = make<ArrayType>(element);
  type->qualifiers_ = element->qualifiers();
  type->alignment_ = element->alignment();
  return type;
}

const ArrayType* TypeTable::array_of(const Type* element, uint64_t length) {
  // Each string literal asks for one.
  const ArrayType*& recent = recent_arrays_[length % recent_arrays_.size()];
  if (recent && recent->element() == element && recent->length() == length &&
      element->kind() == TypeKind::integer)
    return recent;
  ArrayType* type = make_array(element);
  recent = type;
  type->length_ = length;
  set_layout(*type, align_up(element->size() * length, element->alignment()), element->alignment());
  return type;
}

const ArrayType* TypeTable::incomplete_array_of(const Type* element) { return make_array(element); }

const ArrayType* TypeTable::variable_array_of(const Type* element) {
  ArrayType* type = make_array(element);
  type->has_variable_length_ = true;
  type->is_complete_ = true;
  return type;
}

const Type* TypeTable::with_element(const ArrayType& array, const Type* element) {
  if (array.has_variable_length()) return variable_array_of(element);
  return array.is_complete() ? array_of(element, array.length()) : incomplete_array_of(element);
}

const FunctionType* TypeTable::function(const Type* result, std::span<const Type* const> parameters,
                                        FunctionFlags flags) {
  FunctionType* type = make<FunctionType>(result);
  set_layout(*type, 1, 4);
  type->flags_ = flags;
  type->parameters_ = arena_.copy(parameters);
  for (const Type* parameter : parameters) nest(*type, parameter);
  return type;
}

const Type* TypeTable::unsupported(std::string_view name, uint64_t size, uint32_t alignment) {
  NamedType* type = make<NamedType>(TypeKind::unsupported, arena_.copy_text(name));
  set_layout(*type, size, alignment);
  return type;
}

TypedefType* TypeTable::make_typedef(Name name, const Type* type, uint32_t alignment) {
  TypedefType* result = make_sugar<TypedefType>(type);
  result->name = name;
  if (alignment) result->alignment_ = alignment;
  return result;
}

const Type* TypeTable::qualified(const Type* type, Qualifiers qualifiers) {
  if (qualifiers.empty() || type->is_error()) return type;
  if (const auto* array = type->as<ArrayType>()) {
    return with_element(*array, qualified(array->element(), qualifiers));
  }
  if (const auto* tag = type->as<TaggedType>()) {
    return tagged(qualified(tag->inner(), qualifiers), tag->tag());
  }
  if (const auto* layer = type->as<QualifiedType>()) {
    qualifiers = qualifiers | layer->own_qualifiers();
    type = layer->inner();
  }

  const uint32_t key = qualifiers.address_space << 4 | qualifiers.is_atomic << 3 |
                       qualifiers.is_restrict << 2 | qualifiers.is_volatile << 1 |
                       qualifiers.is_const;
  const QualifiedType*& known = (*qualified_)[{type, key}];
  if (known) return known;

  QualifiedType* result = make_sugar<QualifiedType>(type, qualifiers);
  result->qualifiers_ = qualifiers | type->qualifiers();
  if (qualifiers.is_atomic && std::has_single_bit(type->size()) && type->size() <= pointer_size) {
    result->alignment_ = type->size();
  }
  return known = result;
}

const Type* TypeTable::tagged(const Type* type, std::string_view tag) {
  return make_sugar<TaggedType>(type, arena_.copy_text(tag));
}

const Type* TypeTable::remove_qualifiers(const Type* type) {
  while (!type->qualifiers().empty()) {
    if (const auto* array = type->as<ArrayType>()) {
      return with_element(*array, unqualified(array->element()));
    }
    type = type->inner();
  }
  return type;
}

const Type* TypeTable::element_of(const Type* array) {
  const Type* element = array->array()->element();
  return element->qualifiers() == array->qualifiers() ? element
                                                      : qualified(element, array->qualifiers());
}

RecordType* TypeTable::make_record(Name name, bool is_union, Location location) {
  RecordType* record = make<RecordType>();
  record->alignment_ = 1;
  record->name = name;
  record->is_union = is_union;
  record->location = location;
  return record;
}

void TypeTable::complete(RecordType& record, std::span<const Member> members, uint64_t size,
                         uint32_t alignment) {
  record.members_ = arena_.copy(members);
  if (!std::exchange(record.member_source_, nullptr)) {
    for (const Member& member : members) nest(record, member.type);
  }
  set_layout(record, size, alignment);
}

void TypeTable::complete_later(RecordType& record, MemberSource& source, uint64_t size,
                               uint32_t alignment, unsigned depth) {
  record.member_source_ = &source;
  record.depth_ = depth;
  set_layout(record, size, alignment);
}

void TypeTable::lay_out(RecordType& record, std::span<const Field> fields,
                        const LayoutRules& rules) {
  auto* members =
      static_cast<Member*>(arena_.allocate(fields.size() * sizeof(Member), alignof(Member)));
  std::size_t count = 0;
  RecordLayout layout(record.is_union, rules);
  for (const Field& field : fields) {
    layout.place(field, *new (members + count) Member);
    if (!field.is_padding()) ++count;
    nest(record, field.type);
  }
  record.members_ = {members, count};
  set_layout(record, layout.size(), layout.alignment());
}

EnumType* TypeTable::make_enum(Name name, Location location) {
  EnumType* type = make<EnumType>();
  type->alignment_ = 1;
  type->name = name;
  type->location = location;
  return type;
}

void TypeTable::complete(EnumType& type, const Type* underlying,
                         std::span<const Enumerator> enumerators, uint32_t alignment) {
  type.inner_ = underlying;
  type.is_signed_ = underlying->is_signed();
  type.enumerators_ = arena_.copy(enumerators);
  set_layout(type, underlying->size(), alignment ? alignment : underlying->alignment());
}

}  // namespace osmia::types
