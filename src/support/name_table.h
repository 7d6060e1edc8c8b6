#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/arena.h"
#include "support/name.h"

namespace osmia {

// Interns spellings. The text of a Name is followed by a zero byte.
class NameTable {
 public:
  explicit NameTable(Arena& arena);
  NameTable(const NameTable&) = delete;
  NameTable& operator=(const NameTable&) = delete;

  Name intern(std::string_view text);
  // No name if the text has not been interned.
  Name find(std::string_view text) const;

  // Makes room for the names of a text, so that a large one does not rehash the table many times.
  void reserve_for(std::size_t text_size);
  std::size_t size() const { return size_; }

 private:
  friend class PaddedText;

  // An entry's address above 16 bits of its hash, or zero.
  using Slot = uint64_t;

  void resize(std::size_t capacity);

  Arena& arena_;
  Slot* slots_ = nullptr;
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
};

}  // namespace osmia
