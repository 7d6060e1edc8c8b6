// Measures what -fprofile-fields costs, or what a suggested layout gains, with BPF_PROG_TEST_RUN.
// SOURCE is a run test; the last packet that it gives to each program is timed.
//
// usage: bench_fields SOURCE FLAG_FOR_BOTH FLAG_FOR_SECOND...
// For example: bench_fields bench/fields/flows.c -DFLOWS=64 -fprofile-fields
#include <sched.h>

#include <algorithm>
#include <barrier>
#include <fstream>
#include <numeric>
#include <sstream>
#include <thread>

#include "harness/compile.h"
#include "harness/run_file.h"
#include "support/format.h"

namespace osmia::harness {
namespace {

constexpr unsigned rounds = 15;
constexpr double batch_nanoseconds = 1e7;

// The mean time of a run by the kernel's clock, while this many processors run the program at once.
double time_once(Runner& runner, const Invocation& invocation, unsigned processors) {
  std::vector<double> times(processors);
  std::barrier start(processors);
  {
    std::vector<std::jthread> threads;
    threads.reserve(processors);
    for (unsigned processor = 0; processor < processors; ++processor) {
      threads.emplace_back([&, processor] {
        cpu_set_t only{};
        CPU_SET(processor, &only);
        sched_setaffinity(0, sizeof only, &only);
        start.arrive_and_wait();
        times[processor] = runner.run(invocation).nanoseconds;
      });
    }
  }
  return std::reduce(times.begin(), times.end()) / processors;
}

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

// The two take turns, so that a change in the machine's load meets both.
void compare(Runner& first, Runner& second, Invocation invocation, unsigned processors) {
  invocation.repeat = 100'000;
  invocation.repeat = batch_nanoseconds / first.run(invocation).nanoseconds;
  std::vector<double> times;
  std::vector<double> ratios;
  for (unsigned round = 0; round < rounds; ++round) {
    times.push_back(time_once(first, invocation, processors));
    ratios.push_back(time_once(second, invocation, processors) / times.back());
  }
  fmt::print("{:<14} {} CPU  {:6.1f} ns  {:+5.1f}%\n", invocation.function, processors,
             median(times), 100 * (median(ratios) - 1));
}

void measure(const char* path, const std::vector<const char*>& flags) {
  const std::string source = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  const auto first = load_in_kernel(compile(source, {flags[0]}, path));
  const auto second = load_in_kernel(compile(source, flags, path));
  std::map<std::string, Invocation> timed;
  for (const Expectation& test : read_run_file(path).tests) {
    for (Runner* runner : {first.get(), second.get()}) {
      if (runner->run(test.invocation).value != test.value) throw Fault(test.text + " fails");
    }
    if (!test.invocation.packet.empty()) timed[test.invocation.function] = test.invocation;
  }
  for (const auto& [name, invocation] : timed) {
    for (const unsigned processors : {1, 2}) compare(*first, *second, invocation, processors);
  }
}

}  // namespace
}  // namespace osmia::harness

int main(int argc, char** argv) try {
  using namespace osmia::harness;
  if (argc < 4) throw Fault("usage: bench_fields SOURCE FLAG_FOR_BOTH FLAG_FOR_SECOND...");
  measure(argv[1], {argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
