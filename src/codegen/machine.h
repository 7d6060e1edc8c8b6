#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "codegen/registers.h"
#include "ir/assembly.h"
#include "ir/instruction.h"
#include "isa/instruction.h"
#include "support/id.h"
#include "support/location.h"

// A function in machine instructions, with registers but without jump offsets.
namespace osmia::codegen {

using ir::BlockId;
// A value that wants a register.
using Temp = Id<struct TempTag>;
using SpillId = Id<struct SpillTag>;

// Why an instruction exists. All but `operation` were added by the register allocator.
enum class Role : uint8_t { operation, copy, constant, spill, reload };

// What an instruction's `index` names.
enum class Refers : uint8_t {
  nothing,
  spill,   // a spill slot, until it has an offset
  symbol,  // an ir::SymbolId, whose address is loaded
  callee,  // an ir::SymbolId
  relocation,
  assembly,  // one of MachineFunction::assemblies
};

// The way of a branch that the verifier had better walk first, if there is one.
enum class First : uint8_t { either, taken, not_taken };

struct Instruction {
  isa::Instruction code;
  Role role = Role::operation;
  Refers refers = Refers::nothing;
  // The loader may turn it into an invalid instruction, so it stays below the branches above it.
  bool is_guarded = false;
  First first = First::either;
  RegisterSet reads;
  RegisterSet writes;
  uint32_t index = 0;
  uint32_t operation = 0;  // the one in the virtual code that it is, or serves
  Temp constant;           // the one that it makes or completes
  Location location;

  // It only sets a register.
  bool is_move() const { return role != Role::operation && role != Role::spill; }
};

enum class Ending : uint8_t {
  jump,
  branch,    // `last` leads to the first successor
  assembly,  // `last` is an asm goto, which falls through to the first successor
  exit,
  exit_without_value,
  none,  // in a naked function, or a block that was removed
};

struct MachineBlock {
  std::vector<Instruction> instructions;
  Ending ending = Ending::none;
  Instruction last;
  boost::container::small_vector<BlockId, 2> successors;
  uint32_t rank = 0;  // where it would stand if nothing else mattered
};

// What an operand of an asm statement is replaced by.
struct AssemblyArgument {
  enum class Kind : uint8_t { register64, register32, number, symbol, memory };

  Kind kind = Kind::register64;
  Reg reg = isa::frame_pointer;
  uint32_t index = 0;  // of the symbol
  int64_t number = 0;  // or the offset
};

struct AssemblyUse {
  const ir::AssemblyTemplate* source = nullptr;
  std::vector<AssemblyArgument> arguments;
};

// An error that waits until its function is streamed, so that threads do not change the order.
struct Problem {
  Location location;
  std::string message;
};

// Offsets from r10 have 16 bits.
constexpr uint64_t largest_frame = 1 << 15;

struct Frame {
  uint64_t size = 0;
  uint32_t spill_bytes = 0;
  std::vector<ir::SlotId> objects;
};

struct MachineFunction {
  IdVector<BlockId, MachineBlock> blocks;
  std::vector<BlockId> layout;  // the blocks to emit, in order
  std::vector<AssemblyUse> assemblies;
  std::vector<Problem> problems;
  Frame frame;

  static constexpr BlockId entry{0};
};

}  // namespace osmia::codegen
