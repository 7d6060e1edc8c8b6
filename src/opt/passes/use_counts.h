#pragma once

#include "ir/function.h"

namespace osmia::opt {

using UseCounts = IdVector<ir::Value, uint32_t>;

inline UseCounts count_uses(const ir::Function& function) {
  UseCounts uses(function.values.size());
  for (const ir::BlockId block : function.blocks.ids()) {
    for_each_use(function, block, [&](ir::Value value) { ++uses[value]; });
  }
  return uses;
}

}  // namespace osmia::opt
