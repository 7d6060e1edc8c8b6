#pragma once

#include <cstdint>

#include "support/byte_block.h"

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

[[gnu::always_inline]] inline uint32_t name_byte_bits(ByteBlock block) {
  return lane_bits(is_between(block | 0x20, 'a', 'z') | is_between(block, '0', '9') |
                   (block == '_'));
}

// The first byte that is no letter, digit or underscore.
[[gnu::always_inline]] inline const char* skip_name_bytes(const char* text) {
  for (;; text += sizeof(ByteBlock)) {
    const uint32_t others = name_byte_bits(load_block(text)) ^ 0xffff;
    if (others != 0) return text + __builtin_ctz(others);
  }
}

// The first byte that is zero or one of `stops`.
template <char... stops>
inline const char* find_any(const char* text) {
  for (;; text += sizeof(ByteBlock)) {
    const ByteBlock block = load_block(text);
    const uint32_t found = lane_bits(((block == 0) | ... | (block == stops)));
    if (found != 0) return text + __builtin_ctz(found);
  }
}

// The same, and it also stops outside ASCII.
template <char... stops>
inline const char* find_any_or_wide(const char* text) {
  for (;; text += sizeof(ByteBlock)) {
    const ByteBlock block = load_block(text);
    const uint32_t found = lane_bits((~is_between(block, 1, 127) | ... | (block == stops)));
    if (found != 0) return text + __builtin_ctz(found);
  }
}

}  // namespace osmia::lex
