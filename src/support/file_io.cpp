#include "support/file_io.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "support/fatal.h"
#include "support/format.h"

namespace osmia {
namespace {

constexpr std::size_t max_file_size = std::size_t{256} << 20;
constexpr std::size_t first_pipe_capacity = 4096;

std::error_code last_error() { return {errno, std::generic_category()}; }

char* allocate_text(std::size_t size, Arena& arena) {
  return static_cast<char*>(arena.allocate(size + text_padding, 1));
}

std::error_code write_all(int descriptor, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t count = write(descriptor, contents.data(), contents.size());
    if (count < 0 && errno != EINTR) return last_error();
    if (count > 0) contents.remove_prefix(count);
  }
  return {};
}

std::error_code write_and_close(int descriptor, std::string_view contents) {
  if (descriptor < 0) return last_error();
  const std::error_code error = write_all(descriptor, contents);
  return close(descriptor) != 0 && !error ? last_error() : error;
}

std::error_code replace_file(const std::string& path, std::string_view contents, bool exists) {
  const std::string_view directory = std::string_view(path).substr(0, path.rfind('/') + 1);
  std::string temporary;
  int descriptor = -1;
  unsigned attempt = 0;
  do {
    temporary = format("{}.osmia-{}-{}.tmp", directory, gettid(), attempt++);
    descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor < 0 && errno == EEXIST);
  if (descriptor < 0) return last_error();

  std::error_code error = write_and_close(descriptor, contents);
  // Renaming over a file makes ext4 write to the disk at once, which takes longer than compiling.
  const bool is_exchanged =
      !error && exists &&
      renameat2(AT_FDCWD, temporary.c_str(), AT_FDCWD, path.c_str(), RENAME_EXCHANGE) == 0;
  if (!error && !is_exchanged && rename(temporary.c_str(), path.c_str()) != 0) error = last_error();
  if (error || is_exchanged) unlink(temporary.c_str());
  return error;
}

std::error_code write_to_path(const std::string& path, std::string_view contents) {
  if (path == "-") return write_all(STDOUT_FILENO, contents);
  struct stat status{};
  const bool exists = lstat(path.c_str(), &status) == 0;
  if (!exists || S_ISREG(status.st_mode)) return replace_file(path, contents, exists);
  // A link is followed, not replaced: it may be /dev/stdout.
  char target[PATH_MAX];
  if (!path.starts_with("/dev/") && identify_regular_file(path) && realpath(path.c_str(), target)) {
    return replace_file(target, contents, true);
  }
  return write_and_close(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
                         contents);
}

}  // namespace

std::span<char> copy_padded(std::string_view text, Arena& arena) {
  char* copy = allocate_text(text.size(), arena);
  std::fill_n(std::copy(text.begin(), text.end(), copy), text_padding, 0);
  return {copy, text.size()};
}

InputFile::InputFile(const std::string& path)
    : descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
    error_ = last_error();
  } else if (S_ISDIR(status.st_mode)) {
    error_ = std::make_error_code(std::errc::is_a_directory);
  }
  identity_ = {status.st_dev, status.st_ino};
  size_ = S_ISREG(status.st_mode) ? status.st_size : 0;
}

InputFile::~InputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::span<char> InputFile::read(Arena& arena) {
  char* text = nullptr;
  std::size_t length = 0;
  std::size_t capacity = 0;
  while (!error_) {
    if (length == capacity) {
      capacity = text ? 2 * capacity : size_ != 0 ? size_ + 1 : first_pipe_capacity;
      if (capacity > max_file_size) {
        error_ = std::make_error_code(std::errc::file_too_large);
        break;
      }
      text = std::copy_n(text, length, allocate_text(capacity, arena)) - length;
    }
    const ssize_t count = ::read(descriptor_, text + length, capacity - length);
    if (count < 0 && errno != EINTR) error_ = last_error();
    if (count > 0) length += count;
    if (count == 0 || (count > 0 && length == size_)) {
      std::fill_n(text + length, text_padding, 0);
      return {text, length};
    }
  }
  return {};
}

// Sysfs gives one page for each read, but recent kernels let their BTF be mapped. Any other file
// might be truncated under a mapping, which would kill the process.
std::span<char> InputFile::read_bytes(Arena& arena) {
  struct statfs system{};
  const bool is_fixed =
      !error_ && fstatfs(descriptor_, &system) == 0 && system.f_type == SYSFS_MAGIC;
  const std::span<char> mapped = is_fixed ? arena.map_file(descriptor_, size_) : std::span<char>();
  return mapped.empty() ? read(arena) : mapped;
}

std::span<char> read_file(const std::string& path, Arena& arena) {
  InputFile file(path);
  const std::span<char> text = file.read(arena);
  if (file.error()) throw Fatal({}, format("cannot read '{}': {}", path, file.error().message()));
  return text;
}

std::optional<FileIdentity> identify_regular_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

void write_file(const std::string& path, std::string_view contents) {
  if (const std::error_code error = write_to_path(path, contents)) {
    throw Fatal({}, format("cannot write '{}': {}", path, error.message()));
  }
}

}  // namespace osmia
