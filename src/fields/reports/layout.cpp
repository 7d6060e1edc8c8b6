#include "fields/reports/layout.h"

#include <algorithm>
#include <cmath>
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

bool is_read_mostly(const Counts& counts) {
  return counts.reads > 0 && counts.writes <= counts.reads / read_mostly_ratio;
}

uint64_t busiest(const RecordUsage& usage) {
  return usage.visits.empty() ? 0 : *std::max_element(usage.visits.begin(), usage.visits.end());
}

// The first line of a field, and the one after its last.
std::pair<uint64_t, uint64_t> lines_of(const Field& field) {
  const uint64_t end = std::max(field.end(), field.offset() + 1);
  return {field.offset() / cache_line, (end - 1) / cache_line + 1};
}

uint64_t count_used_lines(const RecordUsage& usage, const std::vector<Field>& fields) {
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (usage.visits[i] > 0) ranges.push_back(lines_of(fields[i]));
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

// Of a field that is larger than a line, a visit is taken to need one line, wherever it lies.
double count_lines_per_visit(const RecordUsage& usage, const std::vector<Field>& fields) {
  double total = 0;
  std::map<uint64_t, uint64_t> visits;  // by line
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].size > cache_line) {
      total += static_cast<double>(usage.visits[i]);
      continue;
    }
    for (auto [line, end] = lines_of(fields[i]); line < end; ++line)
      visits[line] = std::max(visits[line], usage.visits[i]);
  }
  for (const auto& [line, count] : visits) total += static_cast<double>(count);
  return total / static_cast<double>(std::max<uint64_t>(busiest(usage), 1));
}

Footprint footprint_of(const RecordUsage& usage, const std::vector<Field>& fields, uint64_t size) {
  return {size, count_used_lines(usage, fields), count_lines_per_visit(usage, fields)};
}

// What the report shows is what counts, so a gain of a hundredth of a line is none.
auto cost_of(const Footprint& footprint) {
  return std::tuple(std::round(10 * footprint.lines_per_visit), footprint.used_lines,
                    footprint.size);
}

uint64_t bits_of(const Member& member) {
  return member.bit_width ? member.bit_width : 8 * member.size;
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
    next_bit += bits_of(member);
  }
  std::vector<uint64_t> old_bits(order.size(), UINT64_MAX);
  for (const Field& field : record.fields) {
    old_bits[field.member] = std::min(old_bits[field.member], field.bit_offset);
  }
  std::vector<Field> moved = record.fields;
  for (Field& field : moved) field.bit_offset += new_bits[field.member] - old_bits[field.member];
  return footprint_of(usage, moved, align_up((next_bit + 7) / 8, record.alignment));
}

// Orders the members by dealing them into groups. Within a group, falling alignment leaves no
// holes, and read-mostly members keep together.
class Orders {
 public:
  explicit Orders(const RecordUsage& usage)
      : members_(usage.record.members),
        hot_visits_(busiest(usage) / hot_ratio),
        visits_(members_.size()),
        is_written_(members_.size()) {
    for (std::size_t i = 0; i < usage.fields.size(); ++i) {
      const uint32_t member = usage.record.fields[i].member;
      visits_[member] = std::max(visits_[member], usage.visits[i]);
      is_written_[member] |= !is_read_mostly(usage.fields[i]);
    }
  }

  // Hot, warm and unused members, each with the small before the large.
  std::vector<uint32_t> by_heat() const {
    std::vector<uint64_t> groups(members_.size());
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const unsigned coldness = visits_[i] == 0 ? 2 : visits_[i] < hot_visits_ ? 1 : 0;
      groups[i] = 2 * coldness + (members_[i].size > cache_line);
    }
    return arrange(groups);
  }

  // Fills one line after another with the busiest members that fit. Members that are used together
  // have equal counts, and so stay together.
  std::vector<uint32_t> by_lines() const {
    std::vector<uint32_t> waiting = sorted([&](uint32_t i) { return ~visits_[i]; });
    std::vector<uint64_t> groups(members_.size());
    for (const uint32_t i : waiting) groups[i] = members_.size() + (visits_[i] == 0);
    std::erase_if(waiting, [&](uint32_t i) { return members_[i].size > cache_line; });
    for (uint64_t line = 0; !waiting.empty() && visits_[waiting[0]] > 0; ++line) {
      uint64_t room = 8 * uint64_t{cache_line};
      std::erase_if(waiting, [&](uint32_t i) {
        if (bits_of(members_[i]) > room) return false;
        room -= bits_of(members_[i]);
        groups[i] = line;
        return true;
      });
    }
    return arrange(groups);
  }

 private:
  // A flexible array stays last.
  std::vector<uint32_t> sorted(auto key) const {
    std::vector<uint32_t> order(members_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end() - (members_.back().size == 0),
                     [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
    return order;
  }

  std::vector<uint32_t> arrange(const std::vector<uint64_t>& groups) const {
    return sorted([&](uint32_t i) {
      return std::tuple(groups[i], members_[i].bit_width != 0, -int64_t{members_[i].alignment},
                        is_written_[i]);
    });
  }

  const std::vector<Member>& members_;
  uint64_t hot_visits_;
  std::vector<uint64_t> visits_;
  std::vector<uint8_t> is_written_;
};

}  // namespace

std::vector<Hole> find_holes(const profile::Record& record) {
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
  ranges.reserve(record.fields.size() + 1);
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
  const uint64_t hot_visits = busiest(usage) / hot_ratio;
  std::map<uint64_t, SharedLine> lines;
  for (std::size_t i = 0; i < usage.fields.size(); ++i) {
    const Counts& counts = usage.fields[i];
    if (counts.accesses() == 0 || usage.visits[i] < hot_visits) continue;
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
      record.members.empty() || usage.total.uses() == 0) {
    return std::nullopt;
  }
  const Orders orders(usage);
  std::optional<Suggestion> best;
  auto least = cost_of(measure(usage));
  for (const std::vector<uint32_t>& order : {orders.by_heat(), orders.by_lines()}) {
    const Footprint footprint = measure_order(usage, order);
    if (cost_of(footprint) >= least) continue;
    least = cost_of(footprint);
    best = {order, footprint};
  }
  return best;
}

}  // namespace osmia::fields
