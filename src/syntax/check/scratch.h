#pragma once

#include <span>
#include <vector>

namespace osmia::syntax {

// A list that is built at the top of a shared stack, so that nested constructs reuse one buffer.
template <class T>
class ScratchList {
 public:
  explicit ScratchList(std::vector<T>& stack) : stack_(stack), start_(stack.size()) {}
  ScratchList(const ScratchList&) = delete;
  ScratchList& operator=(const ScratchList&) = delete;
  ~ScratchList() { stack_.erase(stack_.begin() + start_, stack_.end()); }

  void add(const T& item) { stack_.push_back(item); }
  // Adds an item to be filled in where it lies, which is faster than a copy of one just written.
  T& add() { return stack_.emplace_back(); }
  std::size_t size() const { return stack_.size() - start_; }
  bool empty() const { return size() == 0; }
  // Valid until something is added to this list or to a nested one.
  std::span<T> items() const { return {stack_.data() + start_, size()}; }

 private:
  std::vector<T>& stack_;
  std::size_t start_;
};

}  // namespace osmia::syntax
