#include "support/diagnostics.h"

#include "support/budget.h"
#include "support/fatal.h"
#include "support/warning_policy.h"

namespace osmia {

Diagnostics::Diagnostics(const Sources& sources)
    : sources_(sources), policy_(std::make_unique<WarningPolicy>(sources)) {}

Diagnostics::Diagnostics(const Diagnostics* whole)
    : sources_(whole->sources_), whole_(whole), budget_(whole->budget_) {}

Diagnostics::Diagnostics(Diagnostics&&) noexcept = default;

Diagnostics::~Diagnostics() = default;

void Diagnostics::join(Diagnostics&& part) {
  bool is_shown = true;
  for (Diagnostic& each : part.all_) {
    if (each.severity == Severity::warning) {
      const std::size_t count = all_.size();
      add_warning(each.location, each.option, "{}", fmt::make_format_args(each.message));
      is_shown = all_.size() != count;
    } else {
      is_shown |= each.severity != Severity::note;
      if (is_shown) add(std::move(each));
    }
  }
}

bool Diagnostics::is_enabled(std::string_view group, Location at) const {
  return whole_ || policy_->judge(group, at).severity != Severity::ignored;
}

bool Diagnostics::is_enabled(RemarkKind kind, std::string_view pass) const {
  return (whole_ ? whole_ : this)->policy_->shows_remark(kind, pass);
}

Diagnostics::Report Diagnostics::add(Diagnostic diagnostic) {
  if (diagnostic.severity >= Severity::error && !whole_) {
    if (error_limit_ != 0 && error_count_ >= error_limit_) {
      throw Fatal({}, "too many errors emitted, stopping now [-ferror-limit=]");
    }
    if (policy_->errors_are_fatal()) throw Fatal(diagnostic.location, diagnostic.message);
    ++error_count_;
  }
  all_.push_back(std::move(diagnostic));
  return Report(this);
}

Diagnostics::Report Diagnostics::add_error(Location at, std::string_view text,
                                           fmt::format_args args) {
  return add({Severity::error, at, fmt::vformat(text, args)});
}

Diagnostics::Report Diagnostics::add_warning(Location at, std::string_view group,
                                             std::string_view text, fmt::format_args args) {
  if (whole_) return add({Severity::warning, at, fmt::vformat(text, args), std::string(group)});
  const WarningPolicy::Verdict verdict = policy_->judge(group, at);
  if (verdict.severity == Severity::ignored) return Report(nullptr);
  return add({verdict.severity, at, fmt::vformat(text, args),
              group.empty() ? "" : format("-W{}", group), verdict.is_promoted});
}

Diagnostics::Report Diagnostics::add_remark(Location at, RemarkKind kind, std::string_view pass,
                                            std::string_view text, fmt::format_args args) {
  if (!is_enabled(kind, pass)) return Report(nullptr);
  constexpr std::string_view options[] = {"-Rpass", "-Rpass-missed", "-Rpass-analysis"};
  return add({Severity::remark, at, fmt::vformat(text, args),
              format("{}={}", options[static_cast<std::size_t>(kind)], pass)});
}

void Diagnostics::add_note(Location at, std::string_view text, fmt::format_args args) {
  add({Severity::note, at, fmt::vformat(text, args)});
}

void Diagnostics::check_budget() const {
  if (budget_) budget_->check();
}

void Diagnostics::add_fatal(Location at, std::string message) {
  ++error_count_;
  all_.push_back({Severity::fatal, at, std::move(message)});
}

}  // namespace osmia
