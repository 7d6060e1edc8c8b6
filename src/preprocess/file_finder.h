#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "preprocess/context.h"

namespace osmia::preprocess {

// One file's contents, shared by every path that leads to it.
struct SourceFile {
  std::span<char> bytes;  // as they were read, until the file is first entered
  std::string_view text;  // normalized
  FileId id;              // none until the file is first entered
  Name guard;             // the file is empty while this macro is defined
  bool is_once = false;
  std::optional<FileIdentity> identity;  // if the file is on disk
};

struct FoundFile {
  static constexpr uint32_t not_searched = UINT32_MAX;

  SourceFile* file = nullptr;
  std::string_view path;
  uint32_t directory = not_searched;  // the index of the search directory that held it
  bool is_system = false;
};

struct HeaderName {
  std::string text;
  bool is_angled = false;
  Location location;
};

// Finds and reads files, each once. A file that exists but cannot be read throws Fatal.
class FileFinder {
 public:
  explicit FileFinder(const Context& context);
  ~FileFinder();

  FoundFile read_main_file(std::string_view path);
  // A copy of its own of a binary file.
  std::span<char> read_bytes(const std::string& path, Location at);
  FoundFile add_text(std::string_view name, std::string_view text);

  // With `is_next`, searches on from the directory after the includer's.
  std::optional<FoundFile> find_header(const HeaderName& name, const FoundFile& includer,
                                       bool is_next);
  // For #embed: the bytes are the file's own.
  std::optional<FoundFile> find_resource(const HeaderName& name, const FoundFile& includer);

  // Makes the file's text ready for the lexer.
  void prepare(const FoundFile& found, Location at);

 private:
  struct Cache;

  std::optional<FoundFile> probe(std::string_view directory, const HeaderName& name);
  FoundFile load(const std::string& path, Location at);
  std::optional<FoundFile> find_beside(const HeaderName& name, const FoundFile& includer);

  const Context& context_;
  std::unique_ptr<Cache> cache_;
  std::string path_;
  bool finds_resource_ = false;
};

}  // namespace osmia::preprocess
