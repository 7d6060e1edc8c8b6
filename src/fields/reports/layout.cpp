#include "fields/reports/layout.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "profile/encoding.h"
#include "support/bits.h"

namespace osmia::fields {
namespace {

using profile::cache_line;
using profile::Counts;
using profile::Field;
using profile::Member;
using profile::RecordUsage;

constexpr uint64_t hot_ratio = 100;
constexpr uint64_t read_mostly_ratio = 10;

enum class Heat : uint8_t { hot, warm, cold };

bool is_read_mostly(const Counts& counts) {
  return counts.reads > 0 && counts.writes <= counts.reads / read_mostly_ratio;
}

class Thermometer {
 public:
  explicit Thermometer(const RecordUsage& usage) {
    for (const Counts& counts : usage.fields) busiest_ = std::max(busiest_, counts.uses());
  }

  Heat operator()(const Counts& counts) const {
    if (counts.uses() == 0) return Heat::cold;
    return counts.uses() >= busiest_ / hot_ratio ? Heat::hot : Heat::warm;
  }

 private:
  uint64_t busiest_ = 0;
};

// The number of cache lines that hold a field of at least this heat.
uint64_t count_lines(const RecordUsage& usage, const std::vector<Field>& fields, Heat heat) {
  const Thermometer heat_of(usage);
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (heat_of(usage.fields[i]) > heat) continue;
    const uint64_t end = std::max(fields[i].end(), fields[i].offset() + 1);
    ranges.emplace_back(fields[i].offset() / cache_line, (end - 1) / cache_line + 1);
  }
  std::sort(ranges.begin(), ranges.end());
  uint64_t count = 0;
  uint64_t reached = 0;
  for (const auto& [first, last] : ranges) {
    count += std::max(last, reached) - std::max(first, reached);
    reached = std::max(last, reached);
  }
  return count;
}

Footprint footprint_of(const RecordUsage& usage, const std::vector<Field>& fields, uint64_t size) {
  return {size, count_lines(usage, fields, Heat::warm), count_lines(usage, fields, Heat::hot)};
}

// Lays the members out in this order, as the compiler would.
Footprint measure_order(const RecordUsage& usage, const std::vector<uint32_t>& order) {
  const profile::Record& record = usage.record;
  std::vector<uint64_t> new_bits(order.size());
  uint64_t next_bit = 0;
  for (const uint32_t index : order) {
    const Member& member = record.members[index];
    const uint64_t unit = 8 * uint64_t{member.alignment};
    if (!member.bit_width || next_bit % unit + member.bit_width > 8 * member.size) {
      next_bit = align_up(next_bit, unit);
    }
    new_bits[index] = next_bit;
    next_bit += member.bit_width ? member.bit_width : 8 * member.size;
  }
  std::vector<uint64_t> old_bits(order.size(), UINT64_MAX);
  for (const Field& field : record.fields) {
    old_bits[field.member] = std::min(old_bits[field.member], field.bit_offset);
  }
  std::vector<Field> moved = record.fields;
  for (Field& field : moved) field.bit_offset += new_bits[field.member] - old_bits[field.member];
  return footprint_of(usage, moved, align_up((next_bit + 7) / 8, record.alignment));
}

// Hot members first, and small before large ones. Within a class, falling alignment leaves no
// holes, and read-mostly members keep together.
std::vector<uint32_t> order_by_heat(const RecordUsage& usage) {
  const std::vector<Member>& members = usage.record.members;
  const Thermometer heat_of(usage);
  std::vector<Heat> heats(members.size(), Heat::cold);
  std::vector<bool> is_written(members.size());
  for (std::size_t i = 0; i < usage.fields.size(); ++i) {
    const uint32_t member = usage.record.fields[i].member;
    heats[member] = std::min(heats[member], heat_of(usage.fields[i]));
    if (!is_read_mostly(usage.fields[i])) is_written[member] = true;
  }
  const auto key = [&](uint32_t index) {
    const Member& member = members[index];
    return std::tuple(heats[index], member.size > cache_line, member.bit_width != 0,
                      -int64_t{member.alignment}, static_cast<bool>(is_written[index]));
  };
  std::vector<uint32_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  const bool has_flexible_end = members.back().size == 0;
  std::stable_sort(order.begin(), order.end() - has_flexible_end,
                   [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
  return order;
}

}  // namespace

std::vector<Hole> find_holes(const profile::Record& record) {
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
  for (const Field& field : record.fields) ranges.emplace_back(field.offset(), field.end());
  std::sort(ranges.begin(), ranges.end());
  ranges.emplace_back(record.size, record.size);
  std::vector<Hole> holes;
  uint64_t reached = 0;
  for (const auto& [start, end] : ranges) {
    if (start > reached) holes.push_back({reached, start - reached});
    reached = std::max(reached, end);
  }
  return holes;
}

std::vector<SharedLine> find_shared_lines(const RecordUsage& usage) {
  const Thermometer heat_of(usage);
  std::map<uint64_t, SharedLine> lines;
  for (std::size_t i = 0; i < usage.fields.size(); ++i) {
    const Counts& counts = usage.fields[i];
    if (counts.accesses() == 0 || heat_of(counts) != Heat::hot) continue;
    const Field& field = usage.record.fields[i];
    SharedLine& line = lines[field.offset() / cache_line];
    line.line = field.offset() / cache_line;
    (is_read_mostly(counts) ? line.read_mostly : line.written).push_back(field.name);
  }
  std::vector<SharedLine> shared;
  for (const auto& [number, line] : lines) {
    if (!line.written.empty() && !line.read_mostly.empty()) shared.push_back(line);
  }
  return shared;
}

Footprint measure(const RecordUsage& usage) {
  return footprint_of(usage, usage.record.fields, usage.record.size);
}

std::optional<Suggestion> suggest_order(const RecordUsage& usage) {
  const profile::Record& record = usage.record;
  if (record.ownership != profile::Ownership::program || record.is_union ||
      record.members.empty()) {
    return std::nullopt;
  }
  Suggestion suggestion{order_by_heat(usage)};
  suggestion.footprint = measure_order(usage, suggestion.order);
  const auto cost = [](const Footprint& f) {
    return std::tuple(f.hot_lines, f.used_lines, f.size);
  };
  if (usage.total.uses() == 0 || cost(suggestion.footprint) >= cost(measure(usage)))
    return std::nullopt;
  return suggestion;
}

}  // namespace osmia::fields
