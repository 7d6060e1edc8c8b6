#include "object/btf_types.h"

#include <algorithm>

#include "support/fatal.h"

namespace osmia::object::btf {
namespace {

using types::Type;
using types::TypeKind;

constexpr uint32_t signed_encoding = 1;
constexpr uint32_t bool_encoding = 4;
constexpr uint64_t max_offset_with_bit_fields = 0xffffff;

// The number of BTF entries for one layer of qualifiers. BTF has no _Atomic and no address spaces.
unsigned count_qualifiers(const types::QualifiedType& type) {
  const types::Qualifiers own = type.own_qualifiers();
  return own.is_const + own.is_volatile + own.is_restrict;
}

// Skips the layers that BTF leaves out. Type tags are kept only directly behind a pointer.
const Type* visible(const Type* type, bool keep_tags = false) {
  for (;; type = type->inner()) {
    const auto* qualified = type->as<types::QualifiedType>();
    const bool is_hidden = qualified ? count_qualifiers(*qualified) == 0
                                     : type->kind() == TypeKind::tagged && !keep_tags;
    if (!is_hidden) return type;
  }
}

const Type* visible_inner(const Type* type) {
  const bool keep_tags = type->kind() == TypeKind::pointer || type->kind() == TypeKind::tagged;
  return visible(type->inner(), keep_tags);
}

bool has_bit_fields(const types::RecordType& record) {
  return std::any_of(record.members().begin(), record.members().end(),
                     [](const types::Member& member) { return member.is_bit_field(); });
}

// Why BTF's fields are too narrow for this type; empty if they are not.
std::string_view find_excess(const Type* type) {
  if (const auto* array = type->as<types::ArrayType>()) {
    if (type->size() > UINT32_MAX || array->length() > UINT32_MAX) return "it is too large";
  } else if (const auto* record = type->as<types::RecordType>()) {
    const auto members = record->members();
    if (members.size() > max_items) return "it has more than 65535 members";
    const uint64_t limit = has_bit_fields(*record) ? max_offset_with_bit_fields : UINT32_MAX;
    if (type->size() > UINT32_MAX || (!members.empty() && members.back().bit_offset > limit)) {
      return "it is too large";
    }
  } else if (const auto* enumeration = type->as<types::EnumType>()) {
    if (enumeration->enumerators().size() > max_items) return "it has more than 65535 enumerators";
  } else if (const auto* function = type->as<types::FunctionType>()) {
    if (function->parameters().size() >= max_items) return "it has more than 65534 parameters";
  }
  return {};
}

// No two types have the same.
uintptr_t place_of(const Type* type) { return reinterpret_cast<uintptr_t>(type) / sizeof(Type); }

}  // namespace

TypeWriter::Entry& TypeWriter::add_entry(const Type* type) {
  const auto [page, is_new] = page_numbers_.try_emplace(place_of(type) / page_size, pages_.size());
  if (is_new) pages_.emplace_back();
  return pages_[page->second][place_of(type) % page_size];
}

const TypeWriter::Entry& TypeWriter::entry_of(const Type* type) const {
  const Entry& entry =
      pages_[page_numbers_.at(place_of(type) / page_size)][place_of(type) % page_size];
  invariant(entry.reach != Reach::none, "every type that BTF refers to was required");
  return entry;
}

// Types are numbered depth first, as clang does: tools that print BTF as C follow that order.
void TypeWriter::require(const Type* root, Reach reach, Location user) {
  user_ = user;
  pending_.push_back({visible(root), reach});
  while (!pending_.empty()) {
    const Visit next = pending_.back();
    pending_.pop_back();
    const std::size_t first_part = pending_.size();
    visit(next.type, next.reach);
    std::reverse(pending_.begin() + first_part, pending_.end());
  }
}

void TypeWriter::visit(const Type* type, Reach reach) {
  if (type->kind() == TypeKind::void_) return;
  const auto* record = type->as<types::RecordType>();
  const bool is_only_named = record && record->name && reach == Reach::names;
  if (record && !is_only_named) reach = std::max(reach, Reach::complete);

  Entry& entry = add_entry(type);
  if (entry.reach >= reach) return;
  entry.reach = reach;
  if (is_only_named) {
    only_named_.push_back(type);
    return;
  }
  if (entry.id == 0) {
    if (const std::string_view excess = find_excess(type); !excess.empty()) {
      throw Fatal(user_, format("BTF cannot describe '{}': {}", types::to_string(type), excess));
    }
    number(type, entry);
  }
  visit_parts(type, reach);
}

void TypeWriter::number(const Type* type, Entry& entry) {
  const auto* qualified = type->as<types::QualifiedType>();
  entry.id = last_numbered_ + 1;
  last_numbered_ += qualified ? count_qualifiers(*qualified) : 1;
  numbered_.push_back(type);
}

void TypeWriter::visit_parts(const Type* type, Reach reach) {
  switch (type->kind()) {
    case TypeKind::pointer: {
      const Type* pointee = visible_inner(type);
      const bool prunes = reach == Reach::member && pointee->kind() != TypeKind::tagged;
      pending_.push_back({pointee, prunes ? Reach::names : reach});
      break;
    }
    case TypeKind::typedef_:
    case TypeKind::qualified:
    case TypeKind::tagged: pending_.push_back({visible_inner(type), reach}); break;
    case TypeKind::array:
      has_arrays_ = true;
      pending_.push_back({visible_inner(type), std::max(reach, Reach::complete)});
      break;
    case TypeKind::function:
      pending_.push_back({visible_inner(type), Reach::complete});
      for (const Type* parameter : type->function()->parameters()) {
        pending_.push_back({visible(parameter), Reach::complete});
      }
      break;
    case TypeKind::record:
      for (const types::Member& member : type->record()->members()) {
        // An aggregate in a map definition holds inner maps, or wraps the definition.
        const Reach in_map = member.type->is_aggregate() ? Reach::map_layout : Reach::complete;
        pending_.push_back(
            {visible(member.type), reach == Reach::map_layout ? in_map : Reach::member});
      }
      break;
    default: break;
  }
}

void TypeWriter::write_required() {
  for (const Type* record : only_named_) {
    if (Entry& entry = add_entry(record); entry.id == 0) number(record, entry);
  }
  index_type_ = last_numbered_ + 1;
  for (const Type* type : numbered_) write(type);
  if (has_arrays_) {
    add("__ARRAY_SIZE_TYPE__", {Kind::integer}, 4);
    add_words({32});
  }
  for (const Type* type : numbered_) {
    if (const auto* alias = type->as<types::TypedefType>()) {
      add_decl_tags(id_of(type), alias->decl_tags);
    } else if (const auto* record = type->as<types::RecordType>()) {
      if (record->decl_tags.empty() || entry_of(type).reach == Reach::names) continue;
      if (record->is_complete()) add_decl_tags(id_of(type), record->decl_tags);
    }
  }
}

uint32_t TypeWriter::id_of(const Type* type) const {
  type = visible(type);
  return type->kind() == TypeKind::void_ ? 0 : entry_of(type).id;
}

void TypeWriter::write(const Type* type) {
  const auto inner_id = [&] {
    const Type* inner = visible_inner(type);
    return inner->kind() == TypeKind::tagged ? entry_of(inner).id : id_of(inner);
  };
  const auto name = [&] { return static_cast<const types::NamedType*>(type)->name(); };
  const auto size = static_cast<uint32_t>(type->size());
  switch (type->kind()) {
    case TypeKind::integer: {
      const uint32_t encoding =
          type->is_bool() ? bool_encoding : type->is_signed() * signed_encoding;
      add(name(), {Kind::integer}, size);
      add_words({encoding << 24 | size * 8});
      break;
    }
    case TypeKind::floating: add(name(), {Kind::floating}, size); break;
    case TypeKind::pointer: add({}, {Kind::pointer}, inner_id()); break;
    case TypeKind::array:
      add({}, {Kind::array}, 0);
      add_words({inner_id(), index_type_, static_cast<uint32_t>(type->array()->length())});
      break;
    case TypeKind::function: {
      const types::FunctionType& function = *type->function();
      add_prototype(function.result(), function.parameters(),
                    function.is_variadic() || !function.has_prototype());
      break;
    }
    case TypeKind::record: write_record(*type->record()); break;
    case TypeKind::enumeration: write_enumeration(*type->enumeration()); break;
    case TypeKind::typedef_:
      add(type->as<types::TypedefType>()->name.text(), {Kind::typedef_}, inner_id());
      break;
    case TypeKind::qualified: write_qualifiers(*type->as<types::QualifiedType>()); break;
    case TypeKind::tagged:
      add(type->as<types::TaggedType>()->tag(), {Kind::type_tag}, inner_id());
      break;
    case TypeKind::unsupported: add({}, {Kind::struct_}, size); break;
    case TypeKind::void_:
    case TypeKind::error: internal_error("this type has no BTF entry");
  }
}

void TypeWriter::write_qualifiers(const types::QualifiedType& type) {
  unsigned remaining = count_qualifiers(type);
  const auto add_layer = [&](Kind kind) {
    add({}, {kind}, --remaining > 0 ? last_written_ + 2 : id_of(type.inner()));
  };
  const types::Qualifiers own = type.own_qualifiers();
  if (own.is_const) add_layer(Kind::const_);
  if (own.is_volatile) add_layer(Kind::volatile_);
  if (own.is_restrict) add_layer(Kind::restrict_);
}

void TypeWriter::write_record(const types::RecordType& record) {
  if (!record.is_complete() || entry_of(&record).reach == Reach::names) {
    add(record.name.text(), {Kind::forward, 0, record.is_union}, 0);
    return;
  }
  const Kind kind = record.is_union ? Kind::union_ : Kind::struct_;
  add(record.name.text(),
      {kind, static_cast<uint32_t>(record.members().size()), has_bit_fields(record)},
      record.size());
  for (const types::Member& member : record.members()) {
    add_words({item_name(member.name), id_of(member.type),
               static_cast<uint32_t>(uint32_t{member.bit_width} << 24 | member.bit_offset)});
  }
}

void TypeWriter::write_enumeration(const types::EnumType& type) {
  const uint32_t size = type.is_complete() ? type.size() : 4;
  const bool is_wide = size > 4;
  add(type.name.text(),
      {is_wide ? Kind::enumeration64 : Kind::enumeration,
       static_cast<uint32_t>(type.enumerators().size()), type.is_signed()},
      size);
  for (const auto& [name, value] : type.enumerators()) {
    add_words({item_name(name), static_cast<uint32_t>(value)});
    if (is_wide) add_words({static_cast<uint32_t>(value >> 32)});
  }
}

uint32_t TypeWriter::add(std::string_view name, Info info, uint32_t size_or_type) {
  add_words({string(name), info.encode(), size_or_type});
  return ++last_written_;
}

void TypeWriter::add_words(std::initializer_list<uint32_t> words) {
  for (const uint32_t word : words) order_.append(types_, word, 4);
}

uint32_t TypeWriter::add_prototype(const Type* result, std::span<const Type* const> parameters,
                                   bool is_variadic, std::span<const std::string_view> names) {
  const auto count = static_cast<uint32_t>(parameters.size() + is_variadic);
  const uint32_t id = add({}, {Kind::prototype, count}, id_of(result));
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    uint32_t name = 0;
    // The kernel refuses the whole BTF if a definition has an unnamed parameter.
    if (!names.empty()) name = names[i].empty() ? string(format("arg{}", i)) : string(names[i]);
    add_words({name, id_of(parameters[i])});
  }
  if (is_variadic) add_words({0, 0});
  return id;
}

void TypeWriter::add_decl_tags(uint32_t target, std::span<const types::DeclTag> tags) {
  for (const types::DeclTag& tag : tags) {
    add(tag.text, {Kind::decl_tag}, target);
    add_words({static_cast<uint32_t>(tag.index)});
  }
}

// Members and enumerators are most of the strings. Each name remembers its own offset.
uint32_t TypeWriter::item_name(Name name) {
  constexpr uint32_t is_written = 1U << 31;  // which none of the parser's stamps reaches
  if (!name) return 0;
  if (name->stamp < is_written) {
    name->stamp = is_written | strings_.size();
    (strings_ += name.text()) += '\0';
  }
  return name->stamp - is_written;
}

uint32_t TypeWriter::string(std::string_view text) {
  if (text.empty()) return 0;
  for (uint32_t key = std::hash<std::string_view>()(text);; ++key) {
    const auto [found, is_new] = offsets_.try_emplace(key, strings_.size());
    if (is_new) (strings_ += text) += '\0';
    const std::string_view known = std::string_view(strings_).substr(found->second);
    if (is_new || (known.starts_with(text) && strings_[found->second + text.size()] == '\0')) {
      return found->second;
    }
  }
}

}  // namespace osmia::object::btf
