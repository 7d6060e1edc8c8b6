// Measures what -fprofile-fields costs, or what a suggested layout gains, with BPF_PROG_TEST_RUN.
//
// usage: bench_fields SOURCE FLAG_FOR_BOTH FLAG_FOR_SECOND...
// For example: bench_fields examples/fields/flows.bpf.c -DFLOWS=1024 -fprofile-fields
#include <sched.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <thread>

#include "harness/compile.h"
#include "support/format.h"

namespace osmia::harness {
namespace {

constexpr unsigned rounds = 41;
constexpr uint32_t repetitions = 500'000;

// Ethernet, IPv4 and UDP headers. Each processor has its own destination, and so its own flows.
std::string udp_packet(unsigned processor) {
  std::string packet(64, '\0');
  packet[12] = 0x08;
  packet[14] = 0x45;
  packet[17] = 50;
  packet[23] = 17;
  packet[33] = static_cast<char>(1 + 64 * processor);
  return packet;
}

// Nanoseconds for each packet, while this many processors run the program at once.
double time_once(Runner& runner, const char* program, unsigned processors) {
  const auto start = std::chrono::steady_clock::now();
  {
    std::vector<std::jthread> threads;
    for (unsigned processor = 0; processor < processors; ++processor) {
      threads.emplace_back([&, processor] {
        cpu_set_t only{};
        CPU_SET(processor, &only);
        sched_setaffinity(0, sizeof only, &only);
        runner.run({.function = program, .packet = udp_packet(processor), .repeat = repetitions});
      });
    }
  }
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
             .count() /
         repetitions;
}

// The two take turns, and the fastest round of each counts: other load only ever adds time.
void compare(Runner& first, Runner& second, const char* program, unsigned processors) {
  double fastest[2] = {1e9, 1e9};
  for (unsigned round = 0; round < rounds; ++round) {
    fastest[0] = std::min(fastest[0], time_once(first, program, processors));
    fastest[1] = std::min(fastest[1], time_once(second, program, processors));
  }
  fmt::print("{:<10} {} CPU  {:6.1f} ns -> {:6.1f} ns  {:+5.1f}%\n", program, processors,
             fastest[0], fastest[1], 100 * (fastest[1] / fastest[0] - 1));
}

}  // namespace
}  // namespace osmia::harness

int main(int argc, char** argv) try {
  using namespace osmia::harness;
  if (argc < 4) throw Fault("usage: bench_fields SOURCE FLAG_FOR_BOTH FLAG_FOR_SECOND...");
  const std::string source = (std::ostringstream() << std::ifstream(argv[1]).rdbuf()).str();
  const auto first = load_in_kernel(compile(source, {argv[2]}, argv[1]));
  const auto second = load_in_kernel(compile(source, {argv + 2, argv + argc}, argv[1]));
  for (const char* program : {"flows_xdp", "flows_tc"}) {
    for (const unsigned processors : {1, 2}) compare(*first, *second, program, processors);
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
