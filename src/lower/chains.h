#pragma once

#include "ir/relocation_table.h"
#include "lower/place.h"
#include "support/arena.h"

namespace osmia::lower {

// Loaders find a chain's root by its name: a tag, or that of a typedef.
bool can_be_root(const Type* type);

// Whether libbpf accepts `index` as a step into this array.
bool is_valid_step(const Place& array, int64_t index);

// Builds CO-RE access chains, and the relocations that ask about them.
class Chains {
 public:
  Chains(ir::RelocationTable& relocations, Arena& arena, bool big_endian)
      : relocations_(relocations), arena_(arena), big_endian_(big_endian) {}

  // Each gives the place that is one step further. A record without a chain starts one.
  Place start(const Place& record, uint32_t index);
  Place member(Place record, const types::Member& member);
  Place element(const Place& array, const Type* element, uint32_t index);

  // `place` has a chain.
  ir::RelocationId relocation(const Place& place, types::CoreKind kind);
  // The answer for this program's own types. Without a chain, offsets count from the base.
  uint64_t local_value(const Place& place, types::CoreKind kind) const;
  // Whether some aligned word holds the whole field, as loaders require.
  static bool fits_one_word(const Place& place);

 private:
  Place extend(const Place& place, const Type* type, uint32_t index, uint64_t bit_distance);

  ir::RelocationTable& relocations_;
  Arena& arena_;
  bool big_endian_;
};

}  // namespace osmia::lower
