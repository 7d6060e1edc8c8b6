#include "support/name_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "support/padded_text.h"

namespace osmia {
namespace {

constexpr std::size_t first_capacity = 16384;
// Generated headers have about one new name in this many bytes.
constexpr std::size_t bytes_per_name = 48;

template <class Action>
Name with_padding(std::string_view text, Action action) {
  if (text.size() >= PaddedText::padding) return action(PaddedText(text.data(), text.size()));
  std::array<char, PaddedText::padding> copy{};
  text.copy(copy.data(), text.size());
  return action(PaddedText(copy.data(), text.size()));
}

}  // namespace

NameTable::NameTable(Arena& arena) : arena_(arena) { resize(first_capacity); }

Name NameTable::intern(std::string_view text) {
  return with_padding(text, [this](const PaddedText& padded) { return padded.intern(*this); });
}

Name NameTable::find(std::string_view text) const {
  return with_padding(text, [this](const PaddedText& padded) { return padded.find(*this); });
}

void NameTable::reserve_for(std::size_t text_size) {
  const std::size_t capacity = std::bit_ceil((size_ + text_size / bytes_per_name) * 8 / 5);
  if (capacity > mask_ + 1) resize(capacity);
}

void NameTable::resize(std::size_t capacity) {
  const std::span<Slot> old_slots(slots_, slots_ ? mask_ + 1 : 0);
  slots_ = static_cast<Slot*>(arena_.allocate(capacity * sizeof(Slot), alignof(Slot)));
  std::fill_n(slots_, capacity, 0);
  mask_ = capacity - 1;
  // In a large table every step misses the cache, so each is done for a whole group of names.
  constexpr std::size_t group_size = 64;
  std::array<PaddedText, group_size> texts;
  std::array<Slot, group_size> group;
  for (auto next = old_slots.begin(); next != old_slots.end(); next += group_size) {
    const std::size_t count =
        std::remove_copy(next, next + group_size, group.begin(), 0) - group.begin();
    for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(PaddedText::entry_in(group[i]) + 1);
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view text = Name(PaddedText::entry_in(group[i])).text();
      texts[i] = PaddedText(text.data(), text.size());
      texts[i].prefetch(*this);
    }
    for (std::size_t i = 0; i < count; ++i) texts[i].probe(*this) = group[i];
  }
  arena_.recycle({reinterpret_cast<char*>(old_slots.data()), old_slots.size_bytes()});
}

}  // namespace osmia
