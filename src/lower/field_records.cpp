#include "lower/field_records.h"

#include <fnmatch.h>

#include <algorithm>

#include "support/format.h"

namespace osmia::lower {
namespace {

using profile::Ownership;
using types::Member;
using types::RecordType;
using types::Type;

// Where the kernel's headers and the generated vmlinux.h are usually found.
constexpr std::string_view kernel_folders[] = {"include/linux/", "include/uapi/", "include/asm",
                                               "include/net", "include/scsi/"};
constexpr unsigned max_declaration_depth = 16;

// The typedef that names a record without a tag.
Name typedef_name(const Type* type) {
  Name name;
  for (; type != type->canonical(); type = type->inner()) {
    if (const auto* alias = type->as<types::TypedefType>()) name = alias->name;
  }
  return name;
}

void add_fields(const RecordType& record, uint64_t bit_offset, std::optional<uint32_t> outer,
                std::vector<profile::Field>& fields) {
  for (const Member& member : record.members()) {
    const uint32_t position = outer.value_or(record.position_of(member));
    if (member.name) {
      fields.push_back({std::string(member.name.text()), bit_offset + member.bit_offset,
                        member.type->size(), member.bit_width, position});
    } else {
      add_fields(*member.type->record(), bit_offset + member.bit_offset, position, fields);
    }
  }
}

std::string declaration_of(const RecordType& record, const Member& member, unsigned depth);

// The braces of a record or an enum that can only be named by writing them out.
std::string body_of(const Type* type, unsigned depth) {
  std::string text = "{";
  if (const types::EnumType* enumeration = type->enumeration()) {
    for (const auto& [name, value] : enumeration->enumerators()) {
      text += format(" {} = {},", name, static_cast<int64_t>(value));
    }
  } else if (depth < max_declaration_depth) {
    for (const Member& member : type->record()->members()) {
      text += format(" {};", declaration_of(*type->record(), member, depth + 1));
    }
  }
  const bool is_packed = type->is_record() ? type->record()->is_packed : type->size() < 4;
  return text + (is_packed ? " } __attribute__((packed))" : " }");
}

std::string declaration_of(const RecordType& record, const Member& member, unsigned depth) {
  std::string text = types::to_declaration(member.type, member.name.text());
  constexpr std::string_view unnamed = "(unnamed)";
  if (const std::size_t at = text.find(unnamed); at != std::string::npos) {
    const Type* base = member.type;
    while (base->inner() && base->kind() != types::TypeKind::enumeration) base = base->inner();
    if (base->is_record() || base->is_enum())
      text.replace(at, unnamed.size(), body_of(base, depth));
  }
  if (member.is_bit_field()) text += format(" : {}", member.bit_width);
  if (member.alignment() > member.type->alignment()) {
    text += format(" __attribute__((aligned({})))", member.alignment());
  }
  for (const types::DeclTag& tag : record.decl_tags) {
    if (tag.index != static_cast<int32_t>(record.position_of(member))) continue;
    text += format(" __attribute__((btf_decl_tag(\"{}\")))", tag.text);
  }
  return text;
}

}  // namespace

RecordElements records_in(const Type* type) {
  uint64_t count = 1;
  for (; type->is_array(); type = type->array()->element()) count *= type->array()->length();
  return {type->is_record() ? type : nullptr, count};
}

std::string FieldRecords::name_of(const Type* type, std::string_view owner) {
  const Name name = type->record()->name ? type->record()->name : typedef_name(type);
  return std::string(name ? name.text() : owner);
}

std::optional<uint32_t> FieldRecords::index_of(const Type* type, std::string_view owner) {
  const RecordType& record = *type->record();
  const auto [found, is_new] = indexes_.try_emplace(&record);
  if (!is_new) return found->second;
  const std::string name = name_of(type, owner);
  const auto matches = [&](const std::string& glob) {
    return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
  };
  if (!globs_.empty() && std::none_of(globs_.begin(), globs_.end(), matches)) return std::nullopt;

  found->second = records_.size();
  records_.push_back({.name = name,
                      .is_union = record.is_union,
                      .is_typedef = !record.name && typedef_name(type),
                      .size = record.size(),
                      .alignment = record.alignment()});
  add_fields(record, 0, std::nullopt, records_.back().fields);
  return found->second;
}

uint32_t FieldRecords::first_field(const RecordType& record, const Member& member) {
  std::vector<uint32_t>& starts = first_fields_[&record];
  if (starts.empty()) {
    std::vector<profile::Field> fields;
    add_fields(record, 0, std::nullopt, fields);
    starts.assign(record.members().size(), 0);
    for (uint32_t field = fields.size(); field-- > 0;) starts[fields[field].member] = field;
  }
  return starts[record.position_of(member)];
}

void FieldRecords::mark_as_wire_format(const RecordType& record) {
  ownership_[&record] = Ownership::foreign;
}

void FieldRecords::mark_as_stored(const Type* type) {
  std::vector<const Type*> pending{type};
  while (!pending.empty()) {
    const Type* element = records_in(pending.back()).type;
    pending.pop_back();
    if (!element || is_foreign(*element->record())) continue;
    if (!ownership_.try_emplace(element->record(), Ownership::program).second) continue;
    for (const Member& member : element->record()->members()) pending.push_back(member.type);
  }
}

// A record with a member below its natural alignment is packed for some outside format.
bool FieldRecords::is_foreign(const RecordType& record) const {
  if (record.preserves_access_index || record.preserves_static_offset || record.is_packed)
    return true;
  const auto is_packed = [](const Member& member) {
    return member.alignment() < member.type->alignment();
  };
  if (std::any_of(record.members().begin(), record.members().end(), is_packed)) return true;
  if (!record.location || sources_.is_in_system_header(record.location)) return true;
  const std::string_view file = sources_.position(record.location).file;
  const auto is_in = [&](std::string_view folder) {
    return file.find(folder) != std::string_view::npos;
  };
  return file.substr(file.rfind('/') + 1).starts_with("vmlinux") ||
         std::any_of(std::begin(kernel_folders), std::end(kernel_folders), is_in);
}

// The program owns what it keeps in its own maps and variables.
std::vector<profile::Record> FieldRecords::finish(const syntax::TranslationUnit& unit) {
  for (const syntax::Variable* variable : unit.variables) {
    const std::string_view section = variable->rare->section;
    if (!variable->is_defined || section.find("struct_ops") != std::string_view::npos) continue;
    if (section != ".maps") {
      mark_as_stored(variable->type);
    } else if (const RecordType* map = variable->type->record()) {
      for (const Member& member : map->members()) {
        if (member.name.text() == "value" && member.type->is_pointer())
          mark_as_stored(member.type->pointee());
      }
    }
  }
  for (const auto& [record, index] : indexes_) {
    if (!index) continue;
    profile::Record& described = records_[*index];
    described.ownership = is_foreign(*record) ? Ownership::foreign : ownership_[record];
    if (described.ownership != Ownership::program) continue;
    for (const Member& member : record->members()) {
      described.members.push_back({declaration_of(*record, member, 0), member.type->size(),
                                   member.alignment(), member.bit_width});
    }
  }
  return std::move(records_);
}

}  // namespace osmia::lower
