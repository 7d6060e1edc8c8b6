#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// Classifies bytes, sixteen at a time where runs are long. The text must be padded.
namespace osmia::lex {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_name_byte(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
// White space within a line.
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

// 16 for a byte that is no digit.
constexpr unsigned digit_value(char c) {
  if (is_digit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

using Block = unsigned char __attribute__((vector_size(16)));

[[gnu::always_inline]] inline Block load_block(const char* text) {
  Block block;
  std::memcpy(&block, text, sizeof block);
  return block;
}

// The index of the first lane that a comparison set, or 16.
[[gnu::always_inline]] inline unsigned first_match(Block matches) {
#ifdef __SSE2__
  return __builtin_ctz(_mm_movemask_epi8(reinterpret_cast<__m128i>(matches)) | 0x10000);
#else
  static_assert(std::endian::native == std::endian::little);
  uint64_t halves[2];
  std::memcpy(halves, &matches, sizeof halves);
  return (halves[0] != 0 ? std::countr_zero(halves[0]) : 64 + std::countr_zero(halves[1])) / 8;
#endif
}

// The first byte that is no letter, digit or underscore.
[[gnu::always_inline]] inline const char* skip_name_bytes(const char* text) {
  for (;; text += sizeof(Block)) {
    const Block block = load_block(text);
    const unsigned index = first_match(reinterpret_cast<Block>(
        ((block | 0x20) - 'a' >= 26) & (block - '0' >= 10) & (block != '_')));
    if (index != sizeof(Block)) return text + index;
  }
}

// The first byte that is zero or one of `stops`.
template <char... stops>
inline const char* find_any(const char* text) {
  for (;; text += sizeof(Block)) {
    const Block block = load_block(text);
    const unsigned index =
        first_match(reinterpret_cast<Block>(((block == 0) | ... | (block == stops))));
    if (index != sizeof(Block)) return text + index;
  }
}

}  // namespace osmia::lex
