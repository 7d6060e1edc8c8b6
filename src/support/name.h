#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/format.h"

namespace osmia {

// One distinct spelling, followed in memory by its text. It carries its own bindings, so that
// a lookup is a load. Each binding is an index that its owner interprets; zero means unbound.
struct NameEntry {
  uint32_t length = 0;
  uint32_t macro = 0;     // the preprocessor's
  uint32_t ordinary = 0;  // the parser's: object, function, typedef or enumerator
  uint32_t tag = 0;       // the parser's: struct, union or enum
  uint32_t stamp = 0;     // scratch, to find duplicate members and parameters
  uint16_t keyword = 0;   // the parser's: keyword, builtin or attribute
};

// An interned spelling: equal text means equal pointers. The default is "no name".
class Name {
 public:
  constexpr Name() = default;
  explicit Name(NameEntry* entry) : entry_(entry) {}

  std::string_view text() const {
    if (!entry_) return {};
    return {reinterpret_cast<const char*>(entry_ + 1), entry_->length};
  }
  NameEntry* operator->() const { return entry_; }
  explicit operator bool() const { return entry_ != nullptr; }
  bool operator==(const Name&) const = default;
  friend std::size_t hash_value(Name name) { return reinterpret_cast<uintptr_t>(name.entry_); }

 private:
  NameEntry* entry_ = nullptr;
};

}  // namespace osmia

template <>
struct fmt::formatter<osmia::Name> : fmt::formatter<std::string_view> {
  auto format(osmia::Name name, fmt::format_context& context) const {
    const std::string_view text = name.text();
    return std::copy(text.begin(), text.end(), context.out());
  }
};
