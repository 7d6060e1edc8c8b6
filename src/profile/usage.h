#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "profile/profile.h"

// From counters to counts of fields.
namespace osmia::profile {

struct Counts {
  uint64_t reads = 0;
  uint64_t writes = 0;
  uint64_t addresses = 0;  // taken without an access

  uint64_t accesses() const { return reads + writes; }
  uint64_t uses() const { return accesses() + addresses; }
};

struct LineUsage {
  std::string file;
  uint32_t line = 0;
  Counts counts;
};

struct RecordUsage {
  Record record;
  std::vector<Counts> fields;
  // How often each field's busiest site ran: an estimate of the visits to the record that use it.
  std::vector<uint64_t> visits;
  std::vector<LineUsage> lines;  // those that ran, hottest first
  Counts total;
  // The sum of the differences in accesses between neighbouring fields.
  uint64_t imbalance = 0;
};

// Records with one name and layout add up. The most imbalanced come first.
std::vector<RecordUsage> summarize(const Profile& profile);

// Adds `more` to `total`. Units with equal tables share one entry.
void merge(Profile& total, Profile more);

}  // namespace osmia::profile
