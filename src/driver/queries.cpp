#include "driver/queries.h"

#include <unistd.h>

#include "driver/option_table.h"
#include "preprocess/predefined.h"

namespace osmia::driver {
namespace {

std::string_view triple_of(const Invocation& invocation) {
  if (!invocation.triple.empty()) return invocation.triple;
  return invocation.target().big_endian ? "bpfeb" : "bpf";
}

// Some scripts take the first number on the first line for clang's version, and trip over
// punctuation before it.
std::string version(const Invocation& invocation) {
  return format(
      "osmia compatible with clang version {} (osmia {}, a C compiler for eBPF)\n"
      "Target: {}\nThread model: posix\n",
      preprocess::clang_version, OSMIA_VERSION, triple_of(invocation));
}

std::string help() {
  std::string text =
      "Usage: osmia [OPTION]... FILE...\n"
      "Compiles C to eBPF objects. It takes clang's options, and @FILE for more.\n";
  for (const Option& option : option_table()) {
    if (option.form == Option::Form::heading) text += format("\n{}:\n", option.name);
    if (option.help.empty()) continue;
    std::string usage(option.name);
    if (option.form == Option::Form::toggle) usage.insert(2, "[no-]");
    if (option.form == Option::Form::separate || option.form == Option::Form::either) usage += ' ';
    usage += option.value_name;
    text += format("  {:<29} {}\n", usage, option.help);
  }
  return text;
}

}  // namespace

Answer answer_query(const Invocation& invocation) {
  switch (invocation.query) {
    case Query::help: return {help()};
    case Query::cpus:
      return {"Available CPUs for this target:\n\n\tgeneric\n\tprobe\n\tv1\n\tv2\n\tv3\n\tv4\n",
              true};
    case Query::targets:
      return {
          "  Registered Targets:\n    bpf   - BPF (host endian)\n"
          "    bpfeb - BPF (big endian)\n    bpfel - BPF (little endian)\n"};
    case Query::triple: return {format("{}\n", triple_of(invocation))};
    case Query::version_number: return {format("{}\n", preprocess::clang_version)};
    case Query::resource_directory: return {format("{}\n", preprocess::resource_directory)};
    case Query::file_name: {
      const std::string_view name = invocation.queried_file;
      return {format("{}\n", name == "include" ? preprocess::builtin_directory : name)};
    }
    default: return {version(invocation)};
  }
}

std::string describe_setup(const Invocation& invocation) {
  std::string text = version(invocation);
  if (invocation.inputs.empty()) return text;
  std::string quoted;
  std::string angled;
  for (const auto& [path, kind, only_under] : invocation.preprocessor.directories) {
    if (path != preprocess::builtin_directory && access(path.c_str(), F_OK) != 0) continue;
    (kind == preprocess::SearchDirectory::Kind::quote ? quoted : angled) += format(" {}\n", path);
  }
  return format(
      "{}#include \"...\" search starts here:\n{}#include <...> search starts here:\n{}"
      "End of search list.\n",
      text, quoted, angled);
}

}  // namespace osmia::driver
