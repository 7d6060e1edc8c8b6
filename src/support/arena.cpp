#include "support/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace osmia {
namespace {

constexpr std::size_t huge_page_size = std::size_t{2} << 20;
// A small compilation shares pages with the heap, which has often been touched already.
constexpr std::size_t heap_chunk_size = std::size_t{32} << 10;
constexpr std::size_t most_from_heap = std::size_t{1536} << 10;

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
  for (const std::span<char> chunk : huge_chunks_) munmap(chunk.data(), chunk.size());
  for (const std::span<char> file : files_) munmap(file.data(), file.size());
}

std::span<char> Arena::map_file(int descriptor, std::size_t size) {
  files_.reserve(files_.size() + 1);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED) return {};
  return files_.emplace_back(static_cast<char*>(start), size);
}

void Arena::recycle(std::span<char> memory) {
  if (memory.size() < heap_chunk_size) return;
  set_aside_.emplace_back(next_, end_);
  next_ = memory.data();
  end_ = next_ + memory.size() - readable_slack;
}

std::size_t Arena::huge_bytes() const {
  std::size_t total = 0;
  for (const std::span<char> chunk : huge_chunks_) {
    const char* next = set_aside_.empty() ? next_ : set_aside_.front().data();
    total += next >= chunk.data() && next < chunk.data() + chunk.size() ? next - chunk.data()
                                                                        : chunk.size();
  }
  return total;
}

void* Arena::allocate_in_new_chunk(std::size_t size) {
  if (size > PTRDIFF_MAX / 4) throw std::bad_alloc();
  if (!set_aside_.empty()) {
    next_ = set_aside_.back().data();
    end_ = next_ + set_aside_.back().size();
    set_aside_.pop_back();
    return allocate(size, alignof(std::max_align_t));
  }
  std::size_t chunk_size = std::max(size + readable_slack, heap_chunk_size);
  char* start = nullptr;
  if (total_ + chunk_size <= most_from_heap) {
    if (size >= heap_chunk_size / 8) chunk_size = size + readable_slack;
    start = heap_chunks_.emplace_back(std::make_unique_for_overwrite<char[]>(chunk_size)).get();
  } else {
    // Pages that are never touched cost nothing, and a roomy chunk wastes no half-used huge page.
    chunk_size = align_up(std::max(chunk_size, total_) + 16 * huge_page_size, huge_page_size);
    huge_chunks_.reserve(huge_chunks_.size() + 1);
    start = huge_chunks_.emplace_back(map_huge_pages(chunk_size), chunk_size).data();
  }
  total_ += chunk_size;
  if (chunk_size != size + readable_slack) {
    next_ = start + size;
    end_ = start + chunk_size - readable_slack;
  }
  return start;
}

}  // namespace osmia
