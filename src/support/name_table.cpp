#include "support/name_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "support/padded_text.h"

namespace osmia {
namespace {

constexpr std::size_t first_capacity = 2048;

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

void NameTable::reserve_more(std::size_t count) {
  const std::size_t capacity = std::bit_ceil((size_ + count) * 8 / 5);
  if (capacity > mask_ + 1) resize(capacity);
}

void NameTable::resize(std::size_t capacity) {
  const std::span<const Slot> old_slots(slots_, slots_ ? mask_ + 1 : 0);
  slots_ = static_cast<Slot*>(arena_.allocate(capacity * sizeof(Slot), alignof(Slot)));
  std::fill_n(slots_, capacity, 0);
  mask_ = capacity - 1;
  for (const Slot slot : old_slots) {
    if (slot == 0) continue;
    const std::string_view text = Name(PaddedText::entry_in(slot)).text();
    PaddedText(text.data(), text.size()).probe(*this) = slot;
  }
}

}  // namespace osmia
