#include "syntax/check/records.h"

#include "syntax/check/access.h"
#include "syntax/check/conversions.h"
#include "syntax/check/declarations.h"
#include "syntax/check/derived_types.h"

namespace osmia::syntax {

using types::Field;
using types::RecordType;

namespace {

constexpr Error<Name> duplicate_member{"duplicate member '{}'"};
constexpr Note<> first_declared{"first declared here"};
constexpr Error<Name> function_member{"field '{}' declared as a function"};
constexpr Error<> member_address_space{"field may not be qualified with an address space"};
constexpr Error<Name> flexible_not_last{
    "flexible array member '{}' is not at the end of the struct"};
constexpr Error<TypeName> bit_field_type{"bit-field has non-integral type {}"};
constexpr Error<> aligned_bit_field{"'_Alignas' cannot be applied to a bit-field"};
constexpr Error<> negative_width{"bit-field has negative width"};
constexpr Error<unsigned> too_wide{"width of bit-field exceeds the width of its type ({} bits)"};
constexpr Error<Name> named_zero_width{"named bit-field '{}' has zero width"};
constexpr Error<TypeName> too_large{"type {} is too large"};

}  // namespace

void apply_record_attributes(Context& context, RecordType& record, Attributes attributes) {
  for (const Attribute& attribute : applicable(context, attributes, subject::record)) {
    switch (attribute.kind()) {
      case AttributeKind::preserve_access_index: record.preserves_access_index = true; break;
      case AttributeKind::preserve_static_offset: record.preserves_static_offset = true; break;
      case AttributeKind::packed: record.is_packed = true; break;
      case AttributeKind::transparent_union: record.is_transparent_union = record.is_union; break;
      case AttributeKind::unused: record.is_unused_allowed = true; break;
      case AttributeKind::btf_decl_tag:
        record.decl_tags = with_decl_tag(context, record.decl_tags, {attribute.text});
        break;
      default: break;
    }
  }
}

void apply_to_mentioned_record(Context& context, RecordType& record, Attributes attributes) {
  if (!record.is_complete()) return apply_record_attributes(context, record, attributes);
  for (const Attribute& attribute : attributes) {
    const AttributeKind kind = attribute.kind();
    if ((kind == AttributeKind::preserve_access_index && !record.preserves_access_index) ||
        (kind == AttributeKind::preserve_static_offset && !record.preserves_static_offset) ||
        (kind == AttributeKind::packed && !record.is_packed)) {
      report_late_attribute(context, attribute);
    }
  }
}

RecordBuilder::RecordBuilder(Context& context, RecordType& record, uint32_t max_field_alignment)
    : context_(context),
      record_(record),
      max_field_alignment_(max_field_alignment),
      fields_(context.field_stack),
      first_inner_record_(context.defined_records.size()) {
  record.is_being_defined = true;
}

const Type* RecordBuilder::checked_type(Location at, Name name, const Type* type) {
  if (type->is_function()) {
    context_.report(at, function_member, name);
  } else if (type->qualifiers().address_space) {
    context_.report(at, member_address_space);
  } else if (type->is_array() && !type->is_complete()) {
    has_incomplete_array_ = true;
    return type;
  } else if (require_complete(context_, at, type, "field has")) {
    return type;
  }
  return context_.error_type;
}

void RecordBuilder::apply(Field& field, Attributes attributes) {
  attributes = applicable(context_, attributes, subject::member);
  field.explicit_alignment = requested_alignment(attributes);
  check_alignas(context_, attributes, field.type);
  if (field.is_bit_field && find(attributes, AttributeKind::alignas_))
    context_.report(field.location, aligned_bit_field);
  field.is_packed = find(attributes, AttributeKind::packed);
  field.is_deprecated = find(attributes, AttributeKind::deprecated);
  for (const Attribute& attribute : attributes) {
    if (attribute.kind() == AttributeKind::btf_decl_tag && !field.is_padding()) {
      member_tags_.push_back(
          {attribute.text, static_cast<int32_t>(fields_.size() - 1 - padding_count_)});
    }
  }
}

void RecordBuilder::add_member(Location at, Name name, const Type* type, Attributes attributes) {
  const bool is_plain =
      (type->is_pointer() || type->is(types::TypeKind::integer)) && type->qualifiers().empty();
  if (!is_plain) {
    type = checked_type(at, name, type);
    if (type->qualifiers().is_const || (type->is_record() && type->record()->has_const_member)) {
      record_.has_const_member = true;
    }
  }
  Field& field = fields_.add();
  field.name = name;
  field.type = type;
  field.location = at;
  if (!attributes.empty()) apply(field, attributes);
}

void RecordBuilder::add_bit_field(Location at, Name name, const Type* type, UInt128 width,
                                  Attributes attributes) {
  if (type->is_error()) return;
  if (!type->integer() || type->qualifiers().is_atomic) {
    context_.report(at, bit_field_type, type);
  } else if (static_cast<Int128>(width) < 0) {
    context_.report(at, negative_width);
  } else if (width > type->integer()->width()) {
    context_.report(at, too_wide, type->integer()->width());
  } else if (width == 0 && name) {
    context_.report(at, named_zero_width, name);
  } else {
    Field& field = fields_.add() = {name, type, at, 0, static_cast<uint8_t>(width), true};
    if (!attributes.empty()) apply(field, attributes);
    if (!name) ++padding_count_;
    if (name && type->qualifiers().is_const) record_.has_const_member = true;
    return;
  }
  if (name) fields_.add({name, context_.error_type, at});
}

void RecordBuilder::check_flexible_array() {
  record_.has_flexible_array = true;
  if (record_.is_union) return;
  for (const Field& field : fields_.items().first(fields_.size() - 1)) {
    if (!field.type->is_complete()) context_.report(field.location, flexible_not_last, field.name);
  }
}

void RecordBuilder::check_names(const RecordType& record, uint32_t stamp) {
  for (const types::Member& member : record.members()) {
    if (!member.name) {
      if (member.type->is_record()) check_names(*member.type->record(), stamp);
    } else if (member.name->stamp != stamp) {
      member.name->stamp = stamp;
    } else {
      context_.report(member.location, duplicate_member, member.name)
          .note(find_member(context_, record_, member.name)->location, first_declared);
    }
  }
}

void RecordBuilder::finish(Attributes attributes) {
  if (!attributes.empty()) apply_record_attributes(context_, record_, attributes);
  if (has_incomplete_array_) check_flexible_array();
  if (!member_tags_.empty()) {
    member_tags_.insert(member_tags_.begin(), record_.decl_tags.begin(), record_.decl_tags.end());
    record_.decl_tags = context_.arena.copy(member_tags_);
  }

  context_.types.lay_out(
      record_, fields_.items(),
      {record_.is_packed, requested_alignment(attributes), max_field_alignment_});
  if (record_.size() >= types::max_type_size)
    context_.report(record_.location, too_large, &record_);
  check_depth(record_.location, &record_);
  check_names(record_, ++context_.last_stamp);

  // The two BPF attributes cover the records that are defined inside this one.
  std::vector<RecordType*>& defined = context_.defined_records;
  for (RecordType* inner : std::span(defined).subspan(first_inner_record_)) {
    inner->preserves_access_index |= record_.preserves_access_index;
    inner->preserves_static_offset |= record_.preserves_static_offset;
  }
  defined.push_back(&record_);
}

}  // namespace osmia::syntax
