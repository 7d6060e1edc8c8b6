#include "preprocess/file_finder.h"

#include <unistd.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "lex/source_text.h"
#include "support/fatal.h"
#include "support/file_io.h"
#include "support/text.h"

namespace osmia::preprocess {
namespace {

struct BuiltinHeader {
  std::string_view name;  // in angle brackets, which tools take to mean "not a file"
  std::string_view text;
};

constexpr BuiltinHeader builtin_headers[] = {
#include "builtin_headers.inc"
};

const BuiltinHeader* find_builtin_header(std::string_view name) {
  for (const BuiltinHeader& header : builtin_headers) {
    if (header.name.substr(1, header.name.size() - 2) == name) return &header;
  }
  return nullptr;
}

bool is_absent(std::error_code error) {
  return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory ||
         error == std::errc::is_a_directory || error == std::errc::filename_too_long;
}

}  // namespace

struct FileFinder::Cache {
  // Boost would hash a byte at a time.
  template <class T>
  using ByText = boost::unordered_flat_map<std::string_view, T, std::hash<std::string_view>>;

  ByText<FoundFile> by_path;  // no file if it is absent
  boost::unordered_flat_map<FileIdentity, SourceFile*> by_identity;
  ByText<bool> directories;  // whether each exists
};

FileFinder::FileFinder(const Context& context)
    : context_(context), cache_(std::make_unique<Cache>()) {}

FileFinder::~FileFinder() = default;

FoundFile FileFinder::add_text(std::string_view name, std::string_view text) {
  Arena& arena = context_.arena;
  return {.file = arena.make<SourceFile>(copy_padded(text, arena)), .path = arena.copy_text(name)};
}

FoundFile FileFinder::read_main_file(std::string_view path) {
  FoundFile found = load(std::string(path), {});
  if (!found.file) throw Fatal({}, format("no such file: '{}'", path));
  if (path == "-") found.path = "<stdin>";
  return found;
}

std::span<char> FileFinder::read_bytes(const std::string& path, Location at) {
  finds_resource_ = true;
  const FoundFile found = load(path, at);
  if (!found.file) throw Fatal(at, format("no such file: '{}'", path));
  return found.file->bytes;
}

FoundFile FileFinder::load(const std::string& path, Location at) {
  const Options& options = context_.options;
  if (std::string_view name = path; consume_prefix(name, builtin_directory)) {
    const BuiltinHeader* header = consume_prefix(name, "/") ? find_builtin_header(name) : nullptr;
    return header ? add_text(header->name, header->text) : FoundFile{};
  }
  if (options.provide_file) {
    if (const auto text = options.provide_file(path)) return add_text(path, *text);
  }
  if (!options.reads_file_system) return {};

  // Most search directories lack most of linux/, asm/ and their kin altogether.
  const std::string_view directory = std::string_view(path).substr(0, path.rfind('/') + 1);
  const auto known = cache_->directories.find(directory);
  if (known != cache_->directories.end() && !known->second) return {};
  InputFile input(path);
  if (is_absent(input.error())) {
    if (known == cache_->directories.end() && !directory.empty()) {
      const bool exists = access(std::string(directory).c_str(), F_OK) == 0;
      cache_->directories.emplace(context_.arena.copy_text(directory), exists);
    }
    return {};
  }
  SourceFile* own = nullptr;
  SourceFile*& file =
      finds_resource_ || input.error() ? own : cache_->by_identity[input.identity()];
  if (!file) {
    file = context_.arena.make<SourceFile>(finds_resource_ ? input.read_bytes(context_.arena)
                                                           : input.read(context_.arena));
    if (path != "-") file->identity = input.identity();
  }
  if (input.error()) throw Fatal(at, format("cannot read '{}': {}", path, input.error().message()));
  return {.file = file, .path = context_.arena.copy_text(path)};
}

std::optional<FoundFile> FileFinder::probe(std::string_view directory, const HeaderName& name) {
  path_ = directory;
  if (!path_.empty() && !path_.ends_with('/')) path_ += '/';
  path_ += name.text;
  FoundFile found;
  if (finds_resource_) {
    found = load(path_, name.location);
  } else if (const auto cached = cache_->by_path.find(path_); cached != cache_->by_path.end()) {
    found = cached->second;
  } else {
    found = load(path_, name.location);
    cache_->by_path.emplace(context_.arena.copy_text(path_), found);
  }
  return found.file ? std::optional(found) : std::nullopt;
}

// Tries the places that need no search: an absolute path, and the includer's own directory.
std::optional<FoundFile> FileFinder::find_beside(const HeaderName& name,
                                                 const FoundFile& includer) {
  if (name.text.starts_with('/')) return probe("", name);
  if (name.is_angled) return std::nullopt;
  const std::string_view directory = includer.path.substr(0, includer.path.rfind('/') + 1);
  // A file that includes __FILE__ would double its path each time.
  if (name.text.starts_with("./") && (directory.empty() || directory == "./"))
    return probe("", name);
  return probe(directory.empty() ? "." : directory, name);
}

std::optional<FoundFile> FileFinder::find_header(const HeaderName& name, const FoundFile& includer,
                                                 bool is_next) {
  finds_resource_ = false;
  const bool continues = is_next && includer.directory != FoundFile::not_searched;
  if (!is_next || name.text.starts_with('/')) {
    std::optional<FoundFile> found = find_beside(name, includer);
    if (found || name.text.starts_with('/')) return found;
  }
  const std::vector<SearchDirectory>& directories = context_.options.directories;
  for (uint32_t index = continues ? includer.directory + 1 : 0; index < directories.size();
       ++index) {
    const SearchDirectory& directory = directories[index];
    if (name.is_angled && !continues && directory.kind == SearchDirectory::Kind::quote) continue;
    if (!name.text.starts_with(directory.only_under)) continue;
    if (std::optional<FoundFile> found = probe(directory.path, name)) {
      found->directory = index;
      found->is_system = directory.kind == SearchDirectory::Kind::system;
      return found;
    }
  }
  return std::nullopt;
}

std::optional<FoundFile> FileFinder::find_resource(const HeaderName& name,
                                                   const FoundFile& includer) {
  finds_resource_ = true;
  std::optional<FoundFile> found = find_beside(name, includer);
  for (const std::string& directory : context_.options.embed_directories) {
    if (!found) found = probe(directory, name);
  }
  return found;
}

void FileFinder::prepare(const FoundFile& found, Location at) {
  SourceFile& file = *found.file;
  if (file.id) return;
  const std::string_view bytes(file.bytes.data(), file.bytes.size());
  if (const std::string_view encoding = lex::wide_encoding(bytes); !encoding.empty()) {
    throw Fatal(at ? at : context_.sources.add_text(found.path, ""),
                format("'{}' is encoded in {}; save it as UTF-8", found.path, encoding));
  }
  file.text = lex::normalize(file.bytes, context_.language.trigraphs);
  file.id = context_.sources.add_file(found.path, file.text);
  context_.names.reserve_for(file.text.size());
}

}  // namespace osmia::preprocess
