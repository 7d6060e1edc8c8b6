#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "osmia.h"

// What a file test asks for and expects. tests/files/README.md gives the syntax.
namespace osmia::file_test {

struct Run {
  std::string tag;
  std::string arguments;
};

struct Check {
  enum class Kind : uint8_t { later, next, absent };

  Kind kind;
  std::string tag;
  std::string pattern;
  unsigned line;
};

struct ExpectedDiagnostic {
  static constexpr unsigned anywhere = 0;

  osmia_severity severity;
  std::string tag;
  std::string pattern;
  unsigned line;
};

struct Expectations {
  std::vector<Run> runs;
  std::vector<Check> checks;
  std::vector<ExpectedDiagnostic> diagnostics;
};

// Throws std::runtime_error for a malformed directive.
Expectations parse(std::string_view text);
// Leaves what applies to the run with this tag.
Expectations for_tag(Expectations all, const std::string& tag);

// These describe each failure on a line, and return nothing if all is well.
std::string check_text(const std::vector<Check>& checks, std::string_view text);
std::string check_diagnostics(std::vector<ExpectedDiagnostic> expected, const osmia_result& result,
                              std::string_view path);

}  // namespace osmia::file_test
