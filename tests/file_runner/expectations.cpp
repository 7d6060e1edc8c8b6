#include "file_runner/expectations.h"

#include <regex.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/format.h"
#include "support/text.h"

namespace osmia::file_test {
namespace {

constexpr std::string_view severity_names[] = {"note", "remark", "warning", "error"};

// Trims, and turns each run of blanks into one space.
std::string squeeze(std::string_view text) {
  std::string squeezed;
  for (const char c : text) {
    if (c != ' ' && c != '\t' && c != '\r') {
      squeezed += c;
    } else if (!squeezed.empty() && squeezed.back() != ' ') {
      squeezed += ' ';
    }
  }
  if (squeezed.ends_with(' ')) squeezed.pop_back();
  return squeezed;
}

// The length of what precedes the "}}" that closes a "{{", allowing for pairs within.
std::size_t length_within_braces(std::string_view text) {
  for (std::size_t index = 0, depth = 0; index < text.size(); ++index) {
    if (text.substr(index).starts_with("{{")) {
      ++depth, ++index;
    } else if (text.substr(index).starts_with("}}")) {
      if (depth-- == 0) return index;
      ++index;
    }
  }
  throw std::runtime_error(format("missing }}}} in '{}'", text));
}

// Plain text, with regular expressions between {{ and }}.
class Pattern {
 public:
  explicit Pattern(std::string_view text) {
    std::string expression;
    while (!text.empty()) {
      if (consume_prefix(text, "{{")) {
        const std::size_t length = length_within_braces(text);
        expression += format("({})", text.substr(0, length));
        text.remove_prefix(length + 2);
        continue;
      }
      if (std::string_view("\\^$.|?*+()[{").find(text[0]) != std::string_view::npos)
        expression += '\\';
      expression += text[0];
      text.remove_prefix(1);
    }
    if (regcomp(&regex_, expression.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
      throw std::runtime_error(format("invalid pattern '{}'", expression));
    }
  }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&regex_); }

  bool operator()(const std::string& line) const {
    return regexec(&regex_, line.c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t regex_{};
};

std::string consume_tag(std::string_view& text) {
  return consume_prefix(text, "[") ? std::string(consume_until(text, ']')) : "";
}

bool skip_past(std::string_view& text, std::string_view word) {
  const std::size_t found = text.find(word);
  if (found != std::string_view::npos) text.remove_prefix(found + word.size());
  return found != std::string_view::npos;
}

std::string operand(std::string_view text) {
  if (text.ends_with("*/")) text.remove_suffix(2);
  return squeeze(text);
}

void parse_run(std::string_view text, std::vector<Run>& runs) {
  if (!skip_past(text, " RUN")) return;
  std::string tag = consume_tag(text);
  if (consume_prefix(text, ":")) runs.push_back({std::move(tag), operand(text)});
}

void parse_check(std::string_view text, unsigned line, std::vector<Check>& checks) {
  if (!skip_past(text, " CHECK")) return;
  const std::size_t length = text.find_first_of("[: ");
  if (length == std::string_view::npos || text[length] == ' ') return;
  std::string_view suffix = text.substr(0, length);
  text.remove_prefix(length);
  Check check{.kind = Check::Kind::later, .tag = consume_tag(text), .line = line};
  if (!consume_prefix(text, ":")) return;
  check.pattern = operand(text);

  uint64_t count = 1;
  if (suffix == "-NEXT") {
    check.kind = Check::Kind::next;
  } else if (suffix == "-NOT") {
    check.kind = Check::Kind::absent;
  } else if (consume_prefix(suffix, "-COUNT-")) {
    count = parse_decimal(suffix).value_or(0);
  } else if (!suffix.empty() && suffix != "-LABEL") {
    count = 0;
  }
  if (count == 0 || check.pattern.empty()) {
    throw std::runtime_error(format("line {}: malformed CHECK", line));
  }
  checks.insert(checks.end(), count, check);
}

void parse_diagnostics(std::string_view text, unsigned line, std::vector<ExpectedDiagnostic>& all) {
  while (skip_past(text, " expected-")) {
    const auto* name =
        std::find_if(std::begin(severity_names), std::end(severity_names),
                     [&](std::string_view each) { return consume_prefix(text, each); });
    ExpectedDiagnostic expected{.tag = consume_tag(text), .line = line};
    const std::string_view place = consume_until(text, ' ');
    if (name == std::end(severity_names) || !consume_prefix(text, "{{")) {
      throw std::runtime_error(format("line {}: malformed expected diagnostic", line));
    }
    expected.severity = static_cast<osmia_severity>(name - severity_names);
    if (place == "@*") {
      expected.line = ExpectedDiagnostic::anywhere;
    } else if (!place.empty()) {
      expected.line += std::stoi(std::string(place.substr(1)));
    }
    expected.pattern = squeeze(text.substr(0, length_within_braces(text)));
    all.push_back(std::move(expected));
  }
}

}  // namespace

Expectations parse(std::string_view text) {
  Expectations expectations;
  for (unsigned number = 1; !text.empty(); ++number) {
    const std::string_view line = consume_until(text, '\n');
    parse_run(line, expectations.runs);
    parse_check(line, number, expectations.checks);
    parse_diagnostics(line, number, expectations.diagnostics);
  }
  return expectations;
}

Expectations for_tag(Expectations all, const std::string& tag) {
  const auto is_for_another = [&](const auto& each) {
    return !each.tag.empty() && each.tag != tag;
  };
  std::erase_if(all.checks, is_for_another);
  std::erase_if(all.diagnostics, is_for_another);
  return all;
}

std::string check_text(const std::vector<Check>& checks, std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::string line = squeeze(consume_until(text, '\n'));
    // Blank lines do not count, nor do directives that the output quotes from the source.
    if (const std::size_t quoted = line.find("// CHECK"); quoted != std::string::npos)
      line.erase(quoted);
    if (!line.empty()) lines.push_back(std::move(line));
  }

  auto next = lines.begin();
  std::vector<const Check*> absent;
  const auto check_absent_before = [&](auto end) -> std::string {
    for (const Check* check : std::exchange(absent, {})) {
      const Pattern pattern(check->pattern);
      const auto found = std::find_if(next, end, std::cref(pattern));
      if (found != end) return format("line {}: CHECK-NOT matches '{}'\n", check->line, *found);
    }
    return {};
  };
  for (const Check& check : checks) {
    if (check.kind == Check::Kind::absent) {
      absent.push_back(&check);
      continue;
    }
    const Pattern pattern(check.pattern);
    const auto found = std::find_if(next, lines.end(), std::cref(pattern));
    if (found == lines.end() || (check.kind == Check::Kind::next && found != next)) {
      return format("line {}: no match for '{}' from '{}' on\n", check.line, check.pattern,
                    next == lines.end() ? "the end" : *next);
    }
    if (std::string failure = check_absent_before(found); !failure.empty()) return failure;
    next = found + 1;
  }
  return check_absent_before(lines.end());
}

std::string check_diagnostics(std::vector<ExpectedDiagnostic> expected, const osmia_result& result,
                              std::string_view path) {
  std::string failures;
  for (std::size_t index = 0; index < result.diagnostic_count; ++index) {
    const osmia_diagnostic& actual = result.diagnostics[index];
    const std::string text = squeeze(format("{} [{}]", actual.message, actual.option));
    const auto found = std::find_if(expected.begin(), expected.end(), [&](const auto& each) {
      const bool is_placed = each.line == ExpectedDiagnostic::anywhere ||
                             (each.line == actual.line && actual.file == path);
      return each.severity == actual.severity && is_placed && Pattern(each.pattern)(text);
    });
    if (found != expected.end()) {
      expected.erase(found);
    } else if (actual.severity != OSMIA_SEVERITY_NOTE) {
      failures += format("{}:{}: unexpected {}: {}\n", actual.file, actual.line,
                         severity_names[actual.severity], actual.message);
    }
  }
  for (const ExpectedDiagnostic& missing : expected) {
    failures += format("{}:{}: missing {}: {}\n", path, missing.line,
                       severity_names[missing.severity], missing.pattern);
  }
  return failures;
}

}  // namespace osmia::file_test
