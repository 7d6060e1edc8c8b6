#include "support/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace osmia {
namespace {

constexpr std::size_t first_chunk_size = std::size_t{16} << 10;
constexpr std::size_t huge_page_size = std::size_t{2} << 20;
// Clearing one huge page costs about as much as faulting in this much memory in small pages.
constexpr std::size_t huge_page_threshold = std::size_t{192} << 10;

char* map_huge_pages(std::size_t size) {
  void* mapping = mmap(nullptr, size + huge_page_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const std::size_t lead = -reinterpret_cast<uintptr_t>(mapping) & (huge_page_size - 1);
  char* start = static_cast<char*>(mapping) + lead;
  if (lead != 0) munmap(mapping, lead);
  munmap(start + size, huge_page_size - lead);
  madvise(start, size, MADV_HUGEPAGE);
  return start;
}

}  // namespace

Arena::~Arena() {
  for (const std::span<char> chunk : chunks_) {
    if (chunk.size() >= huge_page_size) {
      munmap(chunk.data(), chunk.size());
    } else {
      operator delete(chunk.data());
    }
  }
}

std::size_t Arena::huge_bytes() const {
  std::size_t total = 0;
  for (const std::span<char> chunk : chunks_) {
    if (chunk.size() < huge_page_size) continue;
    total += &chunk == &chunks_.back() ? next_ - chunk.data() : chunk.size();
  }
  return total;
}

void* Arena::allocate_in_new_chunk(std::size_t size) {
  if (size > PTRDIFF_MAX / 4) throw std::bad_alloc();
  std::size_t total = 0;
  for (const std::span<char> chunk : chunks_) total += chunk.size();

  std::size_t chunk_size = std::max({size + readable_slack, total, first_chunk_size});
  const bool is_huge = total + chunk_size > huge_page_threshold;
  // Pages that are never touched cost nothing, and a roomy chunk wastes no half-used huge page.
  if (is_huge) chunk_size = align_up(chunk_size + 16 * huge_page_size, huge_page_size);

  chunks_.reserve(chunks_.size() + 1);
  char* start = is_huge ? map_huge_pages(chunk_size) : static_cast<char*>(operator new(chunk_size));
  chunks_.emplace_back(start, chunk_size);
  next_ = start + size;
  end_ = start + chunk_size - readable_slack;
  return start;
}

}  // namespace osmia
