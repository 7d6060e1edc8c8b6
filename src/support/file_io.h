#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "support/arena.h"

namespace osmia {

// Equal for two paths to one file: its device and inode.
using FileIdentity = std::pair<uint64_t, uint64_t>;

// Zero bytes that follow a file's text in memory, so that scanners need no test for the end.
constexpr std::size_t text_padding = 64;

// A copy of `text` that is followed by the padding.
std::span<char> copy_padded(std::string_view text, Arena& arena);

// An open file, or with the path "-" standard input.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // Why opening or reading failed. A directory is an error.
  std::error_code error() const { return error_; }
  FileIdentity identity() const { return identity_; }
  // The whole file, followed by the padding.
  std::span<char> read(Arena& arena);
  // The same without the padding. What the kernel publishes of itself is mapped, and is read-only.
  std::span<char> read_bytes(Arena& arena);

 private:
  int descriptor_;
  std::error_code error_;
  FileIdentity identity_;
  std::size_t size_ = 0;
};

// As InputFile::read, but a failure throws Fatal.
std::span<char> read_file(const std::string& path, Arena& arena);

// Nothing unless `path` leads to a regular file.
std::optional<FileIdentity> identify_regular_file(const std::string& path);

// Writes the file whole or not at all; a device or a pipe is written in place, and "-" is standard
// output. A failure throws Fatal.
void write_file(const std::string& path, std::string_view contents);

}  // namespace osmia
