#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profile/usage.h"

// What the counts mean for a record's layout. A record is taken to start at a cache line.
namespace osmia::fields {

struct Hole {
  uint64_t offset;
  uint64_t size;
};

// Bytes that no field covers, with the padding at the end.
std::vector<Hole> find_holes(const profile::Record& record);

// A line that one processor's writes take away from the readers of other fields.
struct SharedLine {
  uint64_t line;
  std::vector<std::string> written;
  std::vector<std::string> read_mostly;
};

std::vector<SharedLine> find_shared_lines(const profile::RecordUsage& usage);

struct Footprint {
  uint64_t size = 0;
  uint64_t used_lines = 0;
  // A visit to the record is taken to need a line as often as it needs the line's busiest field.
  double lines_per_visit = 0;
};

Footprint measure(const profile::RecordUsage& usage);

struct Suggestion {
  std::vector<uint32_t> order;  // of the record's members
  Footprint footprint;
};

// Nothing unless the program owns the record, and another order is better.
std::optional<Suggestion> suggest_order(const profile::RecordUsage& usage);

}  // namespace osmia::fields
