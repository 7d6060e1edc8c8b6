#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "opt/optimize.h"
#include "preprocess/options.h"
#include "support/budget.h"
#include "support/diagnostic_text.h"
#include "syntax/ast/declaration.h"

namespace osmia::driver {

// Where the pipeline stops. Of two that are asked for, the earlier wins.
enum class Stage : uint8_t { dependencies, preprocess, syntax, lowered_ir, ir, assembly, object };

enum class InputKind : uint8_t { c, preprocessed_c, assembly, assembly_with_macros, ir };

struct Input {
  std::string path;
  std::optional<InputKind> kind;  // from -x
};

// A question that is answered without compiling.
enum class Query : uint8_t {
  none,
  help,
  version,
  cpus,
  targets,
  triple,
  version_number,
  resource_directory,
  file_name,
};

struct DependencyOptions {
  bool is_wanted = false;
  bool lists_system_headers = true;
  bool adds_phony_targets = false;
  std::string path;
  std::vector<std::string> targets;  // quoted for make
};

struct SearchOptions {
  std::vector<std::string> quote, user, system, after;
  std::string sysroot;
  bool has_builtin_headers = true;
  bool has_system_headers = true;
};

// What the arguments ask for.
struct Invocation {
  std::vector<std::string> arguments;  // with response files expanded
  std::vector<Input> inputs;
  std::optional<InputKind> next_input_kind;
  std::string output;
  Stage last_stage = Stage::object;
  Query query = Query::none;
  std::string queried_file;
  bool is_verbose = false;

  // Preprocessing. It holds the dialect and the target too.
  preprocess::Options preprocessor;
  SearchOptions search;
  std::string forced_includes;
  std::optional<bool> trigraphs, gnu89_inline, is_big_endian;
  std::string triple;
  bool prints_macros = false;
  bool prints_line_markers = true;
  DependencyOptions dependencies;

  // Compiling.
  syntax::Visibility visibility = syntax::Visibility::default_;
  opt::Options optimizer{.level = opt::Level::none};
  std::string print_after, only_pass;
  bool has_btf = true;
  bool prints_ir_lines = false;
  bool profiles_fields = false;
  bool counts_atomically = false;
  std::vector<std::string> profiled_records;  // globs; none means all
  bool zeroes_locals = false;
  std::string trap_function;
  bool wraps_in_llvm_ir = false;
  bool reports_stack_usage = false;
  Limits limits;
  unsigned threads = 0;  // zero is one for each processor
  std::string compilation_directory;
  PrefixMap debug_prefixes;
  std::string compile_command_path;  // -MJ

  // Diagnostics.
  std::vector<std::string> warning_options;
  bool ignores_warnings = false;
  std::array<std::string, 3> remark_patterns;  // by RemarkKind
  unsigned error_limit = 20;
  DiagnosticStyle style;
  bool writes_sarif = false;

  lex::Language& language() { return preprocessor.language; }
  target::Target& target() { return preprocessor.target; }
  const target::Target& target() const { return preprocessor.target; }
  void stop_after(Stage stage) { last_stage = std::min(last_stage, stage); }
};

}  // namespace osmia::driver
