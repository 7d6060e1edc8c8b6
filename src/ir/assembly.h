#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ir/instruction.h"

namespace osmia::ir {

// An operand of an asm statement. A matching input ("0") is folded into its output.
struct AssemblyOperand {
  enum class Kind : uint8_t {
    register64,             // printed as rN
    register32,             // printed as wN
    immediate,              // a constant, or a symbol's address
    register_or_immediate,  // "ri", "g"
    memory,                 // the input is its address, also if the asm writes it
  };

  Kind kind = Kind::register64;
  bool is_early_clobber = false;
  int8_t fixed_register = -1;  // from `register … asm("r7")`
  Location location;
};

// A run of literal text, and what is substituted after it.
struct AssemblyPiece {
  enum class Kind : uint8_t { none, operand, label, unique_number };

  std::string_view text;
  Kind kind = Kind::none;
  uint32_t index = 0;  // of the operand; or of the label, which is successor index + 1
};

// What every copy of one asm statement shares. It lives in the arena.
struct AssemblyTemplate {
  std::span<const AssemblyPiece> pieces;
  std::span<const AssemblyOperand> operands;
  uint16_t clobbered_registers = 0;  // one bit each
  bool is_volatile = false;          // so written, or without outputs
  bool touches_memory = false;       // it has a "memory" clobber or a memory operand
};

// Text that clobbers registers may call a helper, whether or not it says that it touches memory.
inline bool may_write_memory(const AssemblyTemplate& assembly) {
  return assembly.touches_memory || assembly.clobbered_registers != 0;
}

struct Assembly {
  const AssemblyTemplate* source = nullptr;
  // One entry each for every operand, or none. The outputs are Op::result values.
  std::vector<Value> inputs;
  std::vector<Value> outputs;
};

}  // namespace osmia::ir
