#pragma once

#include <cstdint>
#include <string_view>

namespace osmia::target {

// What a BPF helper may do to memory. Any helper may read through any argument.
struct Helper {
  // What it may write, besides its output.
  enum class Reach : uint8_t {
    nothing,
    // The context and the packet.
    context,
    // All but the stack. A lock or a map operation also makes other writers' stores visible.
    shared,
    // Whatever it is given. It may also keep or return those pointers, or call back.
    anything,
  };

  std::string_view name;
  Reach reach = Reach::anything;
  // The argument that points to its output, counted from zero.
  int8_t output = -1;
  // The argument that bounds the output's size; without one, the rest of the object.
  int8_t output_size = -1;
  // It sets every byte of its output, also when it fails, and reads none of them first.
  bool fills_output = false;
  // It returns null, or 8-byte aligned memory of a map or a ring buffer.
  bool returns_map_memory = false;
};

// The helpers that matter for more than their effects on memory.
constexpr uint64_t tail_call_helper = 12;
constexpr uint64_t spin_lock_helper = 93;

// For a number that is not known, a helper that may do anything.
const Helper& helper(uint64_t number);

}  // namespace osmia::target
