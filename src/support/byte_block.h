#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace osmia {

// Sixteen bytes that are compared at once. A comparison sets each lane to all ones or to zero.
using ByteBlock = signed char __attribute__((vector_size(16)));

[[gnu::always_inline]] inline ByteBlock load_block(const char* bytes) {
  ByteBlock block;
  std::memcpy(&block, bytes, sizeof block);
  return block;
}

// Bit `i` tells whether a comparison held in lane `i`.
[[gnu::always_inline]] inline uint32_t lane_bits(ByteBlock matches) {
#ifdef __SSE2__
  return _mm_movemask_epi8(reinterpret_cast<__m128i>(matches));
#else
  static_assert(std::endian::native == std::endian::little);
  uint64_t halves[2];
  std::memcpy(halves, &matches, sizeof halves);
  const auto gather = [](uint64_t half) {
    return static_cast<uint32_t>((half & 0x8040201008040201) * 0x0101010101010101 >> 56);
  };
  return gather(halves[0]) | gather(halves[1]) << 8;
#endif
}

// Compares each lane with the range from `first` to `last`.
[[gnu::always_inline]] inline ByteBlock is_between(ByteBlock block, char first, char last) {
  using Unsigned = unsigned char __attribute__((vector_size(16)));
  const Unsigned shifted = reinterpret_cast<Unsigned>(block) + static_cast<uint8_t>(128 - first);
  return reinterpret_cast<ByteBlock>(shifted) < static_cast<int8_t>(last - first - 127);
}

}  // namespace osmia
