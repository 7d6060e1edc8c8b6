#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/runner.h"

namespace osmia::harness {

struct Expectation {
  std::string text;  // as it was written
  Invocation invocation;
  uint64_t value = 0;
};

// What the comment lines of a run test ask for. tests/files/run/README.md describes them.
struct RunFile {
  std::vector<Expectation> tests;
  std::vector<std::string> flags;
  std::vector<std::string> cpus{"v1", "v2", "v3", "v4"};
  std::vector<std::string> levels{"-O0", "-O2", "-O3"};
  std::vector<std::string> targets{"bpfel"};
  std::optional<std::string> core_target_flag;
  std::optional<std::string> rejection;
  std::string only;
  std::string since;
};

RunFile read_run_file(const std::string& path);

}  // namespace osmia::harness
