#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "support/name_table.h"

namespace osmia {

// The name table's probe, inlined into the lexer. `padding` bytes can be read from the start of the
// text whatever its length, so nearly every name is hashed and compared without a branch.
class PaddedText {
 public:
  static constexpr std::size_t padding = Arena::readable_slack;

  PaddedText(const char* text, std::size_t length)
      : text_(text), length_(length), head_(masked_head(text, length)) {
    hash_ = mix(head_[0] ^ seeds[0], head_[1] ^ seeds[1]) ^
            mix(head_[2] ^ seeds[2], head_[3] ^ seeds[3]);
    for (std::size_t at = padding; at < length; at += 8) {
      hash_ = mix(hash_ ^ seeds[0], load(text + std::min(at, length - 8)) ^ seeds[1]);
    }
  }

  Name intern(NameTable& table) const {
    NameTable::Slot& slot = probe(table);
    return slot != 0 ? name_in(slot) : insert(table, slot);
  }

  Name find(const NameTable& table) const { return name_in(probe(table)); }

 private:
  friend class NameTable;
  using Words = std::array<uint64_t, padding / 8>;

  static constexpr Words seeds = {0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f, 0xd6e8feb86659fd93,
                                  0xa0761d6478bd642f};
  static constexpr std::array<uint64_t, 8> ones_then_zeros = {~0ULL, ~0ULL, ~0ULL, ~0ULL};

  static uint64_t load(const char* bytes) {
    uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  static uint64_t mix(uint64_t a, uint64_t b) {
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }

  static Words masked_head(const char* text, std::size_t length) {
    const char* mask =
        reinterpret_cast<const char*>(&ones_then_zeros) + padding - std::min(length, padding);
    return {load(text) & load(mask), load(text + 8) & load(mask + 8),
            load(text + 16) & load(mask + 16), load(text + 24) & load(mask + 24)};
  }

  static Name name_in(NameTable::Slot slot) {
    return Name(reinterpret_cast<NameEntry*>(slot >> 16));  // NOLINT(performance-no-int-to-ptr)
  }

  bool spells(Name name) const {
    if (name->length != length_) return false;
    const char* text = reinterpret_cast<const char*>(name.operator->() + 1);
    const Words head = masked_head(text, length_);
    const uint64_t difference =
        (head[0] ^ head_[0]) | (head[1] ^ head_[1]) | (head[2] ^ head_[2]) | (head[3] ^ head_[3]);
    return difference == 0 && (length_ <= padding || std::memcmp(text, text_, length_) == 0);
  }

  // The slot that holds this text, or the empty one where it belongs.
  NameTable::Slot& probe(const NameTable& table) const {
    for (std::size_t index = hash_ >> 16;; ++index) {
      NameTable::Slot& slot = table.slots_[index & table.mask_];
      if (slot == 0) return slot;
      if (static_cast<uint16_t>(slot ^ hash_) == 0 && spells(name_in(slot))) return slot;
    }
  }

  Name insert(NameTable& table, NameTable::Slot& slot) const {
    const std::size_t size = sizeof(NameEntry) + std::max(length_ + 1, padding);
    auto* entry = new (table.arena_.allocate(size, alignof(NameEntry))) NameEntry;
    entry->length = length_;
    char* text = reinterpret_cast<char*>(entry + 1);
    std::memcpy(text, head_.data(), padding);
    if (length_ < padding) {
      table.arena_.give_back(padding - length_ - 1);
    } else {
      std::memcpy(text, text_, length_);
      text[length_] = 0;
    }
    slot = reinterpret_cast<uintptr_t>(entry) << 16 | static_cast<uint16_t>(hash_);
    if (++table.size_ * 8 > table.mask_ * 5) table.resize((table.mask_ + 1) * 4);
    return Name(entry);
  }

  const char* text_;
  std::size_t length_;
  Words head_;
  uint64_t hash_;
};

}  // namespace osmia
