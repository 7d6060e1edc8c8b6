#pragma once

#include <cstdint>

namespace osmia {

// The lowest `count` bits, for a count from 0 to 64.
constexpr uint64_t low_bits(unsigned count) {
  return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1;
}

// The lowest `bits` bits of `value` as a signed number, for 1 to 64 bits.
constexpr int64_t sign_extend(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

constexpr bool fits_signed(int64_t value, unsigned bits) {
  return sign_extend(value, bits) == value;
}

// `alignment` is a power of two.
constexpr uint64_t align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

// The alignment of an address that lies `offset` bytes from one aligned to `alignment`.
constexpr uint64_t alignment_at(uint64_t alignment, uint64_t offset) {
  const uint64_t both = alignment | offset;
  return both & -both;
}

}  // namespace osmia
