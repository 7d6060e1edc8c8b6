#pragma once

#include <cstdint>

namespace osmia {

// A place in a source file or in a macro expansion. `Sources` gives it meaning; zero is "nowhere".
struct Location {
  uint32_t raw = 0;

  explicit operator bool() const { return raw != 0; }
  bool operator==(const Location&) const = default;
};

}  // namespace osmia
