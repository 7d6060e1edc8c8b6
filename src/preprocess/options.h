#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lex/language.h"
#include "preprocess/preprocessor.h"
#include "support/sources.h"
#include "target/target.h"

namespace osmia::preprocess {

// Names the headers that are built into the compiler, wherever a directory can be named.
constexpr std::string_view resource_directory = "/osmia-builtin";
constexpr std::string_view builtin_directory = "/osmia-builtin/include";

struct SearchDirectory {
  enum class Kind : uint8_t { quote, user, system };  // -iquote, -I, and the rest

  std::string path;
  Kind kind;
  std::string_view only_under;  // serves only the names that start so
};

struct Options {
  // What the predefined macros describe.
  lex::Language language;
  target::Target target;
  bool optimizes = false;
  bool optimizes_for_size = false;
  bool inlines = true;
  bool predefines_macros = true;  // off with -undef
  LanguageQueries queries;

  // The directives that -D, -U and -include stand for.
  std::string command_line;
  // In search order: quote, then user, then system.
  std::vector<SearchDirectory> directories;
  std::vector<std::string> embed_directories;
  // The BTF of a kernel and then of modules. If there is any, it stands in for vmlinux.h.
  std::vector<std::string> kernel_btf_paths;
  // Asked for each path before the file system is. The text is copied.
  std::function<std::optional<std::string_view>(const std::string& path)> provide_file;
  bool reads_file_system = true;
  bool allows_missing_headers = false;  // -MG

  PrefixMap macro_prefixes;
  std::optional<int64_t> source_date;  // SOURCE_DATE_EPOCH

  bool is_preprocessed = false;    // the input is the output of -E
  bool keeps_pragmas = false;      // for -E: pass on the pragmas that a later run will need
  bool keeps_definitions = false;  // for -dD
};

}  // namespace osmia::preprocess
