// The command's operator new. A compilation makes many small, short-lived vectors in a process that
// soon ends, so small blocks are kept on free lists and never merged or returned.
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr std::size_t granule = alignof(std::max_align_t);
constexpr std::size_t max_granules = 64;
constexpr std::size_t slab_size = 32768;

// Stands just before each block, and holds its size in granules, or zero if it came from malloc.
using Header = std::size_t;

struct FreeBlock {
  FreeBlock* next;
};

thread_local FreeBlock* free_lists[max_granules + 1];
thread_local char* slab_next;
thread_local char* slab_end;

char* allocate_or_throw(std::size_t size) {
  void* memory = size <= PTRDIFF_MAX - granule ? std::malloc(size + granule) : nullptr;
  if (!memory) throw std::bad_alloc();
  return static_cast<char*>(memory) + granule;
}

Header& header_of(void* block) { return static_cast<Header*>(block)[-1]; }

// Grows the heap once, for all threads, and moves it on to huge pages: clearing one costs less than
// the faults of the smallest compilation.
[[gnu::constructor]] void prepare_heap() {
  constexpr int mebibyte = 1 << 20;
  constexpr uintptr_t huge_page_mask = 2 * mebibyte - 1;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 128 * mebibyte);
  mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
  mallopt(M_TRIM_THRESHOLD, 1024 * mebibyte);
  constexpr std::size_t more_than_at_start = 256 << 10;
  void* volatile block = std::malloc(more_than_at_start);
  char* const start = static_cast<char*>(block);
  std::free(block);
  if (!start) return;
  // No huge page can go where malloc has written already.
  char* huge = start + more_than_at_start + slab_size;
  huge += -reinterpret_cast<uintptr_t>(huge) & huge_page_mask;
  char* const end = static_cast<char*>(sbrk(0));
  if (huge < end && madvise(huge, end - huge, MADV_HUGEPAGE) == 0)
    block = std::malloc(huge - start);
}

}  // namespace

void* operator new(std::size_t size) {
  if (size > max_granules * granule - sizeof(Header)) {
    char* block = allocate_or_throw(size);
    header_of(block) = 0;
    return block;
  }
  const std::size_t granules = (size + sizeof(Header) + granule - 1) / granule;
  if (FreeBlock* block = free_lists[granules]) {
    free_lists[granules] = block->next;
    return block;
  }
  if (static_cast<std::size_t>(slab_end - slab_next) < granules * granule) {
    slab_next = allocate_or_throw(slab_size);
    slab_end = slab_next + slab_size;
  }
  char* block = slab_next;
  slab_next += granules * granule;
  header_of(block) = granules;
  return block;
}

void operator delete(void* block) noexcept {
  if (!block) return;
  const Header granules = header_of(block);
  if (granules == 0) return std::free(static_cast<char*>(block) - granule);
  free_lists[granules] = new (block) FreeBlock{free_lists[granules]};
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
