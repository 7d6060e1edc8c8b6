#pragma once

#include <cstdint>
#include <vector>

#include "codegen/analyzed.h"
#include "codegen/frame/packing.h"
#include "codegen/virtual_code.h"

namespace osmia::codegen {

// The places of objects and spill slots. Those that are never live at once share bytes.
//
// Objects are placed before instructions are selected. Objects in one place then have one address,
// which can stay in a register from one to the next.
class FrameLayout {
 public:
  // `code` needs only its blocks so far.
  FrameLayout(const Analyzed& function, const VirtualCode& code);

  int64_t offset_of(ir::SlotId slot) const {
    return (is_hidden_[slot] ? word_size / 2 : 0) - items_[objects_[slot]].depth;
  }
  uint64_t size() const;

  // Takes a freshly allocated function. Removes the spills that nothing reloads.
  void place_spills(MachineFunction& function);

  Frame describe() const;

 private:
  const VirtualCode& code_;
  FrameItems items_;
  IdVector<ir::SlotId, ItemId> objects_;  // none if nothing uses it
  IdVector<ir::SlotId, bool> is_hidden_;  // from the verifier, in the upper half of a word
  std::size_t object_count_ = 0;
};

}  // namespace osmia::codegen
