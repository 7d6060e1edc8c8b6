#include "support/sources.h"

#include <algorithm>

#include "support/fatal.h"

namespace osmia {

std::string PrefixMap::apply(std::string_view path) const {
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
    if (path.starts_with(entry->from)) {
      return entry->to + std::string(path.substr(entry->from.size()));
    }
  }
  return std::string(path);
}

FileId Sources::add_file(std::string_view name, std::string_view text) {
  return files_.add({.name = name, .text = text});
}

Location Sources::add_text(std::string_view name, std::string_view text) {
  return begin_segment({.file = add_file(name, text), .name = name}, {});
}

Location Sources::begin_segment(const Segment& segment, Location previous_end) {
  const bool cuts_last = previous_end && previous_end.raw >= segment_starts_.back();
  const uint32_t start = cuts_last ? previous_end.raw + 1 : next_in_file_;
  const std::size_t end = start + files_[segment.file].text.size() - segment.offset + 1;
  if (end >= argument_bit) throw Fatal(previous_end, "the source and its headers exceed 1 GiB");
  segment_starts_.push_back(start);
  segments_.push_back(segment);
  next_in_file_ = end;
  return {start};
}

Location Sources::add_expansion(const MacroBody& body, Location use, Location use_end) {
  const uint32_t start = next_in_body_;
  if (body.size >= argument_bit - start) throw Fatal(use, "macros expand to too many tokens");
  expansions_.push_back({&body, start, use, {use, use_end}});
  next_in_body_ += body.size;
  return {start | body_bit};
}

const Sources::Expansion& Sources::expansion(Location in_body) const {
  const uint32_t index = in_body.raw & (argument_bit - 1);
  return *(std::partition_point(expansions_.begin(), expansions_.end(),
                                [index](const Expansion& each) { return each.start <= index; }) -
           1);
}

// Remembers the answer along the way, so that a long chain of macros is walked once.
Location Sources::walk_outwards(Location at, Side side) const {
  Location result = at;
  while (is_in_macro_body(result)) result = expansion(result).outwards[side];
  while (is_in_macro_body(at)) at = std::exchange(expansion(at).outwards[side], result);
  return {result.raw & ~argument_bit};
}

Location Sources::spelling(Location at) const {
  const std::optional<MacroUse> use = macro_use(at);
  return use ? use->spelling : outermost(at);
}

std::optional<Sources::MacroUse> Sources::macro_use(Location at) const {
  if (!is_in_macro_body(at)) return std::nullopt;
  const Expansion& found = expansion(at);
  const uint32_t index = (at.raw & (argument_bit - 1)) - found.start;
  return MacroUse{found.body->macro, found.body->spellings[index], found.use};
}

std::size_t Sources::segment_index(Location in_file) const {
  const std::size_t next = last_segment_ + 1;
  if (in_file.raw < segment_starts_[last_segment_] ||
      (next < segment_starts_.size() && in_file.raw >= segment_starts_[next])) {
    const auto after =
        std::upper_bound(segment_starts_.begin(), segment_starts_.end(), in_file.raw);
    last_segment_ = after - segment_starts_.begin() - 1;
  }
  return last_segment_;
}

Position Sources::position(Location at) const {
  at = outermost(at);
  if (!at || segments_.empty()) return {};
  const std::size_t index = segment_index(at);
  return position_in(segments_[index], segments_[index].offset + at.raw - segment_starts_[index]);
}

Position Sources::position_in(const Segment& segment, uint32_t offset) const {
  const File& file = files_[segment.file];
  offset = std::min<std::size_t>(offset, file.text.size());
  std::vector<uint32_t>& starts = file.line_starts;
  if (starts.empty()) starts.push_back(0);
  while (starts.back() <= offset) {
    starts.push_back(std::min(file.text.find('\n', starts.back()), file.text.size()) + 1);
  }

  uint32_t& line = file.last_line;
  if (offset >= starts[starts.size() - 2]) {
    line = starts.size() - 2;
  } else if (offset < starts[line] || offset >= starts[line + 1]) {
    line = std::upper_bound(starts.begin(), starts.end(), offset) - starts.begin() - 1;
  }
  return {.file = segment.name,
          .line = static_cast<uint32_t>(line + 1 + segment.line_shift),
          .column = offset - starts[line] + 1,
          .line_text = file.text.substr(starts[line], starts[line + 1] - 1 - starts[line])};
}

bool Sources::is_in_system_header(Location at) const {
  at = outermost(at);
  return at && !segments_.empty() && segment(at).is_system;
}

bool Sources::is_in_system_macro(Location at) const {
  return is_in_macro_body(at) && is_in_system_header(spelling(at));
}

bool Sources::is_in_main_file(Location at) const {
  at = outermost(at);
  return at && !segment(at).included_from;
}

std::string Sources::debug_path(std::string_view file) const {
  if (file.starts_with('/') || file.starts_with('<') || compilation_directory_.empty()) {
    return debug_prefixes_.apply(file);
  }
  return debug_prefixes_.apply(compilation_directory_ + '/' + std::string(file));
}

void Sources::set_debug_paths(std::string compilation_directory, PrefixMap map) {
  compilation_directory_ = std::move(compilation_directory);
  debug_prefixes_ = std::move(map);
}

}  // namespace osmia
