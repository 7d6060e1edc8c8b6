#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "support/format.h"
#include "support/location.h"

namespace osmia {

// Diagnostics are constants that are declared beside their use, typed by their arguments:
//   constexpr Error<Name> duplicate_member{"duplicate member '{}'"};
//   constexpr Warning<Name> unused_variable{"unused-variable", "unused variable '{}'"};
template <class... Args>
struct Error {
  std::string_view text;
};

template <class... Args>
struct Warning {
  std::string_view group;  // the name after -W; warning_groups.cpp says when it is on
  std::string_view text;
};

template <class... Args>
struct Note {
  std::string_view text;
};

class Diagnostics {
 public:
  // Attaches notes to the diagnostic just reported, unless that one was suppressed.
  class Report {
   public:
    explicit Report(Diagnostics* owner) : owner_(owner) {}

    template <class... Args>
    Report& note(Location at, Note<Args...> note, const std::type_identity_t<Args>&... args) {
      if (owner_) owner_->add_note(at, note.text, fmt::make_format_args(args...));
      return *this;
    }

   private:
    Diagnostics* owner_;
  };

  template <class... Args>
  Report report(Location at, Error<Args...> error, const std::type_identity_t<Args>&... args) {
    return add_error(at, error.text, fmt::make_format_args(args...));
  }

  template <class... Args>
  Report report(Location at, Warning<Args...> warning, const std::type_identity_t<Args>&... args) {
    return add_warning(at, warning.group, warning.text, fmt::make_format_args(args...));
  }

  // Whether a warning of this group would be shown here; lets a costly analysis be skipped.
  bool is_enabled(std::string_view group, Location at) const;
  bool has_errors() const;

 private:
  Report add_error(Location at, std::string_view text, fmt::format_args args);
  Report add_warning(Location at, std::string_view group, std::string_view text,
                     fmt::format_args args);
  void add_note(Location at, std::string_view text, fmt::format_args args);
};

}  // namespace osmia
