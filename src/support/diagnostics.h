#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/format.h"
#include "support/location.h"

namespace osmia {

class Budget;
class Sources;
class WarningPolicy;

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

// Explains an optimization; shown if -Rpass= (or -Rpass-missed=, ...) matches the pass.
enum class RemarkKind : uint8_t { applied, missed, analysis };

template <class... Args>
struct Remark {
  RemarkKind kind;
  std::string_view pass;
  std::string_view text;
};

enum class Severity : uint8_t { ignored, note, remark, warning, error, fatal };

// A note follows the diagnostic that it belongs to.
struct Diagnostic {
  Severity severity;
  Location location;
  std::string message;
  std::string option;        // what controls it, as in "-Wunused-variable"; empty for errors
  bool is_promoted = false;  // a warning that -Werror made an error
};

// Collects diagnostics. Reporting an error past the limit throws Fatal.
class Diagnostics {
 public:
  explicit Diagnostics(const Sources& sources);
  ~Diagnostics();

  // Collects, on another thread, what `join` later reports here.
  Diagnostics fork() const { return Diagnostics(this); }
  void join(Diagnostics&& part);
  Diagnostics(Diagnostics&&) noexcept;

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

  template <class... Args>
  Report report(Location at, Remark<Args...> remark, const std::type_identity_t<Args>&... args) {
    return add_remark(at, remark.kind, remark.pass, remark.text, fmt::make_format_args(args...));
  }

  // Whether a warning of this group would be shown here; lets a costly analysis be skipped.
  bool is_enabled(std::string_view group, Location at) const;
  bool is_enabled(RemarkKind kind, std::string_view pass) const;
  bool has_errors() const { return error_count_ != 0; }
  unsigned error_count() const { return error_count_; }

  const std::vector<Diagnostic>& all() const { return all_; }
  const Sources& sources() const { return sources_; }
  WarningPolicy& policy() { return *policy_; }
  // Zero is no limit.
  void set_error_limit(unsigned limit) { error_limit_ = limit; }
  void add_fatal(Location at, std::string message);

  // Throws BudgetExceeded if the caller's time or memory is spent. Long loops call this now and
  // then.
  void check_budget() const;
  void set_budget(const Budget* budget) { budget_ = budget; }

 private:
  explicit Diagnostics(const Diagnostics* whole);

  Report add_error(Location at, std::string_view text, fmt::format_args args);
  Report add_warning(Location at, std::string_view group, std::string_view text,
                     fmt::format_args args);
  Report add_remark(Location at, RemarkKind kind, std::string_view pass, std::string_view text,
                    fmt::format_args args);
  void add_note(Location at, std::string_view text, fmt::format_args args);
  Report add(Diagnostic diagnostic);

  const Sources& sources_;
  const Diagnostics* whole_ = nullptr;  // of a part, whose warnings wait to be judged
  const Budget* budget_ = nullptr;
  std::unique_ptr<WarningPolicy> policy_;
  std::vector<Diagnostic> all_;
  unsigned error_count_ = 0;
  unsigned error_limit_ = 20;
};

}  // namespace osmia
