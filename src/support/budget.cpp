#include "support/budget.h"

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>

#include "support/arena.h"
#include "support/format.h"

namespace osmia {
namespace {

uint64_t now_in_milliseconds() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

std::size_t bytes_faulted_in() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt * sysconf(_SC_PAGESIZE);
}

}  // namespace

Budget::Budget(Limits limits, const Arena& arena)
    : limits_(limits),
      arena_(arena),
      start_time_(limits.milliseconds != 0 ? now_in_milliseconds() : 0),
      start_bytes_(limits.bytes != 0 ? bytes_faulted_in() : 0) {}

void Budget::check() const {
  if (limits_.milliseconds != 0 && now_in_milliseconds() - start_time_ > limits_.milliseconds) {
    throw BudgetExceeded({}, format("the time limit of {} ms is exceeded", limits_.milliseconds));
  }
  // Where huge pages are off, the arena's pages are among the faults too.
  if (limits_.bytes != 0 &&
      std::max(bytes_faulted_in() - start_bytes_, arena_.huge_bytes()) > limits_.bytes) {
    throw BudgetExceeded({}, format("the memory limit of {} bytes is exceeded", limits_.bytes));
  }
}

}  // namespace osmia
