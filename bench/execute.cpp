// Loads an object, checks the tests in its source, and measures the last of them. Prints the size
// of that program, the instructions that the verifier walked, and the nanoseconds of one run.
#include <fstream>
#include <sstream>

#include "harness/run_file.h"
#include "support/format.h"

namespace osmia::harness {
namespace {

constexpr int skipped_status = 77;
constexpr uint32_t runs_in_batch = 10000;
constexpr int batches = 10;

// The kernel's own clock leaves out the time that it takes to set up a batch of XDP runs. The
// fastest batch was disturbed least.
uint32_t nanoseconds_of(Runner& runner, Invocation invocation) {
  invocation.repeat = runs_in_batch;
  uint32_t least = UINT32_MAX;
  for (int batch = 0; batch < batches; ++batch)
    least = std::min(least, runner.run(invocation).nanoseconds);
  return least;
}

void measure(const char* source, const char* object) {
  const RunFile file = read_run_file(source);
  const auto runner = load_in_kernel((std::ostringstream() << std::ifstream(object).rdbuf()).str());
  for (const Expectation& test : file.tests) {
    const uint64_t value = runner->run(test.invocation).value;
    if (value != test.value) throw Fault(format("{}: got {}", test.text, value));
  }
  const Invocation& timed = file.tests.at(file.tests.size() - 1).invocation;
  const LoadCost cost = runner->cost(timed.function);
  fmt::print("{} {} {}\n", cost.instructions, cost.verified, nanoseconds_of(*runner, timed));
}

}  // namespace
}  // namespace osmia::harness

int main(int argc, char** argv) {
  using namespace osmia::harness;
  if (argc != 3) {
    fmt::print(stderr, "usage: bench_execute SOURCE OBJECT\n");
    return 2;
  }
  if (!can_load_in_kernel()) return skipped_status;
  try {
    measure(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& fault) {
    fmt::print(stderr, "{}: {}\n", argv[2], fault.what());
    return 1;
  }
}
