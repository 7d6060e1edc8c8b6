// The reports that programs read.
#include <boost/crc.hpp>

#include "fields/reports/layout.h"
#include "fields/reports/reports.h"
#include "profile/encoding.h"
#include "support/format.h"
#include "support/json.h"

namespace osmia::fields {
namespace {

using profile::Counts;
using profile::Field;
using profile::RecordUsage;

// One JSON object for each item.
template <class Items, class Describe>
std::string json_array(const Items& items, std::string_view indent, Describe describe) {
  std::string out;
  for (const auto& item : items)
    out += format("{}\n{}{{{}}}", out.empty() ? "" : ",", indent, describe(item));
  return "[" + out + "]";
}

std::string json_counts(const Counts& counts) {
  return format(R"("reads": {}, "writes": {}, "addresses": {})", counts.reads, counts.writes,
                counts.addresses);
}

std::string json_record(const RecordUsage& usage) {
  const profile::Record& record = usage.record;
  const auto describe_field = [&](const Field& field) {
    const std::string bits =
        format(R"("bit_offset": {}, "bit_width": {}, )", field.bit_offset, field.bit_width);
    return format(R"("name": {}, "offset": {}, "size": {}, {}{})", json_string(field.name),
                  field.offset(), field.size, field.bit_width ? bits : "",
                  json_counts(usage.fields[&field - record.fields.data()]));
  };
  const auto describe_hole = [](const Hole& hole) {
    return format(R"("offset": {}, "size": {})", hole.offset, hole.size);
  };
  const auto describe_line = [](const profile::LineUsage& line) {
    return format(R"("file": {}, "line": {}, {})", json_string(line.file), line.line,
                  json_counts(line.counts));
  };
  return format(R"("name": {}, "kind": "{}", "size": {}, "owned": {}, "imbalance": {}, {},)"
                "\n   \"fields\": {},\n   \"holes\": {},\n   \"lines\": {}",
                json_string(record.name), record.is_union ? "union" : "struct", record.size,
                record.ownership == profile::Ownership::program, usage.imbalance,
                json_counts(usage.total), json_array(record.fields, "    ", describe_field),
                json_array(find_holes(record), "    ", describe_hole),
                json_array(usage.lines, "    ", describe_line));
}

std::string label_value(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == '\\' || c == '"' || c == '\n') out += '\\';
    out += c == '\n' ? 'n' : c;
  }
  return out;
}

// Tells records of one name apart, the same way on every machine.
uint32_t layout_fingerprint(const profile::Record& record) {
  std::string text = format("{} {}", record.is_union, record.size);
  for (const Field& field : record.fields) {
    text += format(" {} {} {} {}", field.name, field.bit_offset, field.size, field.bit_width);
  }
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return crc.checksum();
}

std::string metric(Records records, std::string_view name, std::string_view help,
                   uint64_t Counts::* count) {
  std::string out = format("# HELP {0} {1}\n# TYPE {0} counter\n", name, help);
  for (const RecordUsage& usage : records) {
    const std::string labels =
        format(R"(record="{}",layout="{:08x}")", label_value(usage.record.name),
               layout_fingerprint(usage.record));
    for (std::size_t i = 0; i < usage.fields.size(); ++i) {
      // A kernel record has hundreds of fields, and each would be a series.
      if (usage.record.ownership == profile::Ownership::foreign && usage.fields[i].uses() == 0)
        continue;
      out += format("{}{{{},field=\"{}\"}} {}\n", name, labels,
                    label_value(usage.record.fields[i].name), usage.fields[i].*count);
    }
  }
  return out;
}

}  // namespace

std::string json_report(Records records) {
  return format("{{\"version\": {}, \"records\": {}}}\n", profile::format_version,
                json_array(records, "  ", json_record));
}

std::string prometheus_report(Records records) {
  return metric(records, "osmia_field_reads_total", "Reads of a field.", &Counts::reads) +
         metric(records, "osmia_field_writes_total", "Writes of a field.", &Counts::writes) +
         metric(records, "osmia_field_addresses_total",
                "Times that a field's address was taken without an access.", &Counts::addresses);
}

}  // namespace osmia::fields
