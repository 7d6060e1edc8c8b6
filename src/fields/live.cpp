#include "fields/live.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <utility>

#include "profile/encoding.h"
#include "support/bits.h"
#include "support/format.h"

namespace osmia::fields {
namespace {

constexpr std::string_view build_hint = "compile with 'osmia -fprofile-fields'";

[[noreturn]] void fail(const std::string& what) {
  const char* hint = errno == EPERM ? " (this needs root, or CAP_SYS_ADMIN)" : "";
  throw std::runtime_error(format("cannot {}: {}{}", what, std::strerror(errno), hint));
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

template <class Info>
Info query(int descriptor, Info info = {}) {
  uint32_t size = sizeof info;
  if (bpf_obj_get_info_by_fd(descriptor, &info, &size) != 0) fail("inspect a BPF object");
  return info;
}

bool holds_counters(const bpf_map_info& map) {
  return map.name == profile::section_name && map.type == BPF_MAP_TYPE_ARRAY;
}

// Nothing if it has no counters. One that was just unloaded has none.
std::optional<LoadedProgram> inspect_program(uint32_t id) {
  const Descriptor program(bpf_prog_get_fd_by_id(id));
  if (!program && errno == ENOENT) return std::nullopt;
  if (!program) fail(format("open program {}", id));
  std::vector<uint32_t> map_ids(query<bpf_prog_info>(program.get()).nr_map_ids);
  bpf_prog_info request{};
  request.nr_map_ids = map_ids.size();
  request.map_ids = reinterpret_cast<uintptr_t>(map_ids.data());
  const bpf_prog_info info = query(program.get(), request);
  const char* type = libbpf_bpf_prog_type_str(static_cast<bpf_prog_type>(info.type));
  LoadedProgram loaded{id, info.name, type ? type : std::to_string(info.type)};
  for (const uint32_t map_id : map_ids) {
    const Descriptor descriptor(bpf_map_get_fd_by_id(map_id));
    if (!descriptor) continue;
    const auto map = query<bpf_map_info>(descriptor.get());
    if (holds_counters(map)) loaded.map_id = map_id;
    if (map.type == BPF_MAP_TYPE_PERCPU_ARRAY) loaded.per_cpu_maps[map.name] = map_id;
  }
  if (loaded.map_id == 0) return std::nullopt;
  return loaded;
}

int open_map(uint32_t id) {
  const int descriptor = bpf_map_get_fd_by_id(id);
  if (descriptor < 0) fail(format("open map {}", id));
  return descriptor;
}

// The first value of an array; of a per-CPU array, those of all processors.
std::string read_map(int descriptor) {
  const auto map = query<bpf_map_info>(descriptor);
  const int copies = map.type == BPF_MAP_TYPE_PERCPU_ARRAY ? libbpf_num_possible_cpus() : 1;
  if (copies < 0) fail("count the processors");
  std::string contents(align_up(map.value_size, 8) * copies, '\0');
  const uint32_t key = 0;
  if (bpf_map_lookup_elem(descriptor, &key, contents.data()) != 0)
    fail(format("read map {}", map.id));
  return contents;
}

}  // namespace

std::vector<LoadedProgram> find_instrumented_programs() {
  std::vector<LoadedProgram> programs;
  for (uint32_t id = 0; bpf_prog_get_next_id(id, &id) == 0;) {
    if (std::optional<LoadedProgram> program = inspect_program(id)) programs.push_back(*program);
  }
  if (errno != ENOENT) fail("list the loaded programs");
  return programs;
}

LiveCounters::~LiveCounters() {
  for (const auto& [id, maps] : maps_) {
    close(maps.shards);
    for (const auto& [name, descriptor] : maps.per_cpu) close(descriptor);
  }
}

// Any program of the object may be the one that refers to a per-CPU map.
void LiveCounters::add_map(uint32_t map_id) {
  if (maps_.contains(map_id)) return;
  Maps& maps = maps_.try_emplace(map_id, Maps{open_map(map_id)}).first->second;
  for (const LoadedProgram& program : programs_) {
    if (program.map_id != map_id) continue;
    for (const auto& [name, id] : program.per_cpu_maps) {
      if (!maps.per_cpu.contains(name)) maps.per_cpu[name] = open_map(id);
    }
  }
}

void LiveCounters::add_all() {
  for (const LoadedProgram& program : programs_) add_map(program.map_id);
  if (maps_.empty())
    throw std::runtime_error(format("no loaded program has field counters; {}", build_hint));
}

void LiveCounters::add_id(uint32_t program_id) {
  if (const std::optional<LoadedProgram> program = inspect_program(program_id)) {
    return add_map(program->map_id);
  }
  if (!Descriptor(bpf_prog_get_fd_by_id(program_id))) {
    throw std::runtime_error(format("no loaded program has id {}", program_id));
  }
  throw std::runtime_error(format("program {} has no field counters; {}", program_id, build_hint));
}

// The kernel keeps only the start of a long name.
void LiveCounters::add_name(const std::string& program_name) {
  bool is_found = false;
  for (const LoadedProgram& program : programs_) {
    if (program.name != program_name.substr(0, BPF_OBJ_NAME_LEN - 1)) continue;
    add_map(program.map_id);
    is_found = true;
  }
  if (is_found) return;
  throw std::runtime_error(
      format("no loaded program named '{}' has field counters; {}", program_name, build_hint));
}

bool LiveCounters::try_pin(const std::string& path) {
  const Descriptor pinned(bpf_obj_get(path.c_str()));
  if (!pinned) fail(format("open the pinned object '{}'", path));
  const std::string kind = std::filesystem::read_symlink(format("/proc/self/fd/{}", pinned.get()));
  if (kind.ends_with("map")) {
    const auto map = query<bpf_map_info>(pinned.get());
    if (holds_counters(map)) add_map(map.id);
    return holds_counters(map);
  }
  const std::optional<LoadedProgram> program =
      inspect_program(kind.ends_with("prog") ? query<bpf_prog_info>(pinned.get()).id
                                             : query<bpf_link_info>(pinned.get()).prog_id);
  if (program) add_map(program->map_id);
  return program.has_value();
}

void LiveCounters::add_pinned(const std::string& path) {
  // Elsewhere the kernel answers "permission denied", even to root.
  if (struct statfs where{}; statfs(path.c_str(), &where) == 0 && where.f_type != BPF_FS_MAGIC) {
    throw std::runtime_error(format("'{}' is not in a BPF file system, such as /sys/fs/bpf", path));
  }
  bool is_found = false;
  if (std::filesystem::is_directory(path)) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
      if (entry.is_regular_file()) is_found |= try_pin(entry.path());
    }
  } else {
    is_found = try_pin(path);
  }
  if (is_found) return;
  throw std::runtime_error(format("'{}' has no field counters; {}", path, build_hint));
}

profile::Profile LiveCounters::read() const {
  profile::Profile all;
  for (const auto& [id, maps] : maps_) {
    for (profile::Unit& unit : profile::decode_counters(read_map(maps.shards))) {
      const auto per_cpu = maps.per_cpu.find(unit.table.per_cpu_map);
      if (!unit.table.per_cpu_map.empty() && per_cpu != maps.per_cpu.end())
        add_shards(unit, read_map(per_cpu->second));
      all.push_back(std::move(unit));
    }
  }
  return all;
}

}  // namespace osmia::fields
