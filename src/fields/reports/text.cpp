#include <algorithm>
#include <map>

#include "fields/reports/layout.h"
#include "fields/reports/reports.h"
#include "profile/encoding.h"
#include "support/format.h"

namespace osmia::fields {
namespace {

using profile::cache_line;
using profile::Counts;
using profile::Field;
using profile::RecordUsage;

constexpr unsigned bar_width = 16;
// A longer run of a kernel record's unused fields is folded.
constexpr std::size_t max_unused_run = 3;

// A profile may come from anywhere, so its text must not steer the terminal.
std::string harmless(std::string text) {
  const auto is_control = [](unsigned char c) {
    return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f;
  };
  std::replace_if(text.begin(), text.end(), is_control, '?');
  return text;
}

std::string heat_bar(uint64_t accesses, uint64_t most) {
  if (accesses == 0) return {};
  const auto length =
      static_cast<unsigned>(bar_width * static_cast<double>(accesses) / static_cast<double>(most));
  return length == 0 ? "." : std::string(length, '#');
}

class RecordTable {
 public:
  RecordTable(const RecordUsage& usage, std::string& out)
      : usage_(usage), fields_(usage.record.fields), holes_(find_holes(usage.record)), out_(out) {
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (!is_folded(i)) name_width_ = std::max(name_width_, fields_[i].name.size());
    }
  }

  void print() {
    row("offset", "size", "field", "reads", "writes", "address", "heat");
    const uint64_t most = most_accesses(usage_);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      std::size_t run = 0;
      while (i + run < fields_.size() && is_folded(i + run)) ++run;
      if (run > max_unused_run) {
        out_ += format("  {:>7} {:>5}  ({} unused fields)\n", offset_of(fields_[i]), "", run);
        i += run - 1;
        continue;
      }
      print_holes_before(fields_[i].offset());
      mark_line(fields_[i].offset());
      const Counts& counts = usage_.fields[i];
      row(offset_of(fields_[i]), size_of(fields_[i]), fields_[i].name,
          with_separators(counts.reads), with_separators(counts.writes),
          with_separators(counts.addresses), heat_bar(counts.accesses(), most));
    }
    print_holes_before(usage_.record.size);
  }

 private:
  bool is_foreign() const { return usage_.record.ownership == profile::Ownership::foreign; }
  bool is_folded(std::size_t field) const {
    return is_foreign() && usage_.fields[field].uses() == 0;
  }

  void row(std::string_view offset, std::string_view size, std::string_view name,
           std::string_view reads, std::string_view writes, std::string_view addresses,
           std::string_view heat) {
    out_ += format("  {:>7} {:>5}  {:<{}} {:>14} {:>14} {:>11}{}{}\n", offset, size, name,
                   name_width_, reads, writes, addresses, heat.empty() ? "" : "  ", heat);
  }

  void mark_line(uint64_t offset) {
    if (offset / cache_line == line_) return;
    line_ = offset / cache_line;
    out_ += format("  --- cache line {} ---\n", line_);
  }

  void print_holes_before(uint64_t offset) {
    for (; next_hole_ < holes_.size() && holes_[next_hole_].offset < offset; ++next_hole_) {
      const auto [start, size] = holes_[next_hole_];
      if (is_foreign() && start + size != offset) continue;
      mark_line(start);
      out_ += format("  {:>7} {:>5}  (hole)\n", start, size);
    }
  }

  const RecordUsage& usage_;
  const std::vector<Field>& fields_;
  const std::vector<Hole> holes_;
  std::string& out_;
  std::size_t name_width_ = 12;
  std::size_t next_hole_ = 0;
  uint64_t line_ = 0;
};

std::string definition(const RecordUsage& usage, const Suggestion& suggestion) {
  const profile::Record& record = usage.record;
  std::vector<Counts> counts(record.members.size());
  for (std::size_t i = 0; i < record.fields.size(); ++i) {
    counts[record.fields[i].member].reads += usage.fields[i].reads;
    counts[record.fields[i].member].writes += usage.fields[i].writes;
  }
  // A record without a name of its own is called after the place where it is used.
  const bool has_tag = !record.is_typedef && record.name.find_first_of(".(") == std::string::npos;
  std::string text = format("{}struct {}{{\n", record.is_typedef ? "typedef " : "",
                            has_tag ? record.name + " " : "");
  uint32_t alignment = 1;
  for (const uint32_t index : suggestion.order) {
    const profile::Member& member = record.members[index];
    alignment = std::max(alignment, member.alignment);
    text += format("\t{:<36} /* {}, {} */\n", member.declaration + ';',
                   plural(counts[index].reads, "read"), plural(counts[index].writes, "write"));
  }
  text += '}';
  if (record.alignment > alignment)
    text += format(" __attribute__((aligned({})))", record.alignment);
  return text + (record.is_typedef ? " " + record.name : "") + ";\n";
}

std::string change(uint64_t before, uint64_t after) {
  if (before == after) return "";
  if (before == 0) return "new";
  return format("{:+.0f}%", 100 * (static_cast<double>(after) / static_cast<double>(before) - 1));
}

// One name's records in the two profiles.
struct Comparison {
  std::string summaries[2] = {"absent", "absent"};
  std::vector<std::string> names;
  std::map<std::string, Counts> fields[2];

  void add(int side, const RecordUsage& usage) {
    summaries[side] = fields[side].empty() ? summary_of(usage) : "several layouts";
    for (std::size_t i = 0; i < usage.fields.size(); ++i) {
      const std::string& name = usage.record.fields[i].name;
      if (!fields[0].contains(name) && !fields[1].contains(name)) names.push_back(name);
      fields[side][name].reads += usage.fields[i].reads;
      fields[side][name].writes += usage.fields[i].writes;
    }
  }

  std::string rows() {
    std::string text;
    for (const std::string& name : names) {
      const Counts& a = fields[0][name];
      const Counts& b = fields[1][name];
      for (const auto& [kind, before, after] :
           {std::tuple("reads", a.reads, b.reads), std::tuple("writes", a.writes, b.writes)}) {
        if (before == after) continue;
        text += format("  {:<24} {:<6} {:>14} -> {:>14} {:>7}\n", name, kind,
                       with_separators(before), with_separators(after), change(before, after));
      }
    }
    return text;
  }
};

}  // namespace

std::string text_report(Records records) {
  std::string out;
  std::size_t idle = 0;
  for (const RecordUsage& usage : records) {
    if (usage.total.uses() == 0) {
      ++idle;
      continue;
    }
    out += format("{}{}: {}\n", out.empty() ? "" : "\n", title_of(usage.record), summary_of(usage));
    RecordTable(usage, out).print();
    for (const std::string& finding : findings(usage)) out += format("  * {}\n", finding);
    out += "  hottest lines:\n";
    for (const auto& [file, line, counts] : hottest_lines(usage)) {
      out += format("    {}:{}: {}, {}\n", file, line, plural(counts.reads, "read"),
                    plural(counts.writes, "write"));
    }
  }
  if (idle > 0)
    out += format("{}{} had no accesses.\n", out.empty() ? "" : "\n",
                  plural(idle, "instrumented record"));
  return harmless(out);
}

std::string suggestion_for(const RecordUsage& usage) {
  const std::optional<Suggestion> suggestion = suggest_order(usage);
  if (!suggestion) return "";
  const Footprint before = measure(usage);
  const Footprint after = suggestion->footprint;
  return format(
      "// {}\n"
      "//   cache lines for each visit:  {:.1f} -> {:.1f}\n"
      "//   cache lines touched at all:  {} -> {}\n"
      "//   size in bytes:               {} -> {}\n"
      "// User space shares this layout: rebuild it too, and recreate any pinned map.\n{}",
      title_of(usage.record), before.lines_per_visit, after.lines_per_visit, before.used_lines,
      after.used_lines, before.size, after.size, definition(usage, *suggestion));
}

std::string suggestions(Records records) {
  std::string out;
  for (const RecordUsage& usage : records) {
    const std::string text = suggestion_for(usage);
    out += (out.empty() || text.empty() ? "" : "\n") + text;
  }
  if (out.empty()) out = "// No record that the program owns would gain from another order.\n";
  return harmless(out);
}

std::string difference(Records before, Records after) {
  std::map<std::string, Comparison> comparisons;
  for (const RecordUsage& usage : before) comparisons[title_of(usage.record)].add(0, usage);
  for (const RecordUsage& usage : after) comparisons[title_of(usage.record)].add(1, usage);
  std::string out;
  for (auto& [title, comparison] : comparisons) {
    const std::string rows = comparison.rows();
    if (rows.empty() && comparison.summaries[0] == comparison.summaries[1]) continue;
    out += format("{}{}\n  before: {}\n  after:  {}\n{}", out.empty() ? "" : "\n", title,
                  comparison.summaries[0], comparison.summaries[1], rows);
  }
  return harmless(out.empty() ? "The profiles have the same counts.\n" : out);
}

}  // namespace osmia::fields
