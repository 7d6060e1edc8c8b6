#pragma once

#include <optional>
#include <vector>

#include "opt/context.h"

namespace osmia::opt {

// A load through a pointer parameter, which a caller could do instead.
struct Read {
  // A CO-RE offset or a cast that comes between the parameter and the load.
  std::optional<ir::Instruction> step;
  ir::Instruction load;
  std::vector<ir::Value> values;  // the loads that it stands for
  // It runs on every path, before any call.
  bool is_certain = false;
};

// How a function uses one of its parameters.
struct ParameterUse {
  bool is_used = false;
  // Why it has to stay a pointer; empty if it is only read through, before anything is written.
  std::string_view obstacle;
  std::vector<Read> reads;
};

// One for each parameter of the entry block.
std::vector<ParameterUse> find_parameter_uses(const Context& context, ir::SymbolId function);

struct CallPlace {
  ir::SymbolId caller;
  ir::BlockId block;
  uint32_t position = 0;
};

// Whether the bytes that a read would take through an argument exist and are set, whatever happens.
bool is_safe_to_read(const Context& context, const CallPlace& place, ir::Value argument,
                     const Read& read);

}  // namespace osmia::opt
