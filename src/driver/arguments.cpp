#include "driver/arguments.h"

#include <cstdlib>

#include "driver/host.h"
#include "driver/option_table.h"
#include "lex/source_text.h"
#include "support/fatal.h"
#include "support/file_io.h"
#include "support/text.h"

namespace osmia::driver {
namespace {

constexpr unsigned max_response_files = 1000;

class ArgumentExpander {
 public:
  ArgumentExpander(Access access, std::vector<std::string>& out) : access_(access), out_(out) {}

  // Replaces @FILE by its contents.
  void add(std::string_view argument) {
    if (!argument.starts_with('@') || !access_.file_system) {
      out_.emplace_back(argument);
      return;
    }
    const std::string path(argument.substr(1));
    if (++files_read_ > max_response_files) {
      throw Fatal({}, format("response file '{}' is expanded recursively", path));
    }
    const std::span<char> bytes = read_file(path, arena_);
    const std::string_view encoding = lex::wide_encoding({bytes.data(), bytes.size()});
    if (!encoding.empty()) {
      throw Fatal({}, format("'{}' is encoded in {}; save it as UTF-8", path, encoding));
    }
    for (const std::string& inner : split_response_file(lex::normalize(bytes, false))) add(inner);
  }

 private:
  Access access_;
  std::vector<std::string>& out_;
  Arena arena_;
  unsigned files_read_ = 0;
};

// osmia is one program, so what is meant for a part of clang is an ordinary option.
std::vector<std::string_view> without_wrappers(const std::vector<std::string>& arguments) {
  std::vector<std::string_view> plain;
  for (std::string_view argument : arguments) {
    if (argument == "-Xclang" || argument == "-Xpreprocessor") continue;
    if (!consume_prefix(argument, "-Wp,")) {
      consume_prefix(argument, "-Xclang=");
      plain.push_back(argument);
      continue;
    }
    while (!argument.empty()) {
      plain.push_back(consume_until(argument, ','));
      const bool names_file = plain.back() == "-MD" || plain.back() == "-MMD";
      if (names_file && !argument.empty()) plain.emplace_back("-MF");
    }
  }
  return plain;
}

bool is_negation(std::string_view argument, std::string_view name) {
  return consume_prefix(argument, name.substr(0, 2)) && consume_prefix(argument, "no-") &&
         argument == name.substr(2);
}

bool fits(const Option& option, std::string_view argument) {
  switch (option.form) {
    case Option::Form::heading: return false;
    case Option::Form::toggle: return argument == option.name || is_negation(argument, option.name);
    case Option::Form::joined:
    case Option::Form::either: return argument.starts_with(option.name);
    default: return argument == option.name;
  }
}

const Option* find_option(std::string_view argument) {
  const Option* best = nullptr;
  for (const Option& option : option_table()) {
    if (option.name[1] != argument[1] || !fits(option, argument)) continue;
    if (!best || option.name.size() > best->name.size()) best = &option;
  }
  return best;
}

void apply_options(std::span<const std::string_view> arguments, Invocation& invocation) {
  bool takes_options = true;
  for (auto next = arguments.begin(); next != arguments.end();) {
    std::string_view argument = *next++;
    if (argument.empty()) continue;
    if (!takes_options || !argument.starts_with('-') || argument == "-") {
      invocation.inputs.push_back({std::string(argument), invocation.next_input_kind});
      continue;
    }
    if (argument.starts_with("--print-") && !find_option(argument)) argument.remove_prefix(1);
    const Option* option = find_option(argument);
    if (!option) {
      takes_options = argument != "--";
      if (!takes_options || is_harmless_flag(argument)) continue;
      throw Fatal({}, format("unknown or unsupported option '{}'", argument));
    }

    std::string_view value = argument.substr(option->name.size());
    if (option->form == Option::Form::toggle) value = value.empty() ? "" : "no";
    if (option->form == Option::Form::separate ||
        (option->form == Option::Form::either && value.empty())) {
      if (next == arguments.end()) throw Fatal({}, format("'{}' needs a value", argument));
      value = *next++;
    }
    option->apply(invocation, value);
  }
}

void apply_environment(Invocation& invocation) {
  const auto add_directories = [](const char* variable, std::vector<std::string>& list) {
    const char* value = std::getenv(variable);
    for (std::string_view paths = value ? value : ""; !paths.empty();) {
      const std::string_view path = consume_until(paths, ':');
      list.emplace_back(path.empty() ? "." : path);
    }
  };
  add_directories("CPATH", invocation.search.user);
  add_directories("C_INCLUDE_PATH", invocation.search.system);

  constexpr uint64_t end_of_year_9999 = 253402300799;
  if (const char* epoch = std::getenv("SOURCE_DATE_EPOCH"); epoch && *epoch) {
    const std::optional<uint64_t> seconds = parse_decimal(epoch);
    if (!seconds || *seconds > end_of_year_9999) {
      throw Fatal({}, format("SOURCE_DATE_EPOCH ('{}') must be a number of seconds", epoch));
    }
    invocation.preprocessor.source_date = *seconds;
  }
}

// Builds that go through llc preprocess for the host, and scripts ask it for its header path.
void settle_target(Invocation& invocation) {
  const std::string_view triple = invocation.triple;
  const std::string_view architecture = triple.substr(0, triple.find('-'));
  const bool is_bpf = architecture == "bpf" || architecture == "bpfel" || architecture == "bpfeb";
  invocation.target().big_endian = invocation.is_big_endian.value_or(architecture == "bpfeb");
  if (is_bpf || (triple.empty() && !invocation.wraps_in_llvm_ir)) return;
  if (!invocation.wraps_in_llvm_ir && invocation.last_stage > Stage::preprocess &&
      invocation.query == Query::none) {
    throw Fatal({},
                format("cannot compile for '{}': the targets are bpf, bpfel and bpfeb", triple));
  }
  invocation.preprocessor.command_line.insert(0, host_macros(architecture));
}

// Fills in what follows from several options, whatever their order.
void settle(Invocation& invocation) {
  settle_target(invocation);

  lex::Language& language = invocation.language();
  language.anonymous_structs |= language.ms_extensions;
  language.builtins &= !language.freestanding;
  language.gnu89_inline = invocation.gnu89_inline.value_or(language.standard == lex::Standard::c89);
  language.trigraphs =
      invocation.trigraphs.value_or(!language.gnu && language.standard < lex::Standard::c23);

  preprocess::Options& preprocessor = invocation.preprocessor;
  preprocessor.optimizes = invocation.optimizer.level != opt::Level::none;
  preprocessor.optimizes_for_size = invocation.optimizer.level == opt::Level::size;
  preprocessor.inlines = invocation.optimizer.inlines_unasked;
  preprocessor.command_line += invocation.forced_includes;
  preprocessor.directories = search_directories(invocation.search, invocation.target());
  preprocessor.keeps_pragmas = invocation.last_stage <= Stage::preprocess;
  preprocessor.keeps_definitions &= preprocessor.keeps_pragmas;
  if (preprocessor.allows_missing_headers && invocation.last_stage != Stage::dependencies) {
    throw Fatal({}, "'-MG' needs '-M' or '-MM'");
  }
}

}  // namespace

std::vector<std::string> split_response_file(std::string_view text) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char c = text[index];
    const bool is_escape = c == '\\' && index + 1 < text.size();
    if (is_escape && text[index + 1] == '\n') {
      ++index;
    } else if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      is_in_word = false;
    } else {
      if (!std::exchange(is_in_word, true)) words.emplace_back();
      if (quote != 0 ? c == quote : c == '"' || c == '\'') {
        quote = quote != 0 ? 0 : c;
      } else {
        words.back() += is_escape ? text[++index] : c;
      }
    }
  }
  return words;
}

void parse_arguments(std::span<const char* const> arguments, Access access,
                     Invocation& invocation) {
  ArgumentExpander expander(access, invocation.arguments);
  for (const char* argument : arguments) expander.add(argument);
  apply_options(without_wrappers(invocation.arguments), invocation);
  if (access.environment) apply_environment(invocation);
  settle(invocation);
}

}  // namespace osmia::driver
