#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace osmia {

// A 32-bit index that cannot be mixed up with an index of another kind. The default is "none".
template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t index) : index_(static_cast<uint32_t>(index)) {}

  constexpr uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != none; }
  constexpr auto operator<=>(const Id&) const = default;
  friend std::size_t hash_value(Id id) { return id.index_; }

 private:
  static constexpr uint32_t none = UINT32_MAX;
  uint32_t index_ = none;
};

// The ids from zero up to a count, for use in a `for` loop.
template <class Key>
class IdRange {
 public:
  struct Iterator {
    std::size_t index;
    Key operator*() const { return Key(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  explicit IdRange(std::size_t count) : count_(count) {}
  Iterator begin() const { return {0}; }
  Iterator end() const { return {count_}; }

 private:
  std::size_t count_;
};

// A vector that is indexed by one kind of id.
template <class Key, class T>
class IdVector {
 public:
  IdVector() = default;
  explicit IdVector(std::size_t count) : items_(count) {}
  IdVector(std::size_t count, const T& value) : items_(count, value) {}

  decltype(auto) operator[](Key key) { return items_[key.index()]; }
  decltype(auto) operator[](Key key) const { return items_[key.index()]; }

  Key add(T item) {
    items_.push_back(std::move(item));
    return Key(items_.size() - 1);
  }
  void resize(std::size_t count) { items_.resize(count); }
  void reserve(std::size_t count) { items_.reserve(count); }

  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  IdRange<Key> ids() const { return IdRange<Key>(items_.size()); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  std::vector<T> items_;
};

}  // namespace osmia
