#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/bits.h"

namespace osmia {

// Memory that lives as long as a compilation and is freed at once. Destructors never run.
class Arena {
 public:
  // This many bytes after any allocation can be read, and after the latest one written, so that
  // text is compared and copied in whole words.
  static constexpr std::size_t readable_slack = 32;

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void* allocate(std::size_t size, std::size_t alignment) {
    char* start = next_ + (-reinterpret_cast<uintptr_t>(next_) & (alignment - 1));
    if (end_ - start < static_cast<std::ptrdiff_t>(size)) [[unlikely]] {
      return allocate_in_new_chunk(size);
    }
    next_ = start + size;
    return start;
  }

  template <class T, class... Args>
  T* make(Args&&... args) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocate(sizeof(T), alignof(T))) T{std::forward<Args>(args)...};
  }

  // Copies a contiguous container.
  template <class Range>
  auto copy(const Range& items) {
    using T = std::remove_cv_t<typename Range::value_type>;
    static_assert(std::is_trivially_destructible_v<T>);
    T* start = static_cast<T*>(allocate(sizeof(T[1]) * items.size(), alignof(T)));
    std::uninitialized_copy(items.begin(), items.end(), start);
    return std::span<T>(start, items.size());
  }

  std::string_view copy_text(std::string_view text) { return {copy(text).data(), text.size()}; }

  // Hands out an earlier allocation again, which is no longer in use.
  void recycle(std::span<char> memory);

  // Maps a file that cannot change or shrink, for reading. Empty if the system refuses.
  std::span<char> map_file(int descriptor, std::size_t size);

  // The part in use of the memory that was mapped as huge pages.
  std::size_t huge_bytes() const;

 private:
  void* allocate_in_new_chunk(std::size_t size);

  char* next_ = nullptr;
  char* end_ = nullptr;
  std::size_t total_ = 0;
  std::vector<std::unique_ptr<char[]>> heap_chunks_;
  std::vector<std::span<char>> huge_chunks_;
  std::vector<std::span<char>> files_;
  std::vector<std::span<char>> set_aside_;  // what was free when memory was recycled
};

}  // namespace osmia
