#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "lex/language.h"
#include "lex/token.h"
#include "support/file_io.h"

namespace osmia {
class Diagnostics;
class NameTable;
class Sources;
}  // namespace osmia

namespace osmia::preprocess {

struct Options;
class Engine;

// Answers __has_builtin and its kin; the syntax stage supplies it. Names come as they were
// written, so `__packed__` still has its underscores. A null function answers 0.
struct LanguageQueries {
  using Query = int (*)(std::string_view name, const lex::Language& language);

  Query has_builtin = nullptr;
  Query has_attribute = nullptr;
  Query has_feature = nullptr;
  Query has_extension = nullptr;
  Query is_keyword = nullptr;  // for __is_identifier
  // `scope` is "gnu" in `gnu::packed`, and empty for a standard attribute.
  int (*has_c_attribute)(std::string_view scope, std::string_view name,
                         const lex::Language& language) = nullptr;
};

// A file on disk that the result depends on.
struct Dependency {
  std::string_view path;
  bool is_system;
  std::optional<FileIdentity> identity;  // none for a missing header under -MG
};

// Turns a source file into the tokens that the parser reads (translation phases 1 to 4).
class Preprocessor {
 public:
  // `options` must outlive the preprocessor.
  Preprocessor(const Options& options, Arena& arena, NameTable& names, Sources& sources,
               Diagnostics& diagnostics);
  ~Preprocessor();

  // Call one of these, once. A file that cannot be read throws Fatal.
  void open_file(std::string_view path);
  void open_text(std::string_view name, std::string_view text);

  // Instead, for input that is not preprocessed: the text, with plain line endings.
  std::string_view read_verbatim(std::string_view path);
  // Reads the files of Options::kernel_btf_paths: each one's path and bytes.
  std::vector<std::pair<std::string_view, std::span<char>>> read_kernel_btf(Location at);

  // After the last token, returns `end_of_file` for ever.
  lex::Token next() {
    const lex::Token token = peek();
    skip();
    return token;
  }
  // The same in two steps. The reference is valid until the token after it is asked for.
  const lex::Token& peek() {
    if (next_ == end_) [[unlikely]] {
      refill();
    }
    return *next_;
  }
  void skip() { ++next_; }
  // The token that was skipped last, or null if it is gone. Those after it can be looked at in
  // place, up to an `end_of_file` that need not be the real one.
  const lex::Token* at_hand() const { return next_ != begin_ ? next_ - 1 : nullptr; }
  void skip_to(const lex::Token* next) { next_ = next; }

  const lex::Language& language() const;
  // In the order in which they were read; a path may come more than once.
  std::span<const Dependency> dependencies() const;
  Engine& engine() { return *engine_; }

 private:
  void refill();

  const lex::Token* begin_ = nullptr;
  const lex::Token* next_ = nullptr;
  const lex::Token* end_ = nullptr;
  std::unique_ptr<Engine> engine_;
};

}  // namespace osmia::preprocess
