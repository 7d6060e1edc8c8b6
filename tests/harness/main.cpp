// Compiles run tests in each of their configurations, and checks what the programs return.
#include <regex.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "harness/run_file.h"
#include "support/bits.h"
#include "support/format.h"
#include "support/text.h"

namespace osmia::harness {
namespace {

constexpr int skipped_status = 77;
constexpr std::string_view usage = "usage: osmia-run COMPILER interpreter|kernel FILE...\n";

using Command = std::vector<std::string>;

// A compiler's output, in a file that vanishes with this.
class CompiledObject {
 public:
  explicit CompiledObject(Command command) : descriptor_(memfd_create("object", 0)) {
    command.insert(command.end(), {"-o", "-"});
    std::vector<char*> arguments;
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, descriptor_, STDOUT_FILENO);
    pid_t child = 0;
    int status = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (status == 0) waitpid(child, &status, 0);
    if (status == 0) return;
    close(descriptor_);
    throw Fault("it does not compile");
  }
  CompiledObject(const CompiledObject&) = delete;
  CompiledObject& operator=(const CompiledObject&) = delete;
  ~CompiledObject() { close(descriptor_); }

  std::string path() const { return format("/proc/self/fd/{}", descriptor_); }
  std::string bytes() const {
    return (std::ostringstream() << std::ifstream(path()).rdbuf()).str();
  }

 private:
  int descriptor_;
};

bool kernel_is_at_least(const std::string& version) {
  utsname system{};
  uname(&system);
  return strverscmp(system.release, version.c_str()) >= 0;
}

bool matches(const std::string& pattern, const char* text) {
  regex_t expression;
  if (regcomp(&expression, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) return false;
  const bool is_found = regexec(&expression, text, 0, nullptr, 0) == 0;
  regfree(&expression);
  return is_found;
}

void check_results(const RunFile& file, Runner& runner) {
  for (const Expectation& test : file.tests) {
    const auto [value, bits, nanoseconds] = runner.run(test.invocation);
    if (((value ^ test.value) & low_bits(bits)) == 0) continue;
    throw Fault(
        format("{}: got {} ({:#x})", test.text, sign_extend(value, bits), value & low_bits(bits)));
  }
}

void check_in_kernel(const RunFile& file, Command command) {
  const std::string object = CompiledObject(command).bytes();
  std::optional<CompiledObject> core_target;
  if (file.core_target_flag) {
    command.push_back(*file.core_target_flag);
    core_target.emplace(command);
  }
  std::unique_ptr<Runner> runner;
  try {
    runner = load_in_kernel(object, core_target ? core_target->path() : "");
  } catch (const Fault& fault) {
    if (file.rejection && matches(*file.rejection, fault.what())) return;
    throw;
  }
  if (file.rejection) throw Fault("the verifier accepted it");
  check_results(file, *runner);
}

class FileRun {
 public:
  FileRun(std::string compiler, std::string path, bool in_kernel)
      : compiler_(std::move(compiler)), path_(std::move(path)), in_kernel_(in_kernel) {}

  // Whether it passed in every configuration.
  bool run() {
    try {
      file_ = read_run_file(path_);
      if (file_.only == (in_kernel_ ? "interpreter" : "kernel")) return true;
      if (in_kernel_ && !kernel_is_at_least(file_.since)) return true;
      for (const std::string& target : file_.targets) {
        for (const std::string& cpu : file_.cpus) {
          for (const std::string& level : file_.levels) check(target, cpu, level);
        }
      }
      return true;
    } catch (const std::exception& fault) {
      std::string command;
      for (const std::string& word : command_) command += ' ' + word;
      fmt::print("FAILED {}: {}\n {}\n", path_, fault.what(), command);
      return false;
    }
  }

  unsigned configurations() const { return configurations_; }

 private:
  void check(const std::string& triple, const std::string& cpu, const std::string& level) {
    target::Target target{static_cast<target::Cpu>(cpu.back() - '0'), triple == "bpfeb"};
    const bool is_too_new = target.cpu == target::Cpu::v4 && !kernel_is_at_least("6.6");
    if (in_kernel_ && (target.big_endian || is_too_new)) return;
    for (std::string_view flag : file_.flags) {
      if (consume_prefix(flag, "-bpf-stack-size="))
        target.stack_limit = std::stoul(std::string(flag));
    }
    command_ = {compiler_, "-target", triple, "-mcpu=" + cpu, level,
                "-g",      "-c",      path_,  "-idirafter",   OSMIA_MULTIARCH_HEADERS};
    command_.insert(command_.end(), file_.flags.begin(), file_.flags.end());
    ++configurations_;
    if (in_kernel_) return check_in_kernel(file_, command_);
    check_results(file_, *load_in_interpreter(CompiledObject(command_).bytes(), target));
  }

  const std::string compiler_;
  const std::string path_;
  const bool in_kernel_;
  RunFile file_;
  Command command_;
  unsigned configurations_ = 0;
};

int run(const Command& arguments) {
  if (arguments.size() < 3 || (arguments[1] != "kernel" && arguments[1] != "interpreter")) {
    fmt::print(stderr, usage);
    return 2;
  }
  const bool in_kernel = arguments[1] == "kernel";
  if (in_kernel && !can_load_in_kernel()) {
    fmt::print("skipped: this user may not load BPF programs\n");
    return skipped_status;
  }
  unsigned failures = 0;
  unsigned configurations = 0;
  for (std::size_t i = 2; i < arguments.size(); ++i) {
    FileRun file(arguments[0], arguments[i], in_kernel);
    failures += !file.run();
    configurations += file.configurations();
  }
  fmt::print("{} of {} files failed; {} configurations ran\n", failures, arguments.size() - 2,
             configurations);
  if (failures > 0) return 1;
  return configurations > 0 ? 0 : skipped_status;
}

}  // namespace
}  // namespace osmia::harness

int main(int argc, char** argv) { return osmia::harness::run({argv + 1, argv + argc}); }
