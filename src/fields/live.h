#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "profile/profile.h"

// Finds and reads the counters of loaded programs.
namespace osmia::fields {

struct LoadedProgram {
  uint32_t id;
  std::string name;
  std::string type;
  uint32_t map_id = 0;                           // the programs of one object share their counters
  std::map<std::string, uint32_t> per_cpu_maps;  // ids, by name
};

// The loaded programs that have counters.
std::vector<LoadedProgram> find_instrumented_programs();

// A set of counter maps, which stay readable even if their programs are unloaded meanwhile. Each
// `add` throws if it finds none.
class LiveCounters {
 public:
  LiveCounters() = default;
  LiveCounters(const LiveCounters&) = delete;
  LiveCounters& operator=(const LiveCounters&) = delete;
  ~LiveCounters();

  void add_all();
  void add_id(uint32_t program_id);
  void add_name(const std::string& program_name);
  // A pinned program, link or counter map, or a directory of pins.
  void add_pinned(const std::string& path);

  profile::Profile read() const;

 private:
  void add_map(uint32_t map_id);
  bool try_pin(const std::string& path);

  // Descriptors.
  struct Maps {
    int shards;
    std::map<std::string, int> per_cpu;
  };

  std::map<uint32_t, Maps> maps_;  // by the id of the shards
  const std::vector<LoadedProgram> programs_ = find_instrumented_programs();
};

}  // namespace osmia::fields
