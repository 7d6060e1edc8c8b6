#pragma once

#include <cstdint>

#include "ir/module.h"
#include "target/helpers.h"

namespace osmia::facts {

// The kind of memory that a pointer is into.
enum class Region : uint8_t { unknown, stack, global, map, context, packet };

// Bytes from `begin` up to `end`, counted from a pointer.
struct Extent {
  static constexpr int64_t far = int64_t{1} << 48;

  ir::Value base;
  int64_t begin = -far;
  int64_t end = far;
  bool in_bounds = false;  // the base points into the same object

  bool overlaps(const Extent& other) const { return begin < other.end && other.begin < end; }
  bool covers(const Extent& other) const { return begin <= other.begin && other.end <= end; }
};

// The bytes of a load, a store or an atomic operation.
Extent extent_of(const ir::Instruction& access);

// A pointer, as a base plus a constant.
struct Displacement {
  ir::Value base;
  int64_t offset = 0;
};
Displacement displacement_of(const ir::Function& function, ir::Value pointer);

// Tells which accesses may overlap, by the objects that their pointers come from. Types play no
// part, since packet code puns them.
class Provenance {
 public:
  // With `has_context`, the function's first parameter comes straight from the kernel.
  Provenance(const ir::Module& module, const ir::Function& function, bool has_context)
      : module_(module), function_(function), has_context_(has_context) {}

  // The value that a pointer was made from by adding offsets.
  ir::Value root(ir::Value pointer) const;
  Region region(ir::Value pointer) const;

  // Finds the block parameters that only point into maps, in a function that is complete.
  void follow_parameters();
  void set_map_pointer(ir::Value parameter);
  bool is_map_pointer_or_null(ir::Value value) const;

  // A slot counts as exposed until it is said to be traceable.
  void set_traceable(ir::SlotId slot, bool is_traceable);
  // Whether a pointer of unknown origin may lead to the same memory as this one.
  bool is_exposed(ir::Value pointer) const;

  bool may_overlap(const Extent& first, const Extent& second) const;
  // Whether a call may write here, other than through its arguments.
  bool is_within(target::Helper::Reach reach, ir::Value pointer) const;

 private:
  ir::Value step_to_root(ir::Value pointer) const;
  bool may_reach(const Extent& unknown, const Extent& known) const;

  const ir::Module& module_;
  const ir::Function& function_;
  bool has_context_;
  mutable IdVector<ir::Value, ir::Value> roots_;
  IdVector<ir::SlotId, uint8_t> is_traceable_;
  IdVector<ir::Value, uint8_t> is_map_parameter_;
};

}  // namespace osmia::facts
