#pragma once

#include <cstdint>

namespace osmia::syntax {

using Int128 = __int128;
using UInt128 = unsigned __int128;

// No path from a function's body or an initializer to a leaf is longer than this, so a walk may
// recurse. Chains of `else if` and runs of labels are flat, and do not count.
constexpr unsigned max_tree_depth = 16000;

// The base of a family of nodes that are told apart by a kind.
template <class Kind>
struct Node {
  Kind kind;

  // Null if the node is of another kind.
  template <class T>
  const T* as() const {
    return kind == T::node_kind ? static_cast<const T*>(this) : nullptr;
  }
  template <class T>
  T* as() {
    return kind == T::node_kind ? static_cast<T*>(this) : nullptr;
  }
  // For use under a `switch` on the kind.
  template <class T>
  const T& to() const {
    return static_cast<const T&>(*this);
  }
};

}  // namespace osmia::syntax
