#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "fields/reports/reports.h"
#include "profile/encoding.h"
#include "support/format.h"

namespace osmia::fields {
namespace {

using profile::cache_line;
using profile::Counts;
using profile::Field;
using profile::RecordUsage;

// In a larger record, only the lines at which used fields start and end are drawn.
constexpr uint64_t max_whole_map = 16 * cache_line;

constexpr std::string_view page_start = R"html(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Field profile</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 72em;
       margin: 2em auto; padding: 0 1em }
h2, td, .line { font-family: ui-monospace, monospace }
h2 { font-size: 1.15em; margin: 2.2em 0 0 }
p { margin: .2em 0 .8em; color: #555 }
.line { display: grid; grid-template-columns: 4em repeat(var(--bytes), minmax(0, 1fr)); gap: 1px;
        margin-bottom: 2px; font-size: 12px; line-height: 28px }
.line > * { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; text-align: center }
.line > :first-child { color: #555; text-align: right; padding-right: .6em }
.unused { background: #e9edf1; color: #555 }
.hole { background: repeating-linear-gradient(45deg, #fff 0 3px, #bbb 3px 4px) }
.key { padding: .1em .6em; color: #1c1c1c }
table { border-collapse: collapse; margin: 1em 0; font-size: 13px }
th, td { padding: .1em .8em; text-align: right }
th { border-bottom: 1px solid #bbb }
.name { text-align: left }
.boundary { border-top: 1px dashed #bbb }
.idle { color: #767676 }
h3 { font-size: .95em; margin: 1em 0 .2em }
ul { margin: .2em 0 }
pre { background: #f6f8fa; padding: 1em; overflow-x: auto; font-size: 13px }
.bar { height: .8em; background: #e8590c }
</style>
<h1>Field profile</h1>
<p>Each row of a map is one 64-byte cache line:
<span class="key" style="background:hsl(20 95% 62%)">hot</span>
<span class="key" style="background:hsl(48 95% 88%)">rarely used</span>
<span class="key unused">unused</span> <span class="key hole">hole</span>.
The most unevenly used records come first.</p>
)html";

std::string escaped(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const bool is_special = c == '<' || c == '>' || c == '&' || c == '"';
    out += is_special ? format("&#{};", int{c}) : std::string(1, c);
  }
  return out;
}

double share(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::set<uint64_t> lines_to_draw(const RecordUsage& usage) {
  std::set<uint64_t> lines;
  const uint64_t size = usage.record.size;
  for (uint64_t at = 0; at < size && size <= max_whole_map; at += cache_line)
    lines.insert(at / cache_line);
  for (std::size_t i = 0; i < usage.fields.size(); ++i) {
    const Field& field = usage.record.fields[i];
    if (usage.fields[i].uses() == 0 || field.size == 0) continue;
    lines.insert({field.offset() / cache_line, (field.end() - 1) / cache_line});
  }
  return lines;
}

// For each byte of the line that the record covers, its busiest field, or -1 in a hole.
std::vector<int> owners_of_bytes(const RecordUsage& usage, uint64_t start) {
  const uint64_t end = std::min(start + cache_line, usage.record.size);
  std::vector<int> owners(end - start, -1);
  for (std::size_t i = 0; i < usage.fields.size(); ++i) {
    const Field& field = usage.record.fields[i];
    for (uint64_t at = std::max(start, field.offset()); at < std::min(end, field.end()); ++at) {
      int& owner = owners[at - start];
      if (owner < 0 || usage.fields[i].uses() > usage.fields[owner].uses())
        owner = static_cast<int>(i);
    }
  }
  return owners;
}

std::string cell(const RecordUsage& usage, int owner, std::size_t bytes, uint64_t most) {
  if (owner < 0)
    return format(R"(<div class="hole" style="grid-column:span {}" title="hole"></div>)", bytes);
  const Counts& counts = usage.fields[owner];
  const std::string name = escaped(usage.record.fields[owner].name);
  const double heat = std::sqrt(share(counts.accesses(), most));
  const std::string colour =
      format(";background:hsl({:.0f} 95% {:.0f}%)", 48 - 28 * heat, 88 - 26 * heat);
  return format(R"(<div {}style="grid-column:span {}{}" title="{}: {}, {}">{}</div>)",
                counts.uses() ? "" : R"(class="unused" )", bytes, counts.uses() ? colour : "", name,
                plural(counts.reads, "read"), plural(counts.writes, "write"), name);
}

std::string byte_map(const RecordUsage& usage) {
  const uint64_t most = most_accesses(usage);
  // A small record is drawn larger, so that its names fit.
  const uint64_t row = std::bit_ceil(std::clamp<uint64_t>(usage.record.size, 16, cache_line));
  std::string out = format(R"(<div style="--bytes:{}">)", row);
  for (const uint64_t line : lines_to_draw(usage)) {
    out += format(R"(<div class="line"><div>{}</div>)", line * cache_line);
    const std::vector<int> owners = owners_of_bytes(usage, line * cache_line);
    for (auto run = owners.begin(); run != owners.end();) {
      const auto end = std::find_if(run, owners.end(), [&](int owner) { return owner != *run; });
      out += cell(usage, *run, end - run, most);
      run = end;
    }
    out += "</div>\n";
  }
  return out + "</div>\n";
}

std::string field_table(const RecordUsage& usage) {
  const uint64_t most = most_accesses(usage);
  std::string out = R"(<table><tr><th>offset<th>size<th class="name">field<th>reads<th>writes)"
                    R"(<th>address taken<th class="name">heat)"
                    "\n";
  uint64_t line = 0;
  for (std::size_t i = 0; i < usage.fields.size(); ++i) {
    const Field& field = usage.record.fields[i];
    const Counts& counts = usage.fields[i];
    if (counts.uses() == 0 && usage.record.ownership == profile::Ownership::foreign) continue;
    const bool starts_line =
        std::exchange(line, field.offset() / cache_line) != field.offset() / cache_line;
    out += format(R"(<tr class="{}{}"><td>{}<td>{}<td class="name">{}<td>{}<td>{}<td>{})"
                  R"(<td><div class="bar" style="width:{:.0f}px"></div>)"
                  "\n",
                  starts_line ? "boundary " : "", counts.uses() ? "" : "idle", offset_of(field),
                  size_of(field), escaped(field.name), with_separators(counts.reads),
                  with_separators(counts.writes), with_separators(counts.addresses),
                  std::ceil(160 * share(counts.accesses(), most)));
  }
  return out + "</table>\n";
}

std::string notes(const RecordUsage& usage) {
  std::string out = "<ul>\n";
  for (const std::string& finding : findings(usage)) out += format("<li>{}\n", escaped(finding));
  out += "</ul>\n<h3>Hottest lines</h3>\n<ul>\n";
  for (const auto& [file, line, counts] : hottest_lines(usage)) {
    out += format("<li><code>{}:{}</code>: {}, {}\n", escaped(file), line,
                  plural(counts.reads, "read"), plural(counts.writes, "write"));
  }
  out += "</ul>\n";
  if (const std::string suggestion = suggestion_for(usage); !suggestion.empty())
    out += format("<h3>Suggested order</h3>\n<pre>{}</pre>\n", escaped(suggestion));
  return out;
}

std::string contents(Records records) {
  std::string links;
  for (const RecordUsage& usage : records) {
    links += format(R"({}<a href="#r{}">{}</a>)", links.empty() ? "" : ", ",
                    &usage - records.data(), escaped(usage.record.name));
  }
  return format("<p>{}</p>\n", links);
}

}  // namespace

std::string html_report(Records records) {
  std::string out = std::string(page_start) + contents(records);
  for (const RecordUsage& usage : records) {
    out += format("<h2 id=\"r{}\">{}</h2>\n<p>{}</p>\n", &usage - records.data(),
                  escaped(title_of(usage.record)), summary_of(usage));
    if (usage.total.uses() > 0) out += byte_map(usage) + field_table(usage) + notes(usage);
  }
  return out + "</html>\n";
}

}  // namespace osmia::fields
