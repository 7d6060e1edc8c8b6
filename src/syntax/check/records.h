#pragma once

#include "syntax/check/attributes.h"
#include "syntax/check/context.h"
#include "syntax/check/scratch.h"

namespace osmia::syntax {

// Applies the attributes of a declaration or the definition of a record.
void apply_record_attributes(Context& context, types::RecordType& record, Attributes attributes);
// The same, for a tag without a body. They come too late if the record is already defined.
void apply_to_mentioned_record(Context& context, types::RecordType& record, Attributes attributes);

// Checks the members of a struct or union (C17 6.7.2.1), and completes its type.
class RecordBuilder {
 public:
  RecordBuilder(Context& context, types::RecordType& record, uint32_t max_field_alignment);
  RecordBuilder(const RecordBuilder&) = delete;
  RecordBuilder& operator=(const RecordBuilder&) = delete;
  ~RecordBuilder() { record_.is_being_defined = false; }

  // Without a name, it is an anonymous struct or union.
  void add_member(Location at, Name name, const Type* type, Attributes attributes);
  void add_bit_field(Location at, Name name, const Type* type, UInt128 width,
                     Attributes attributes);
  void finish(Attributes attributes);

 private:
  const Type* checked_type(Location at, Name name, const Type* type);
  void apply(types::Field& field, Attributes attributes);
  void check_flexible_array();
  void check_names(const types::RecordType& record, uint32_t stamp);

  Context& context_;
  types::RecordType& record_;
  uint32_t max_field_alignment_;
  ScratchList<types::Field> fields_;
  std::size_t first_inner_record_;
  uint32_t padding_count_ = 0;
  bool has_incomplete_array_ = false;
  std::vector<types::DeclTag> member_tags_;
};

}  // namespace osmia::syntax
