#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "codegen/lists.h"
#include "codegen/machine.h"
#include "codegen/ranges.h"
#include "ir/function.h"

// A function in machine instructions whose registers are still to be chosen. It is in SSA form.
// Loops are contiguous, and only a jump leads to a block with parameters or several predecessors.
namespace osmia::codegen {

// A value that has no definition, and is made again wherever it is needed.
struct Constant {
  enum class Kind : uint8_t { none, number, frame_address, symbol_address, relocated };

  Kind kind = Kind::none;
  uint8_t cost = 0;  // in instruction slots
  bool is_guarded = false;
  uint32_t index = 0;  // of the symbol or relocation
  int64_t number = 0;  // or the offset

  explicit operator bool() const { return kind != Kind::none; }
};

// One register of an operation. It may be read, written, both, or left as the instruction has it.
struct Operand {
  Temp in;
  Temp out;
  Reg fixed = no_register;
  Reg assigned = no_register;  // by the allocator
  bool is_early_clobber : 1 = false;
  // The verifier learns something about `in` here that a spill slot would not know.
  bool is_checked : 1 = false;
  // Set by liveness.
  bool in_dies : 1 = false;
  bool out_is_unused : 1 = false;
};

enum class Form : uint8_t {
  enter,        // begins each block; its operands are the parameters
  simple,       // its operands are the instruction's dst and src
  commutative,  // likewise, and the two inputs may be exchanged
  constrained,  // some registers are fixed or clobbered; those that are not, are dst and src
  jump,         // its operands are the arguments
};

struct Operation {
  Instruction instruction;
  Form form = Form::simple;
  RegisterSet clobbers;
  uint32_t first_operand = 0;
  uint32_t operand_count = 0;
  uint32_t time = 0;
  // What the kernel learns at an access or a call and then builds into the instruction, as a hash.
  // Two paths can share an instruction only if they agree on it.
  uint64_t specialization = 0;

  bool is_call() const { return !(call_clobbered - Reg::r0 - clobbers); }
};

struct VirtualBlock {
  ir::BlockId source;
  const ir::Edge* edge = nullptr;  // that it splits, if it has no source
  // One unit of time for its start, and one for each instruction of the IR.
  Range times;
  Range operations;  // the last is its ending
  Ending ending = Ending::jump;
  boost::container::small_vector<BlockId, 2> successors;
  BlockId loop;      // the header of the innermost loop around it, which may be itself
  BlockId loop_end;  // in a header: the last block of the loop
  BlockId outer;     // in a header: the header of the loop around that one
  uint32_t loop_depth = 0;
  // The branch that leads here has found `tested` to equal the constant `known`.
  Temp tested;
  Temp known;

  // What an instruction here costs, in quarters of one that runs once.
  int weight() const { return 4 + 8 * static_cast<int>(std::min(loop_depth, 3U)); }
};

struct VirtualCode {
  IdVector<BlockId, VirtualBlock> blocks;
  Lists<BlockId, BlockId> predecessors;  // in order
  std::vector<Operation> operations;
  std::vector<Operand> operands;
  IdVector<Temp, Constant> temps;
  std::vector<AssemblyUse> assemblies;
  std::vector<Problem> problems;

  std::span<Operand> operands_of(uint32_t operation) {
    return {operands.data() + operations[operation].first_operand,
            operations[operation].operand_count};
  }
  std::span<const Operand> operands_of(uint32_t operation) const {
    return {operands.data() + operations[operation].first_operand,
            operations[operation].operand_count};
  }
  std::span<const Operand> parameters(BlockId block) const {
    return operands_of(blocks[block].operations.begin);
  }
  // Of a block that ends in a jump.
  std::span<const Operand> arguments(BlockId block) const {
    return operands_of(blocks[block].operations.end - 1);
  }
  Range loop_operations(BlockId header) const {
    return {blocks[header].operations.begin, blocks[blocks[header].loop_end].operations.end};
  }
  bool is_constant(Temp temp) const { return static_cast<bool>(temps[temp]); }
};

// An operation has two positions. What it reads last is live until the first, what it leaves alone
// is live at both, and what it writes is live from the second.
constexpr uint32_t during(uint32_t operation) { return 2 * operation; }
constexpr uint32_t after(uint32_t operation) { return 2 * operation + 1; }
constexpr Range positions_of(Range operations) {
  return {during(operations.begin), during(operations.end)};
}

}  // namespace osmia::codegen
