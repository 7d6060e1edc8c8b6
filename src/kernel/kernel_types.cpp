#include "kernel/kernel_types.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace osmia::kernel {

using btf::Kind;
using types::IntegerKind;
using types::RecordType;
using types::Type;
using Space = Declared::Space;

namespace {

constexpr uint32_t page_size = 16;
// Far more than a kernel has, and little enough that no type comes near types::max_type_depth.
constexpr unsigned max_depth = 200;

bool is_record(const BtfType& type) {
  return type.kind() == Kind::struct_ || type.kind() == Kind::union_;
}

uint32_t scalar_size(const BtfType& type, uint32_t largest) {
  if (!std::has_single_bit(type.size()) || type.size() > largest)
    type.refuse(format("has size {}", type.size()));
  return type.size();
}

// A member's place. Without the kind flag, a bit-field's width is part of its integer type.
struct Place {
  uint64_t bit_offset;
  uint32_t bit_width;
};

Place place_of(const BtfReader& btf, const BtfType& record, uint32_t item) {
  const uint32_t word = record.word(item + 2);
  if (record.flag()) return {word & 0xffffff, word >> 24};
  const TypeId id = record.type_at(item + 1);
  if (id == 0 || btf[id].kind() != Kind::integer) return {word, 0};
  const uint32_t encoding = btf[id].word(BtfType::first_extra_word);
  const uint32_t bits = encoding & 0xff;
  return {uint64_t{word} + (encoding >> 16 & 0xff), bits == 8 * btf[id].size() ? 0 : bits};
}

}  // namespace

class KernelTypes::PendingMembers final : public types::MemberSource {
 public:
  PendingMembers(KernelTypes& owner, RecordType& record, TypeId id)
      : owner_(owner), record_(record), id_(id) {}
  void supply_members() override { owner_.make_members(record_, id_); }

 private:
  KernelTypes& owner_;
  RecordType& record_;
  TypeId id_;
};

// Bounds recursion, which a cycle of types would not end.
class KernelTypes::Descent {
 public:
  Descent(KernelTypes& owner, const BtfType& type) : depth_(owner.depth_) {
    if (++depth_ > max_depth) type.refuse("contains itself, or is nested too deeply");
  }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() { --depth_; }

 private:
  unsigned& depth_;
};

KernelTypes::KernelTypes(std::span<const BtfFile> files, Location location, const Options& options,
                         Arena& arena, NameTable& names, types::TypeTable& types)
    : location_(location),
      options_(options),
      arena_(arena),
      names_(names),
      types_(types),
      btf_(files, location, arena),
      index_(btf_, arena),
      pages_(arena.copy(std::vector<Made*>(btf_.end() / page_size + 1))) {}

KernelTypes::Made& KernelTypes::made(TypeId id) {
  Made*& page = pages_[id / page_size];
  if (!page) page = arena_.make<std::array<Made, page_size>>()->data();
  return page[id % page_size];
}

Name KernelTypes::renamed(Name name) const {
  for (const Renaming& renaming : options_.renamings) {
    if (renaming.from == name) return renaming.to;
  }
  return name;
}

Declared KernelTypes::find(Name name, Space space) const {
  for (const Renaming& renaming : options_.renamings) {
    if (renaming.to != name) continue;
    if (const Declared found = index_.find(renaming.from.text(), space); found.type) return found;
  }
  return renamed(name) == name ? index_.find(name.text(), space) : Declared();
}

Name KernelTypes::name_of(Declared declared) {
  const std::string_view text = btf_[declared.type].name_at(declared.word);
  if (text.empty()) return {};
  const unsigned ordinal = index_.ordinal_of(declared);
  return renamed(ordinal > 1 ? names_.intern(format("{}___{}", text, ordinal))
                             : names_.intern(text));
}

TypeId KernelTypes::find_tag_id(Name name) const {
  const TypeId defined = find(name, Space::tag).type;
  return defined ? defined : find(name, Space::forward_tag).type;
}

// The parser's bindings can change their types, but it has no cause to change these.
Type* KernelTypes::find_tag(Name name) {
  const TypeId id = find_tag_id(name);
  return id ? const_cast<Type*>(type_of(id)) : nullptr;
}

std::optional<Ordinary> KernelTypes::find_ordinary(Name name) {
  const Declared found = find(name, Space::ordinary);
  if (!found.type) return {};
  const BtfType declared = btf_[found.type];
  if (declared.kind() == Kind::function && !options_.has_kfuncs) return {};
  auto* type =
      const_cast<Type*>(type_of(declared.kind() == Kind::function ? declared.inner() : found.type));
  if (declared.kind() == Kind::typedef_) return Ordinary{Ordinary::Kind::typedef_, type};
  if (declared.kind() != Kind::function) {
    const uint32_t stride = declared.item(1) - declared.item(0);
    return Ordinary{Ordinary::Kind::enumerator, type, (found.word - declared.item(0)) / stride};
  }
  if (!type->is_function()) declared.refuse("is a function without a prototype");
  return Ordinary{Ordinary::Kind::kfunc, type, 0, index_.is_fastcall(found.type)};
}

void KernelTypes::adopt(RecordType& record) {
  const TypeId id = find_tag_id(record.name);
  if (!id) return;
  const BtfType type = btf_[id];
  if (type.kind() == Kind::forward
          ? type.flag() != record.is_union
          : type.kind() != (record.is_union ? Kind::union_ : Kind::struct_)) {
    return;
  }
  made(id).type = &record;
  if (is_record(type) && !record.is_complete()) define_record(record, id);
}

const Type* KernelTypes::type_of(TypeId id) {
  if (id == 0) return types_.void_type();
  Made& entry = made(id);
  if (!entry.type) {
    const Descent descent(*this, btf_[id]);
    entry.type = make_type(id);
    if (entry.type->depth() > 2 * max_depth) btf_[id].refuse("is nested too deeply");
  }
  return entry.type;
}

const Type* KernelTypes::make_type(TypeId id) {
  const BtfType type = btf_[id];
  switch (type.kind()) {
    case Kind::integer: return make_integer(type);
    case Kind::floating:
      return types_.floating(type.size() == 4   ? types::FloatingKind::float_
                             : type.size() == 8 ? types::FloatingKind::double_
                                                : types::FloatingKind::long_double);
    case Kind::pointer: return types_.pointer_to(type_of(type.inner()));
    case Kind::array: return make_array(type);
    case Kind::prototype: return make_function(type);
    case Kind::enumeration:
    case Kind::enumeration64: return type.count() ? make_enum(id) : make_forward(id);
    case Kind::forward: return make_forward(id);
    case Kind::const_: return make_qualified(type, {.is_const = true});
    case Kind::volatile_: return make_qualified(type, {.is_volatile = true});
    case Kind::restrict_: return make_qualified(type, {.is_restrict = true});
    case Kind::type_tag:
      // With the flag, the name is the text of an attribute.
      if (!type.flag()) return types_.tagged(type_of(type.inner()), type.name());
      return make_qualified(type, {.address_space = type.name() == "address_space(1)"});
    case Kind::typedef_: {
      const Name name = name_of({id});
      if (!name) type.refuse("is a typedef without a name");
      // The kernel's own va_list is not BPF's.
      const bool is_va_list = type.name() == "__builtin_va_list";
      return types_.make_typedef(
          name, is_va_list ? types_.pointer_to(types_.void_type()) : type_of(type.inner()));
    }
    case Kind::struct_:
    case Kind::union_: {
      RecordType* record =
          types_.make_record(name_of({id}), type.kind() == Kind::union_, location_);
      define_record(*record, id);
      return record;
    }
    default: type.refuse("is used as a type, but is not one");
  }
}

// The header spells an integer by its name, so that decides.
const Type* KernelTypes::make_integer(const BtfType& type) {
  constexpr uint32_t signed_bit = 1U << 24;
  constexpr uint32_t bool_bit = 4U << 24;
  const uint32_t size = scalar_size(type, 16);
  const uint32_t encoding = type.word(BtfType::first_extra_word);
  const std::string_view name = type.name();
  const auto has = [&](std::string_view word) { return name.find(word) != std::string_view::npos; };
  if (size == 1 && (encoding & bool_bit)) return types_.integer(IntegerKind::bool_);
  if (size == 1 && name == "char") return options_.plain_char;
  const bool is_signed = !has("unsigned") && (encoding & signed_bit);
  if (size == 8 && has("long long")) {
    return types_.integer(is_signed ? IntegerKind::long_long : IntegerKind::unsigned_long_long);
  }
  return types_.integer_of_size(size, is_signed);
}

// The header leaves out qualifiers on an array or a function.
const Type* KernelTypes::make_qualified(const BtfType& type, types::Qualifiers qualifiers) {
  const Type* inner = type_of(type.inner());
  return inner->as<types::ArrayType>() || inner->is_function()
             ? inner
             : types_.qualified(inner, qualifiers);
}

const Type* KernelTypes::make_array(const BtfType& type) {
  const Type* element = type_of(type.type_at(BtfType::first_extra_word));
  const uint32_t length = type.word(BtfType::first_extra_word + 2);
  if (!element->is_complete() || element->is_function() || element->size() > UINT32_MAX ||
      element->size() * length > UINT32_MAX) {
    type.refuse("is an impossible array");
  }
  return types_.array_of(element, length);
}

const Type* KernelTypes::make_function(const BtfType& type) {
  std::vector<const Type*> parameters;
  types::FunctionFlags flags;
  for (uint32_t i = 0; i < type.count(); ++i) {
    const TypeId id = type.type_at(type.item(i) + 1);
    if (id == 0 && i + 1 == type.count()) {
      flags.is_variadic = i != 0;
      break;
    }
    const Type* parameter = type_of(id);
    if (parameter->is_void()) type.refuse("has a parameter of type void");
    if (parameter->is_array()) parameter = types_.pointer_to(types_.element_of(parameter));
    parameters.push_back(parameter->is_function() ? types_.pointer_to(parameter) : parameter);
  }
  const Type* result = type_of(type.inner());
  if (result->is_array() || result->is_function()) type.refuse("returns an array or a function");
  return types_.function(result, parameters, flags);
}

const Type* KernelTypes::make_enum(TypeId id) {
  const BtfType type = btf_[id];
  types::EnumType* result = types_.make_enum(name_of({id}), location_);
  std::vector<types::Enumerator> enumerators;
  enumerators.reserve(type.count());
  bool has_negative = false;
  for (uint32_t i = 0; i < type.count(); ++i) {
    const uint32_t item = type.item(i);
    uint64_t value = type.word(item + 1);
    if (type.kind() == Kind::enumeration64) {
      value |= uint64_t{type.word(item + 2)} << 32;
    } else if (type.flag()) {
      value = sign_extend(value, 32);
    }
    const bool is_negative = type.flag() && static_cast<int64_t>(value) < 0;
    has_negative |= is_negative;
    result->has_int_enumerators &= is_negative ? fits_signed(value, 32) : value <= INT32_MAX;
    enumerators.push_back({name_of({id, item}), value});
    if (!enumerators.back().name) type.refuse("has an enumerator without a name");
  }
  result->is_defined = true;
  types_.complete(*result, types_.integer_of_size(scalar_size(type, 8), has_negative), enumerators);
  return result;
}

// All mentions of a tag lead to its definition, or else to its first declaration.
const Type* KernelTypes::make_forward(TypeId id) {
  const BtfType type = btf_[id];
  if (type.name().empty()) type.refuse("is a declaration without a name");
  const Name name = renamed(names_.intern(type.name()));
  const TypeId first = find_tag_id(name);
  if (first && first != id) return type_of(first);
  if (type.kind() != Kind::forward) return types_.make_enum(name, location_);
  RecordType* record = types_.make_record(name, type.flag(), location_);
  record->preserves_access_index = options_.preserves_access_index;
  return record;
}

void KernelTypes::define_record(RecordType& record, TypeId id) {
  const Shape shape = shape_of(id);
  record.preserves_access_index |= options_.preserves_access_index;
  record.has_const_member = shape.is_const;
  record.is_packed = shape.is_packed;
  types_.complete_later(record, *arena_.make<PendingMembers>(*this, record, id), shape.size,
                        shape.alignment, shape.depth);
}

void KernelTypes::make_members(RecordType& record, TypeId id) {
  const BtfType type = btf_[id];
  std::vector<types::Member> members;
  members.reserve(type.count());
  for (uint32_t i = 0; i < type.count(); ++i) {
    const uint32_t item = type.item(i);
    const std::string_view text = type.name_at(item);
    const Type* member_type = type_of(type.type_at(item + 1));
    const auto [bit_offset, bit_width] = place_of(btf_, type, item);
    if (text.empty() && !member_type->is_record()) continue;

    const bool is_valid =
        bit_width
            ? member_type->integer() && bit_width <= member_type->integer()->width()
            : member_type->is_complete() && !member_type->is_function() && bit_offset % 8 == 0;
    if (!is_valid ||
        bit_offset + (bit_width ? bit_width : 8 * member_type->size()) > 8 * record.size()) {
      type.refuse(format("has an impossible member '{}'", text));
    }
    const uint32_t alignment = record.is_packed ? 1 : member_type->alignment();
    members.push_back({text.empty() ? Name() : renamed(names_.intern(text)), member_type,
                       bit_offset, location_, static_cast<uint8_t>(bit_width),
                       static_cast<uint8_t>(std::countr_zero(alignment))});
  }
  types_.complete(record, members, record.size(), record.alignment());
}

KernelTypes::Shape KernelTypes::shape_of(TypeId id) {
  if (id == 0) return {};
  const BtfType type = btf_[id];
  const Descent descent(*this, type);
  switch (type.kind()) {
    case Kind::pointer: return {8, 8};
    case Kind::integer:
    case Kind::enumeration:
    case Kind::enumeration64: return {type.size(), scalar_size(type, 16)};
    case Kind::floating: return {type.size(), type.size() == 4 ? 4U : 8U};
    case Kind::array: return shape_of(type.type_at(BtfType::first_extra_word));
    case Kind::struct_:
    case Kind::union_: {
      Shape& known = made(id).shape;
      return known.depth ? known : known = record_shape(type);
    }
    case Kind::const_:
    case Kind::volatile_:
    case Kind::restrict_:
    case Kind::type_tag:
    case Kind::typedef_: {
      Shape shape = shape_of(type.inner());
      shape.is_const |= type.kind() == Kind::const_;
      return shape;
    }
    default: type.refuse("is used for a member, but has no size");
  }
}

// BTF has no alignments. A record is taken to be packed if it could not be laid out otherwise.
KernelTypes::Shape KernelTypes::record_shape(const BtfType& type) {
  Shape shape{type.size()};
  for (uint32_t i = 0; i < type.count(); ++i) {
    const Shape part = shape_of(type.type_at(type.item(i) + 1));
    const Place place = place_of(btf_, type, type.item(i));
    shape.is_packed |= place.bit_width == 0 && place.bit_offset % (8 * part.alignment) != 0;
    shape.is_const |= part.is_const;
    shape.alignment = std::max(shape.alignment, part.alignment);
    shape.depth = std::max<uint16_t>(shape.depth, part.depth + 1);
  }
  if (shape.depth > max_depth) type.refuse("is nested too deeply");
  shape.is_packed |= shape.size % shape.alignment != 0;
  if (shape.is_packed) shape.alignment = 1;
  return shape;
}

}  // namespace osmia::kernel
