#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "support/byte_block.h"
#include "support/name_table.h"

namespace osmia {

// The name table's probe, inlined into the lexer. `padding` bytes can be read from the start of the
// text whatever its length, so nearly every name is hashed and compared without a branch.
class PaddedText {
 public:
  static constexpr std::size_t padding = Arena::readable_slack;

  PaddedText() = default;

  [[gnu::always_inline]] PaddedText(const char* text, uint32_t length)
      : text_(text), length_(length) {
    const char* mask = reinterpret_cast<const char*>(ones_then_zeros) + padding - head_length();
    using Pairs = uint16_t __attribute__((vector_size(16)));
    using Words = uint64_t __attribute__((vector_size(16)));
    const auto half = [&](std::size_t at) {
      return reinterpret_cast<Pairs>(load_block(text + at) & load_block(mask + at));
    };
    constexpr Pairs odd = {0xd6e9, 0xfeb9, 0x6659, 0xfd93, 0xa077, 0x1d65, 0x78bd, 0x642f};
    const Words folded =
        reinterpret_cast<Words>(half(0) + half(16) * odd) ^ Words { seeds[0], seeds[1] };
    uint64_t hash = mix(folded[0], folded[1]);
    for (uint32_t at = padding; at < length; at += 8) {
      hash = mix(hash ^ seeds[0], load(text + std::min(at, length - 8)) ^ seeds[1]);
    }
    hash_ = hash;
  }

  // Hides the cache miss of a later `intern`.
  [[gnu::always_inline]] void prefetch(const NameTable& table) const {
    __builtin_prefetch(&table.slots_[hash_ & table.mask_]);
  }

  [[gnu::always_inline]] Name intern(NameTable& table) const {
    NameTable::Slot& slot = probe(table);
    return Name(slot != 0 ? entry_in(slot) : insert(table, slot));
  }

  Name find(const NameTable& table) const { return Name(entry_in(probe(table))); }

 private:
  friend class NameTable;

  static constexpr uint64_t seeds[] = {0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f};
  alignas(64) static constexpr uint64_t ones_then_zeros[8] = {~0ULL, ~0ULL, ~0ULL, ~0ULL};

  [[gnu::always_inline]] static uint64_t load(const char* bytes) {
    uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  [[gnu::always_inline]] static uint64_t mix(uint64_t a, uint64_t b) {
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }

  static NameEntry* entry_in(NameTable::Slot slot) {
    return reinterpret_cast<NameEntry*>(slot >> 16);  // NOLINT(performance-no-int-to-ptr)
  }

  std::size_t head_length() const { return std::min<std::size_t>(length_, padding); }
  uint16_t tag() const { return hash_ >> 16; }
  bool has_tag(NameTable::Slot slot) const { return static_cast<uint16_t>(slot) == tag(); }

  [[gnu::always_inline]] bool spells(const NameEntry& entry) const {
    const char* text = reinterpret_cast<const char*>(&entry + 1);
    const uint32_t same = lane_bits(load_block(text) == load_block(text_)) |
                          lane_bits(load_block(text + 16) == load_block(text_ + 16)) << 16;
    if (entry.length != length_) return false;
    if (static_cast<uint32_t>(std::countr_one(same)) >= length_) [[likely]]
      return true;
    return length_ > padding && std::memcmp(text, text_, length_) == 0;
  }

  // The slot that holds this text, or the empty one where it belongs.
  [[gnu::always_inline]] NameTable::Slot& probe(const NameTable& table) const {
    for (std::size_t index = hash_;; ++index) {
      NameTable::Slot& slot = table.slots_[index & table.mask_];
      if (slot == 0 || (has_tag(slot) && spells(*entry_in(slot)))) return slot;
    }
  }

  [[gnu::always_inline]] NameEntry* insert(NameTable& table, NameTable::Slot& slot) const {
    void* memory = table.arena_.allocate(sizeof(NameEntry) + length_ + 1, alignof(NameEntry));
    auto* entry = new (memory) NameEntry{.length = length_};
    char* text = reinterpret_cast<char*>(entry + 1);
    std::memcpy(text, text_, padding);
    if (length_ > padding) std::memcpy(text, text_, length_);
    text[length_] = 0;
    slot = reinterpret_cast<uintptr_t>(entry) << 16 | tag();
    if (++table.size_ * 8 > table.mask_ * 5) table.resize((table.mask_ + 1) * 2);
    return entry;
  }

  const char* text_;
  uint32_t length_;
  uint32_t hash_;
};

}  // namespace osmia
