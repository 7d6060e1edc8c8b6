#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/diagnostics.h"

namespace osmia::driver {

// A diagnostic that outlives its compilation.
struct PlacedDiagnostic {
  Severity severity;
  std::string message, option, file;
  uint32_t line = 0;
  uint32_t column = 0;            // in bytes
  uint32_t character_column = 0;  // in Unicode code points
};

struct OutputFile {
  std::string path;  // "-" is standard output
  std::string contents;
};

// What came of one run of the driver.
struct Outcome {
  bool has_failed = false;
  bool has_passed_a_limit = false;
  std::string output;
  std::string messages;
  std::vector<PlacedDiagnostic> diagnostics;
  std::vector<OutputFile> files;
};

}  // namespace osmia::driver
