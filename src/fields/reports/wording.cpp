// What the reports for people have in common.
#include <algorithm>

#include "fields/reports/layout.h"
#include "fields/reports/reports.h"
#include "support/format.h"

namespace osmia::fields {
namespace {

constexpr std::size_t max_listed_names = 8;
constexpr std::size_t max_listed_lines = 5;

std::string list(const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), max_listed_names); ++i) {
    text += (i > 0 ? ", " : "") + names[i];
  }
  if (names.size() > max_listed_names)
    text += format(" and {} more", names.size() - max_listed_names);
  return text;
}

}  // namespace

std::string title_of(const profile::Record& record) {
  if (record.is_typedef) return record.name;
  return format("{} {}", record.is_union ? "union" : "struct", record.name);
}

std::string with_separators(uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, 1, ',');
  return text;
}

std::string plural(uint64_t count, std::string_view noun) {
  return format("{} {}{}", with_separators(count), noun, count == 1 ? "" : "s");
}

std::string offset_of(const profile::Field& field) {
  return field.bit_width ? format("{}:{}", field.offset(), field.bit_offset % 8)
                         : std::to_string(field.offset());
}

std::string size_of(const profile::Field& field) {
  return field.bit_width ? format(":{}", field.bit_width) : std::to_string(field.size);
}

uint64_t most_accesses(const profile::RecordUsage& usage) {
  uint64_t most = 0;
  for (const profile::Counts& counts : usage.fields) most = std::max(most, counts.accesses());
  return most;
}

std::string summary_of(const profile::RecordUsage& usage) {
  return format("{}, {}, {}, {} touched", plural(usage.record.size, "byte"),
                plural(usage.total.reads, "read"), plural(usage.total.writes, "write"),
                plural(measure(usage).used_lines, "cache line"));
}

// A layout that the program cannot change gets no advice.
std::vector<std::string> findings(const profile::RecordUsage& usage) {
  std::vector<std::string> sentences;
  if (usage.record.ownership == profile::Ownership::foreign)
    return {"a kernel type or a wire format: its layout is fixed"};
  const std::vector<Hole> holes = find_holes(usage.record);
  uint64_t wasted = 0;
  for (const Hole& hole : holes) wasted += hole.size;
  if (wasted > 0)
    sentences.push_back(format("{} in {}", plural(wasted, "byte"), plural(holes.size(), "hole")));

  std::vector<std::string> unused;
  for (std::size_t i = 0; i < usage.fields.size(); ++i) {
    if (usage.fields[i].uses() == 0) unused.push_back(usage.record.fields[i].name);
  }
  if (!unused.empty()) sentences.push_back("unused: " + list(unused));
  for (const SharedLine& line : find_shared_lines(usage)) {
    sentences.push_back(format("cache line {} mixes written fields ({}) with read-mostly ones ({})",
                               line.line, list(line.written), list(line.read_mostly)));
  }
  if (suggest_order(usage))
    sentences.emplace_back("another order is better: see 'osmia-fields suggest'");
  return sentences;
}

std::span<const profile::LineUsage> hottest_lines(const profile::RecordUsage& usage) {
  return std::span(usage.lines).first(std::min(usage.lines.size(), max_listed_lines));
}

}  // namespace osmia::fields
