// The command's operator new. A compilation makes many small vectors, and walks them in about the
// order in which it made them. So small blocks are cut from a slab one after another. A few freed
// ones of each size are used again; the rest wait for their whole slab to be free.
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr std::size_t granule = alignof(std::max_align_t);
constexpr std::size_t max_granules = 64;
constexpr std::size_t max_free_list = 64;
constexpr uint32_t slab_size = 16384;

// Stands just before each block.
struct Header {
  uint32_t granules;  // zero if the block came from malloc
  uint32_t offset;    // in its slab
};

struct Slab {
  // Counts the bytes not yet given back, and one more while blocks are being cut.
  std::atomic<uint32_t> held = slab_size + 1;

  void release(uint32_t bytes) {
    if (held.fetch_sub(bytes, std::memory_order_acq_rel) == bytes) std::free(this);
  }
};
static_assert(sizeof(Slab) + sizeof(Header) <= granule);

struct FreeBlock {
  FreeBlock* next;
};

struct FreeList {
  FreeBlock* first;
  std::size_t length;
};

thread_local FreeList free_lists[max_granules + 1];
thread_local Slab* slab;
thread_local uint32_t slab_room;

constexpr int mebibyte = 1 << 20;
constexpr std::size_t least_mapped_size = 32 * mebibyte;
constexpr uintptr_t huge_page_size = 2 * mebibyte;

// How far the heap has been moved on to huge pages.
std::atomic<char*> advised_end;

// Clearing a huge page costs less than the faults of the smallest compilation. Returns where the
// first one starts.
char* use_huge_pages(char* begin, char* end) {
  begin += -reinterpret_cast<uintptr_t>(begin) % huge_page_size;
  return begin < end && madvise(begin, end - begin, MADV_HUGEPAGE) == 0 ? begin : nullptr;
}

char* allocate_or_throw(std::size_t size) {
  auto* memory =
      static_cast<char*>(size <= PTRDIFF_MAX - granule ? std::malloc(size + granule) : nullptr);
  if (!memory) throw std::bad_alloc();
  if (size >= least_mapped_size) use_huge_pages(memory, memory + size);
  if (char* const end = static_cast<char*>(sbrk(0));
      end > advised_end.load(std::memory_order_relaxed)) {
    use_huge_pages(advised_end.exchange(end) - huge_page_size, end);
  }
  return memory + granule;
}

Header& header_of(void* block) { return static_cast<Header*>(block)[-1]; }

// Grows the heap in large steps, for all threads.
[[gnu::constructor(101)]] void prepare_heap() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 128 * mebibyte);
  mallopt(M_MMAP_THRESHOLD, least_mapped_size);
  mallopt(M_TRIM_THRESHOLD, 1024 * mebibyte);
  constexpr std::size_t more_than_at_start = 256 << 10;
  void* volatile block = std::malloc(more_than_at_start);
  char* const start = static_cast<char*>(block);
  std::free(block);
  advised_end = static_cast<char*>(sbrk(0));
  // No huge page can go where malloc has written already.
  char* const huge =
      start ? use_huge_pages(start + more_than_at_start + slab_size, advised_end) : nullptr;
  if (huge) block = std::malloc(huge - start);
}

[[gnu::noinline]] void* allocate_large(std::size_t size) {
  char* block = allocate_or_throw(size);
  header_of(block) = {};
  return block;
}

[[gnu::noinline]] void start_slab() {
  Slab* const fresh = new (allocate_or_throw(slab_size) - granule) Slab;
  if (slab) slab->release(slab_room + 1);
  slab = fresh;
  slab_room = slab_size;
}

}  // namespace

void* operator new(std::size_t size) {
  if (size > max_granules * granule - sizeof(Header)) return allocate_large(size);
  const auto granules = static_cast<uint32_t>((size + sizeof(Header) + granule - 1) / granule);
  FreeList& list = free_lists[granules];
  if (FreeBlock* block = list.first) {
    list = {block->next, list.length - 1};
    return block;
  }
  if (slab_room < granules * granule) start_slab();
  const uint32_t offset = granule + slab_size - slab_room;
  slab_room -= granules * granule;
  char* block = reinterpret_cast<char*>(slab) + offset;
  header_of(block) = {granules, offset};
  return block;
}

void operator delete(void* block) noexcept {
  if (!block) return;
  const auto [granules, offset] = header_of(block);
  if (granules == 0) return std::free(static_cast<char*>(block) - granule);
  if (FreeList& list = free_lists[granules]; list.length < max_free_list) {
    list = {new (block) FreeBlock{list.first}, list.length + 1};
  } else {
    reinterpret_cast<Slab*>(static_cast<char*>(block) - offset)->release(granules * granule);
  }
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
