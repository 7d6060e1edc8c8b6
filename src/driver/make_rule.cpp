#include "driver/make_rule.h"

#include <unordered_set>

#include "support/fatal.h"
#include "support/text.h"

namespace osmia::driver {
namespace {

constexpr std::size_t line_width = 76;

std::string_view without_leading_dots(std::string_view path) {
  while (consume_prefix(path, "./")) {
    while (consume_prefix(path, "/")) continue;
  }
  return path;
}

}  // namespace

std::string quote_for_make(std::string_view path) {
  if (path.find_first_of("\n\r;") != std::string_view::npos) {
    throw Fatal({}, format("the path '{}' cannot be written in a make rule", path));
  }
  std::string quoted;
  std::size_t backslashes = 0;
  for (const char c : path) {
    if (c == ' ' || c == '\t' || c == '#' || c == ':') quoted.append(backslashes + 1, '\\');
    if (c == '$') quoted += '$';
    quoted += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return quoted;
}

std::string make_rule(const DependencyOptions& options, std::string_view default_target,
                      std::string_view source,
                      std::span<const preprocess::Dependency> dependencies) {
  std::string rule = options.targets.empty() ? quote_for_make(default_target) : "";
  for (const std::string& target : options.targets) rule += rule.empty() ? target : ' ' + target;
  rule += ':';

  std::string phony_rules;
  std::unordered_set<std::string_view> listed;
  std::size_t line_start = 0;
  for (const preprocess::Dependency& dependency : dependencies) {
    const std::string_view path = without_leading_dots(dependency.path);
    if ((dependency.is_system && !options.lists_system_headers) || !listed.insert(path).second) {
      continue;
    }
    const std::string quoted = quote_for_make(path);
    if (rule.size() - line_start + quoted.size() > line_width) {
      rule += " \\\n ";
      line_start = rule.size();
    }
    rule += ' ' + quoted;
    if (options.adds_phony_targets && dependency.path != source) phony_rules += quoted + ":\n";
  }
  return rule + '\n' + phony_rules;
}

}  // namespace osmia::driver
