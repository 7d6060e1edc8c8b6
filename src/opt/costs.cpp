#include "opt/costs.h"

#include <algorithm>

namespace osmia::opt {

using ir::Op;

uint32_t cost_of(const Context& /*context*/, const ir::Function& function,
                 const ir::Instruction& instruction) {
  const auto address_cost = [&](ir::Value value) {
    return value && function[value].op == Op::symbol_address ? 2U : 0U;
  };
  switch (instruction.op) {
    case Op::jump:
    case Op::count:
    case Op::is_constant:
    case Op::unreachable: return 0;
    case Op::compare: return 3;
    case Op::sign_extend: return 2;
    case Op::load:
    case Op::store: {
      const unsigned pieces = instruction.size / std::min(instruction.size, instruction.alignment);
      return 3 * pieces - 2 + address_cost(instruction.a);
    }
    case Op::copy:
    case Op::fill: {
      const ir::Instruction& length = function[instruction.c];
      const uint64_t pieces = length.op == Op::constant ? length.bits() / instruction.alignment : 4;
      return std::min<uint64_t>(pieces + 1, 64) * (instruction.op == Op::copy ? 2 : 1);
    }
    case Op::call: {
      uint32_t cost = 1;
      for (const ir::Argument& argument : function.call(instruction).arguments) {
        cost +=
            is_floating(function[argument.value].op) && function[argument.value].op != Op::constant
                ? 2
                : 1;
      }
      return cost;
    }
    default: return 1 + address_cost(instruction.a);
  }
}

uint64_t unrolling_allowance(const Context& context, uint64_t rolled_size) {
  // A loop also has to set its variable, and holds a register for it.
  constexpr uint64_t overhead = 4;
  switch (context.options.level) {
    case Level::none:
    case Level::size: return rolled_size + overhead;
    case Level::standard: return rolled_size + overhead + 8;
    case Level::aggressive: break;
  }
  return std::max<uint64_t>(rolled_size + overhead, 128);
}

}  // namespace osmia::opt
