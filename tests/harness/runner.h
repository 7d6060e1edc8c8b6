#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "target/target.h"

// Runs the compiler's output, in an interpreter or in the kernel.
namespace osmia::harness {

// The object did not load, or did something that no correct translation would.
struct Fault : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Invocation {
  std::string function;             // empty for the first program
  std::vector<uint64_t> arguments;  // of a raw tracepoint or a plain function
  std::string packet;
  std::map<std::string, uint32_t> socket_buffer;  // mark, priority, cb0 to cb4
  uint32_t repeat = 0;                            // for the kernel's packet programs
};

struct Result {
  uint64_t value;
  unsigned bits;             // how many of them are defined
  uint32_t nanoseconds = 0;  // of one run, on average, by the kernel's clock
};

struct LoadCost {
  uint64_t instructions = 0;  // with the functions that the program calls
  uint64_t verified = 0;      // that the verifier walked
};

// One loaded object. Its maps and variables last from run to run.
class Runner {
 public:
  virtual ~Runner() = default;
  virtual Result run(const Invocation& invocation) = 0;
  // What a data section with a custom name, such as ".data.x", holds now. The kernel also gives the
  // first value of an array, for each processor if it is per-CPU.
  virtual std::string section(const std::string& name) = 0;
  virtual LoadCost cost(const std::string& /*program*/) { throw Fault("only a kernel can tell"); }
};

// Refuses instructions beyond `target.cpu`, and frames beyond `target.stack_limit`.
std::unique_ptr<Runner> load_in_interpreter(const std::string& object,
                                            const target::Target& target);

bool can_load_in_kernel();
// Never attaches a program. CO-RE uses the BTF of the object file at `core_target`, if given.
std::unique_ptr<Runner> load_in_kernel(const std::string& object,
                                       const std::string& core_target = {});

}  // namespace osmia::harness
