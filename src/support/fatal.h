#pragma once

#include <exception>
#include <source_location>
#include <string>
#include <utility>

#include "support/location.h"

namespace osmia {

// Ends a compilation: a limit is exhausted or an invariant is broken. The driver reports it.
class Fatal : public std::exception {
 public:
  Fatal(Location location, std::string message)
      : location_(location), message_(std::move(message)) {}

  Location location() const { return location_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  Location location_;
  std::string message_;
};

[[noreturn]] void internal_error(const std::string& what,
                                 std::source_location where = std::source_location::current());

// Holds in every build: a broken invariant must never become wrong code.
inline void invariant(bool holds, const char* what,
                      std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]] {
    internal_error(what, where);
  }
}

}  // namespace osmia
