// The time that one call of libosmia takes for a small program, with its BTF.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "harness/compile.h"

namespace {

constexpr const char* source = R"(
  struct xdp_md { unsigned data, data_end; };
  static void *(*lookup)(void *map, const void *key) = (void *)1;
  struct { int (*type)[6], (*max_entries)[256]; unsigned *key; long *value; }
      counts __attribute__((section(".maps")));
  __attribute__((section("xdp"))) int count(struct xdp_md *context) {
    unsigned char *data = (void *)(long)context->data;
    if (data + 34 > (unsigned char *)(long)context->data_end) return 2;
    if (data[12] != 8 || data[13] != 0) return 2;
    long *count = lookup(&counts, &(unsigned){data[23]});
    if (count) ++*count;
    return 2;
  })";

}  // namespace

int main() try {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times(2001);
  for (double& time : times) {
    const Clock::time_point start = Clock::now();
    osmia::harness::compile(source);
    time = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  std::printf("%.3f ms for each call, the median of %zu\n", times[times.size() / 2], times.size());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
