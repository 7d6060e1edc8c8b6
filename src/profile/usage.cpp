#include "profile/usage.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace osmia::profile {
namespace {

void add(Counts& counts, AccessKind kind, uint64_t amount) {
  switch (kind) {
    case AccessKind::read: counts.reads += amount; break;
    case AccessKind::write: counts.writes += amount; break;
    case AccessKind::address: counts.addresses += amount; break;
  }
}

std::vector<uint64_t> count_sites(const Unit& unit) {
  const Table& table = unit.table;
  std::vector<uint64_t> paths(table.paths.size());
  for (std::size_t i = 0; i < unit.counts.size(); ++i) paths[table.counters[i]] += unit.counts[i];
  std::vector<uint64_t> sites(table.sites.size());
  for (std::size_t i = paths.size(); i-- > 0;) {
    if (table.paths[i].parent != Path::none) paths[table.paths[i].parent] += paths[i];
    for (const uint32_t site : table.paths[i].sites) sites[site] += paths[i];
  }
  return sites;
}

class Summary {
 public:
  void add_unit(const Unit& unit) {
    const Table& table = unit.table;
    std::vector<std::size_t> indexes;
    indexes.reserve(table.records.size());
    for (const Record& record : table.records) indexes.push_back(index_of(record));
    const std::vector<uint64_t> runs = count_sites(unit);
    std::map<std::pair<std::size_t, uint32_t>, uint64_t> visits;
    for (std::size_t site = 0; site < runs.size(); ++site) {
      if (runs[site] == 0) continue;
      for (const Access& access : table.sites[site]) {
        const std::size_t index = indexes[access.record];
        const uint64_t amount = runs[site] * access.times;
        add(records_[index].fields[access.field], access.kind, amount);
        add(records_[index].total, access.kind, amount);
        add(lines_[{index, table.files[access.file], access.line}], access.kind, amount);
        uint64_t& most = visits[{index, access.field}];
        most = std::max(most, amount);
      }
    }
    for (const auto& [field, count] : visits) records_[field.first].visits[field.second] += count;
  }

  std::vector<RecordUsage> finish() {
    for (const auto& [key, counts] : lines_) {
      const auto& [record, file, line] = key;
      records_[record].lines.push_back({std::string(file), line, counts});
    }
    for (RecordUsage& usage : records_) {
      std::stable_sort(usage.lines.begin(), usage.lines.end(), [](const auto& a, const auto& b) {
        return a.counts.uses() > b.counts.uses();
      });
      for (std::size_t i = 1; i < usage.fields.size() && !usage.record.is_union; ++i) {
        const uint64_t a = usage.fields[i - 1].accesses();
        const uint64_t b = usage.fields[i].accesses();
        usage.imbalance += std::max(a, b) - std::min(a, b);
      }
    }
    std::stable_sort(records_.begin(), records_.end(), [](const auto& a, const auto& b) {
      return std::pair(a.imbalance, a.total.uses()) > std::pair(b.imbalance, b.total.uses());
    });
    return std::move(records_);
  }

 private:
  std::size_t index_of(const Record& record) {
    std::vector<std::size_t>& namesakes = by_name_[record.name];
    for (const std::size_t index : namesakes) {
      Record& known = records_[index].record;
      if (std::tie(known.is_union, known.size, known.fields) !=
          std::tie(record.is_union, record.size, record.fields)) {
        continue;
      }
      if (record.ownership > known.ownership) known = record;
      return index;
    }
    namesakes.push_back(records_.size());
    records_.push_back({record, std::vector<Counts>(record.fields.size()),
                        std::vector<uint64_t>(record.fields.size())});
    return namesakes.back();
  }

  std::vector<RecordUsage> records_;
  std::map<std::string_view, std::vector<std::size_t>> by_name_;
  std::map<std::tuple<std::size_t, std::string_view, uint32_t>, Counts> lines_;
};

}  // namespace

std::vector<RecordUsage> summarize(const Profile& profile) {
  Summary summary;
  for (const Unit& unit : profile) summary.add_unit(unit);
  return summary.finish();
}

void merge(Profile& total, Profile more) {
  for (Unit& unit : more) {
    const auto same = std::find_if(total.begin(), total.end(),
                                   [&](const Unit& known) { return known.table == unit.table; });
    if (same == total.end()) {
      total.push_back(std::move(unit));
      continue;
    }
    for (std::size_t i = 0; i < unit.counts.size(); ++i) same->counts[i] += unit.counts[i];
  }
}

}  // namespace osmia::profile
