#pragma once

#include <cstddef>
#include <cstdint>

#include "support/fatal.h"

namespace osmia {

class Arena;

// What the library's caller allows one compilation. Zero is no limit.
struct Limits {
  uint64_t milliseconds = 0;
  std::size_t bytes = 0;
};

class BudgetExceeded : public Fatal {
 public:
  using Fatal::Fatal;
};

// Measures from its construction. Memory is the arena and the pages that this thread has newly
// touched, so heap that the process already had does not count.
class Budget {
 public:
  Budget(Limits limits, const Arena& arena);

  void check() const;

 private:
  Limits limits_;
  const Arena& arena_;
  uint64_t start_time_;
  std::size_t start_bytes_;
};

}  // namespace osmia
