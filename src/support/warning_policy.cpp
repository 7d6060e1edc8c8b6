#include "support/warning_policy.h"

#include <algorithm>

#include "support/sources.h"
#include "support/text.h"
#include "support/warning_groups.h"

namespace osmia {

WarningPolicy::WarningPolicy(const Sources& sources)
    : sources_(sources), states_(1, State(warning_groups::count())) {
  for (std::size_t group = 0; group < warning_groups::count(); ++group) {
    states_[0][group].severity = warning_groups::default_severity(group);
    states_[0][group].resists_werror = warning_groups::resists_werror(group);
  }
}

// A group that is not listed holds none of osmia's warnings.
void WarningPolicy::update(std::string_view group, const std::function<void(Setting&)>& change) {
  const std::optional<std::size_t> named = warning_groups::find(group);
  if (!named) return;
  const bool is_everything = group == "everything";
  for (std::size_t each = 0; each < warning_groups::count(); ++each) {
    if (is_everything || warning_groups::is_within(each, *named)) change(states_[current_][each]);
  }
}

void WarningPolicy::apply_option(std::string_view option) {
  const bool enables = !consume_prefix(option, "no-");
  if (option == "error") {
    promotes_all_ = enables;
  } else if (option == "system-headers") {
    shows_system_headers_ = enables;
  } else if (option == "fatal-errors") {
    errors_are_fatal_ = enables;
  } else if (option == "everything" && enables) {
    enables_all_ = true;
  } else if (consume_prefix(option, "error=") || consume_prefix(option, "error-")) {
    update(option, [enables](Setting& setting) {
      if (enables) {
        setting = {.severity = Severity::error, .is_chosen = true};
      } else {
        setting.severity = std::min(setting.severity, Severity::warning);
        setting.resists_werror = true;
      }
    });
  } else {
    update(option.substr(0, option.find('=')), [enables](Setting& setting) {
      setting.severity =
          enables ? std::max(setting.severity, Severity::warning) : Severity::ignored;
      setting.is_chosen = true;
    });
  }
}

void WarningPolicy::show_remarks(RemarkKind kind, PassFilter filter) {
  remark_filters_[static_cast<std::size_t>(kind)] = std::move(filter);
}

bool WarningPolicy::shows_remark(RemarkKind kind, std::string_view pass) const {
  const PassFilter& filter = remark_filters_[static_cast<std::size_t>(kind)];
  return filter && filter(pass);
}

void WarningPolicy::push() { pushed_.push_back(current_); }

bool WarningPolicy::pop(Extent where) {
  if (pushed_.empty()) return false;
  current_ = pushed_.back();
  pushed_.pop_back();
  changes_.push_back({where, current_});
  return true;
}

void WarningPolicy::set(std::string_view group, Severity severity, Extent where) {
  states_.push_back(states_[current_]);
  current_ = states_.size() - 1;
  update(group, [severity](Setting& setting) {
    setting = {.severity = severity, .is_chosen = true, .resists_werror = true};
  });
  changes_.push_back({where, current_});
}

WarningPolicy::Verdict WarningPolicy::judge_in(uint32_t state, std::size_t group) const {
  const Setting setting = states_[state][group];
  const bool is_error_by_default = warning_groups::default_severity(group) == Severity::error;
  Severity severity = setting.severity;
  if (enables_all_ && !setting.is_chosen) severity = std::max(severity, Severity::warning);
  if (severity >= Severity::error && is_error_by_default) return {severity};
  if (ignores_all_) return {Severity::ignored};
  if (severity == Severity::warning && promotes_all_ && !setting.resists_werror) {
    severity = Severity::error;
  }
  return {severity, severity >= Severity::error};
}

WarningPolicy::Verdict WarningPolicy::judge(std::string_view group, Location at) const {
  const std::size_t index = warning_groups::find(group).value_or(warning_groups::no_group);
  const uint32_t place = changes_.empty() ? 0 : sources_.outermost(at).raw;
  auto change = std::partition_point(changes_.begin(), changes_.end(), [place](const Change& each) {
    return each.where.last.raw <= place;
  });
  Verdict verdict = judge_in(change == changes_.begin() ? 0 : change[-1].state, index);
  // Within a macro that holds pragmas, the most lenient of their states holds.
  for (; change != changes_.end() && change->where.first.raw <= place; ++change) {
    const Verdict other = judge_in(change->state, index);
    if (other.severity < verdict.severity) verdict = other;
  }

  const bool is_requested = group.starts_with('#');  // #warning and #pragma message
  if (verdict.severity != Severity::ignored && !is_requested && !shows_system_headers_ &&
      sources_.is_in_system_header(at)) {
    return {Severity::ignored};
  }
  return verdict;
}

}  // namespace osmia
