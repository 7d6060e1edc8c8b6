#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "profile/profile.h"
#include "support/sources.h"
#include "syntax/ast.h"

namespace osmia::lower {

// Describes the records whose fields are counted, and decides who owns their layout.
class FieldRecords {
 public:
  // Without globs, every record is counted.
  FieldRecords(std::vector<std::string> globs, const Sources& sources)
      : globs_(std::move(globs)), sources_(sources) {}

  // The position of a record's description, unless the globs leave it out. `owner` names a
  // record that has neither tag nor typedef.
  std::optional<uint32_t> index_of(const types::Type* type, std::string_view owner);
  // The name that index_of would give it.
  static std::string name_of(const types::Type* type, std::string_view owner);
  // Where a member's fields start among those of its record.
  uint32_t first_field(const types::RecordType& record, const types::Member& member);

  void mark_as_wire_format(const types::RecordType& record);
  std::vector<profile::Record> finish(const syntax::TranslationUnit& unit);

 private:
  void mark_as_stored(const types::Type* type);
  bool is_foreign(const types::RecordType& record) const;

  std::vector<std::string> globs_;
  const Sources& sources_;
  std::vector<profile::Record> records_;
  std::map<const types::RecordType*, std::optional<uint32_t>> indexes_;
  std::map<const types::RecordType*, std::vector<uint32_t>> first_fields_;
  std::map<const types::RecordType*, profile::Ownership> ownership_;
};

// The record that a type is, or is an array of, and how many of them it holds.
struct RecordElements {
  const types::Type* type = nullptr;
  uint64_t count = 1;
};
RecordElements records_in(const types::Type* type);

}  // namespace osmia::lower
