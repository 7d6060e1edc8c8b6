#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "support/diagnostics.h"
#include "support/location.h"

namespace osmia {

// Decides what becomes of a warning, from the options and from the pragmas before its location.
class WarningPolicy {
 public:
  struct Verdict {
    Severity severity;
    bool is_promoted = false;  // an error only because of -Werror
  };

  // Where a pragma stands. One that comes from a macro is somewhere within the invocation.
  struct Extent {
    Location first, last;
  };

  using PassFilter = std::function<bool(std::string_view pass)>;

  explicit WarningPolicy(const Sources& sources);

  // Takes what follows -W, such as "all", "no-unused" or "error=format". Options come before
  // pragmas.
  void apply_option(std::string_view option);
  void ignore_all_warnings() { ignores_all_ = true; }
  void show_remarks(RemarkKind kind, PassFilter filter);

  void push();
  // Fails if nothing was pushed.
  bool pop(Extent where);
  void set(std::string_view group, Severity severity, Extent where);

  Verdict judge(std::string_view group, Location at) const;
  bool shows_remark(RemarkKind kind, std::string_view pass) const;
  bool errors_are_fatal() const { return errors_are_fatal_; }

 private:
  struct Setting {
    Severity severity = Severity::warning;
    bool is_chosen = false;  // by an option or a pragma, so -Weverything leaves it alone
    bool resists_werror = false;
  };
  using State = std::vector<Setting>;  // by group
  struct Change {
    Extent where;
    uint32_t state;
  };

  void update(std::string_view group, const std::function<void(Setting&)>& change);
  Verdict judge_in(uint32_t state, std::size_t group) const;

  const Sources& sources_;
  std::vector<State> states_;
  uint32_t current_ = 0;
  std::vector<uint32_t> pushed_;
  std::vector<Change> changes_;
  std::array<PassFilter, 3> remark_filters_;
  bool ignores_all_ = false;
  bool enables_all_ = false;
  bool promotes_all_ = false;
  bool shows_system_headers_ = false;
  bool errors_are_fatal_ = false;
};

}  // namespace osmia
