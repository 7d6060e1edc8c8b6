#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What `-fprofile-fields` tells `osmia-fields`: which field accesses each counter stands for.
namespace osmia::profile {

// The members of an anonymous struct or union are fields of the record around it.
struct Field {
  std::string name;
  uint64_t bit_offset = 0;
  uint64_t size = 0;       // of its type
  uint32_t bit_width = 0;  // zero unless it is a bit-field
  uint32_t member = 0;     // the record's own member that it is, or lies in

  uint64_t offset() const { return bit_offset / 8; }
  // The first byte after it.
  uint64_t end() const { return bit_width ? (bit_offset + bit_width + 7) / 8 : offset() + size; }
  bool operator==(const Field&) const = default;
};

// What is needed to declare a record again in another order.
struct Member {
  std::string declaration;  // without its ';'
  uint64_t size = 0;
  uint32_t alignment = 1;
  uint32_t bit_width = 0;

  bool operator==(const Member&) const = default;
};

// Where several files disagree, the later one in this list holds.
enum class Ownership : uint8_t {
  unknown,
  program,  // a map's value or a global variable, which the program may lay out as it likes
  foreign,  // a kernel type or a wire format
};

struct Record {
  std::string name;
  bool is_union = false;
  bool is_typedef = false;  // it has no tag, and `name` is a typedef's
  Ownership ownership = Ownership::unknown;
  uint64_t size = 0;
  uint32_t alignment = 1;
  std::vector<Field> fields;
  std::vector<Member> members;  // only if the program owns it

  bool operator==(const Record&) const = default;
};

enum class AccessKind : uint8_t { read, write, address };

struct Access {
  uint32_t record = 0;
  uint32_t field = 0;
  AccessKind kind = AccessKind::read;
  uint64_t times = 1;  // more when a copy covers an array of records
  uint32_t file = 0;
  uint32_t line = 0;

  bool operator==(const Access&) const = default;
};

// A stretch of code that is entered only from its parent's end. It runs as often as its own
// counters and those of all its descendants say.
struct Path {
  static constexpr uint32_t none = UINT32_MAX;

  uint32_t parent = none;  // an earlier path
  std::vector<uint32_t> sites;

  bool operator==(const Path&) const = default;
};

// Describes the counters of one translation unit.
struct Table {
  std::vector<std::string> files;
  std::vector<Record> records;
  std::vector<std::vector<Access>> sites;  // the accesses of each expression
  std::vector<Path> paths;
  std::vector<uint32_t> counters;  // the path of each
  // Processors spread over this many copies of the counters.
  uint32_t shard_count = 1;
  // The name of a map with one more shard for each processor; empty if there is none.
  std::string per_cpu_map;

  bool operator==(const Table&) const = default;
};

struct Unit {
  Table table;
  std::vector<uint64_t> counts;  // for each counter, summed over the shards
};

using Profile = std::vector<Unit>;

}  // namespace osmia::profile
