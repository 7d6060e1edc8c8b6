#pragma once

#include "ir/control_flow.h"

namespace osmia::opt {

// Leads from a block's parameter to the values that it receives.
class ParameterOwners {
 public:
  ParameterOwners(const ir::Function& function, const ir::ControlFlow& flow)
      : function_(function), flow_(flow), owners_(function.values.size()) {
    for (const ir::BlockId block : flow.order().subspan(1)) {
      uint32_t index = 0;
      for (const ir::Value parameter : function[block].parameters)
        owners_[parameter] = {block, index++};
    }
  }

  // None for any other value, and for a parameter of the function.
  ir::BlockId block_of(ir::Value value) const {
    return value.index() < owners_.size() ? owners_[value].block : ir::BlockId();
  }

  // Calls `visit(edge, argument)`.
  template <class Visit>
  void for_each_argument(ir::Value parameter, Visit visit) const {
    const auto [block, index] = owners_[parameter];
    for (const ir::EdgeId edge : flow_.predecessors(block)) {
      visit(edge, ir::Value(edge_at(function_, edge).arguments[index]));
    }
  }

 private:
  struct Owner {
    ir::BlockId block;
    uint32_t index = 0;
  };

  const ir::Function& function_;
  const ir::ControlFlow& flow_;
  IdVector<ir::Value, Owner> owners_;
};

}  // namespace osmia::opt
