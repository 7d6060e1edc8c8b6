#include "driver/host.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "support/text.h"

namespace osmia::driver {
namespace {

using preprocess::SearchDirectory;
using Kind = SearchDirectory::Kind;

// Such as "x86_64-linux-gnu".
constexpr std::string_view host_multiarch = OSMIA_HOST_MULTIARCH;

class SearchPath {
 public:
  explicit SearchPath(std::string_view sysroot) : sysroot_(sysroot) {}

  // A directory keeps its first place, unless it is named as a system directory later.
  void add(std::string path, Kind kind) {
    if (path.starts_with('=')) path.replace(0, 1, sysroot_);
    while (path.size() > 1 && path.ends_with('/')) path.pop_back();
    const auto same = find(path);
    if (kind != Kind::quote && same != directories_.end()) {
      if (same->kind == kind) return;
      directories_.erase(same);
    }
    directories_.push_back({std::move(path), kind});
  }

  void add(const std::vector<std::string>& paths, Kind kind) {
    for (const std::string& path : paths) add(path, kind);
  }

  void add_for_kernel_headers(const std::string& path) {
    if (find(path) == directories_.end()) directories_.push_back({path, Kind::system, "asm/"});
  }

  std::vector<SearchDirectory> take() { return std::move(directories_); }

 private:
  std::vector<SearchDirectory>::iterator find(const std::string& path) {
    return std::find_if(directories_.begin(), directories_.end(), [&](const SearchDirectory& each) {
      return each.kind != Kind::quote && each.path == path;
    });
  }

  std::string_view sysroot_;
  std::vector<SearchDirectory> directories_;
};

}  // namespace

std::vector<SearchDirectory> search_directories(const SearchOptions& options,
                                                const target::Target& target) {
  SearchPath path(options.sysroot);
  path.add(options.quote, Kind::quote);
  path.add(options.user, Kind::user);
  path.add(options.system, Kind::system);
  if (options.has_system_headers) path.add("=/usr/local/include", Kind::system);
  if (options.has_builtin_headers)
    path.add(std::string(preprocess::builtin_directory), Kind::system);
  if (options.has_system_headers) path.add("=/usr/include", Kind::system);
  path.add(options.after, Kind::system);
  // <linux/bpf.h> needs <asm/types.h> from here. But <asm/byteorder.h> would mislead a big-endian
  // target, and glibc's half would take BPF for a 32-bit one.
  if (options.has_system_headers && !target.big_endian && !host_multiarch.empty()) {
    path.add_for_kernel_headers(format("{}/usr/include/{}", options.sysroot, host_multiarch));
  }
  return path.take();
}

std::string host_macros(std::string_view architecture) {
  if (architecture.empty()) architecture = host_multiarch.substr(0, host_multiarch.find('-'));
  std::string text = "#undef __bpf__\n#undef __BPF__\n";
  std::string_view names = architecture == "x86_64"    ? "__x86_64__ __x86_64 __amd64__ __amd64"
                           : architecture == "aarch64" ? "__aarch64__ __AARCH64EL__"
                                                       : "";
  while (!names.empty()) text += format("#define {} 1\n", consume_until(names, ' '));
  return text + "#define __linux__ 1\n#define __gnu_linux__ 1\n#define __unix__ 1\n";
}

std::string working_directory() {
  char path[PATH_MAX];
  return getcwd(path, sizeof path) ? path : ".";
}

unsigned processor_count() {
  cpu_set_t processors;
  return sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
}

}  // namespace osmia::driver
