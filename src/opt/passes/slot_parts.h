#pragma once

#include <vector>

#include "ir/control_flow.h"
#include "opt/context.h"

namespace osmia::opt {

// Up to eight bytes of a slot that can live in one register.
struct Part {
  ir::SlotId slot;
  uint32_t begin = 0;
  uint32_t end = 0;
  bool holds_pointer = false;

  uint32_t size() const { return end - begin; }
};
using PartId = Id<struct PartTag>;

// The parts of the slots that are only loaded and stored at known offsets. Finding them turns
// copies and fills of those slots into loads and stores.
class SlotParts {
 public:
  SlotParts(const Context& context, ir::Function& function, const ir::ControlFlow& flow);

  const IdVector<PartId, Part>& parts() const { return parts_; }
  // The part that a load or store lies in, or none.
  PartId part_of(const ir::Instruction& access) const;
  // Where the access begins, in its slot.
  uint32_t offset_of(const ir::Instruction& access) const {
    return places_[access.a].offset + access.offset;
  }

 private:
  struct Place {
    ir::SlotId slot;
    int32_t offset = 0;
  };
  struct Transfer {
    ir::BlockId block;
    ir::Value value;
  };
  struct Usage {
    bool is_kept = false;
    bool is_copied_out = false;
    uint32_t longest_copy_in = 0;  // in accesses
    std::vector<Part> accesses;    // in order and disjoint, after merge_accesses()
    PartId first;
  };

  void scan(ir::BlockId block);
  void scan_transfer(ir::BlockId block, ir::Value value);
  void keep(ir::Value pointer);
  bool is_promoted(ir::Value pointer) const {
    return pointer.index() < places_.size() && places_[pointer].slot &&
           !usages_[places_[pointer].slot].is_kept;
  }
  bool is_inside(ir::Value pointer, int64_t offset, uint64_t size) const;
  void add_access(ir::Value pointer, int64_t offset, uint32_t size, bool holds_pointer);
  void merge_accesses();
  void share_boundaries(ir::Value from, ir::Value to, uint64_t length);
  const Part* next_part(ir::Value pointer, uint64_t offset) const;
  std::vector<Part> pieces_of(const ir::Instruction& transfer) const;
  void split_zero_stores();
  void split_transfers();
  void split(const ir::Instruction& transfer, const std::vector<Part>& pieces, ir::BlockId block);

  const Context& context_;
  ir::Function& function_;
  IdVector<ir::Value, Place> places_;
  IdVector<ir::SlotId, Usage> usages_;
  std::vector<Transfer> transfers_;
  std::vector<Transfer> zero_stores_;
  IdVector<PartId, Part> parts_;
};

}  // namespace osmia::opt
