#pragma once

#include <string>
#include <string_view>

#include "support/diagnostics.h"

namespace osmia {

struct DiagnosticStyle {
  bool colour = false;
  bool carets = true;
  bool columns = true;
  bool options = true;
  unsigned macro_note_limit = 6;  // zero is no limit
};

// "warning", "fatal error" and so on.
std::string_view severity_name(Severity severity);

// Everything that was reported, in the form that clang prints and editors parse.
std::string render(const Diagnostics& diagnostics, const DiagnosticStyle& style = {});

}  // namespace osmia
