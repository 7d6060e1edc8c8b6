#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "profile/profile.h"

// The bytes of counters in a loaded program, and of saved profiles. docs/profiler.md has the
// layout.
namespace osmia::profile {

constexpr uint32_t format_version = 1;
// Every loader makes a map of this section, and linkers concatenate it.
constexpr std::string_view section_name = ".data.fields";
constexpr unsigned cache_line = 64;
constexpr unsigned counter_size = 8;

// The bytes are damaged, or of another version.
struct FormatError : std::runtime_error {
  using runtime_error::runtime_error;
};

// A shard starts with a line of zeros, which keeps shards apart however their map is aligned.
constexpr uint64_t counter_offset(uint64_t counter) { return cache_line + counter * counter_size; }
uint64_t shard_size(const Table& table);
// A name that the units of a linked object do not share, given one of the unit's programs.
std::string per_cpu_map_name(const Table& table, const std::string& program);

// One unit's part of the section: its shards, all zero, and then its table.
std::string encode_counters(const Table& table);
// Every unit in the section's contents, which are in this machine's byte order.
Profile decode_counters(std::string_view section);
// Adds consecutive shards, such as the values of the per-CPU map, to the unit's counts.
void add_shards(Unit& unit, std::string_view shards);

std::string encode_profile(const Profile& profile);
Profile decode_profile(std::string_view file);

}  // namespace osmia::profile
