#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/assembly.h"
#include "ir/instruction.h"
#include "support/bits.h"
#include "support/id.h"
#include "support/name.h"

namespace osmia::ir {

struct Edge {
  BlockId target;
  std::vector<Value> arguments;  // one for each parameter of the target
};

// What a pragma asks of the loop that a block heads.
struct Unrolling {
  enum class Kind : uint8_t { unasked, never, fully, by_count };

  Kind kind = Kind::unasked;
  uint32_t count = 0;
  Location location;  // of the loop
};

struct Block {
  std::vector<Value> parameters;
  std::vector<Value> instructions;  // the last, and no other, is a terminator
  std::vector<Edge> successors;
  Unrolling unrolling;

  Value terminator() const { return instructions.back(); }
};

// A block of the source, or an inlined call. Two slots are never in use at once unless the scope
// of one is, or encloses, the scope of the other.
struct Scope {
  ScopeId parent;  // an earlier scope; none for the function's own, which is the first
};

// An object on the stack.
struct Slot {
  uint64_t size = 0;
  uint32_t alignment = 1;
  ScopeId scope{0};
  Name name;
  Location location;
};

struct Argument {
  Value value;
  Type type = Type::i64;
  // What is known of a function: it neither keeps nor returns this pointer; nor writes through it.
  bool is_borrowed = false;
  bool is_only_read = false;
};

struct Call {
  std::vector<Argument> arguments;  // one for each register, however many there are
  ScopeId scope{0};
  Value second_result;  // an Op::result, with Target::has_extended_calls
  // What an attribute on the statement asks. It overrules the callee's.
  bool is_noinline = false;
  bool is_always_inline = false;
  // What is known of a function: it writes to nothing but what its arguments point into.
  bool writes_only_arguments = false;
};

// The body of a function, in SSA form with block parameters. The first block is the entry, and no
// edge leads to it. There are no use lists; a value that no block lists is garbage.
struct Function {
  IdVector<Value, Instruction> values;
  IdVector<BlockId, Block> blocks;
  IdVector<SlotId, Slot> slots;
  IdVector<ScopeId, Scope> scopes{1};
  std::vector<Call> calls;
  std::vector<Assembly> assemblies;
  std::vector<std::string_view> messages;

  static constexpr BlockId entry{0};

  Instruction& operator[](Value value) { return values[value]; }
  const Instruction& operator[](Value value) const { return values[value]; }
  Block& operator[](BlockId block) { return blocks[block]; }
  const Block& operator[](BlockId block) const { return blocks[block]; }

  Call& call(const Instruction& instruction) { return calls[instruction.index]; }
  const Call& call(const Instruction& instruction) const { return calls[instruction.index]; }
  Assembly& assembly(const Instruction& instruction) { return assemblies[instruction.index]; }
  const Assembly& assembly(const Instruction& instruction) const {
    return assemblies[instruction.index];
  }

  BlockId add_block() { return blocks.add({}); }
  Value add_parameter(BlockId block, Type type) {
    const Value value = values.add({.op = Op::parameter, .type = type});
    blocks[block].parameters.push_back(value);
    return value;
  }
  Value append(BlockId block, const Instruction& instruction) {
    const Value value = values.add(instruction);
    blocks[block].instructions.push_back(value);
    return value;
  }

  Value constant(Type type, uint64_t bits) {
    bits &= low_bits(width_of(type));
    return values.add({.op = Op::constant,
                       .type = type,
                       .offset = static_cast<int32_t>(bits),
                       .index = static_cast<uint32_t>(bits >> 32)});
  }
  Value undefined() { return values.add({.op = Op::undefined, .type = Type::i64}); }
  Value address_of(SlotId slot) {
    return values.add({.op = Op::slot_address, .type = Type::ptr, .index = slot.index()});
  }
  Value address_of(SymbolId symbol) {
    return values.add({.op = Op::symbol_address, .type = Type::ptr, .index = symbol.index()});
  }
};

// Calls `visit` with each operand of an instruction, by reference if both are mutable. The
// arguments of a terminator's edges are not among them.
template <class AnyFunction, class AnyInstruction, class Visit>
void for_each_operand(AnyFunction& function, AnyInstruction& instruction, Visit visit) {
  if (instruction.a) visit(instruction.a);
  if (instruction.b) visit(instruction.b);
  if (instruction.c) visit(instruction.c);
  if (instruction.op == Op::call) {
    for (auto& argument : function.call(instruction).arguments) visit(argument.value);
  } else if (is_assembly(instruction.op)) {
    for (auto& input : function.assembly(instruction).inputs) {
      if (input) visit(input);
    }
  }
}

// Calls `visit` with each Op::result value that an instruction defines.
template <class Visit>
void for_each_result(const Function& function, const Instruction& instruction, Visit visit) {
  if (instruction.op == Op::call) {
    if (const Value second = function.call(instruction).second_result) visit(second);
  } else if (is_assembly(instruction.op)) {
    for (const Value output : function.assembly(instruction).outputs) {
      if (output) visit(output);
    }
  }
}

// Calls `visit` with every use of a value in a block, edge arguments included.
template <class AnyFunction, class Visit>
void for_each_use(AnyFunction& function, BlockId block, Visit visit) {
  for (const Value value : function[block].instructions) {
    for_each_operand(function, function[value], visit);
  }
  for (auto& edge : function[block].successors) {
    for (auto& argument : edge.arguments) visit(argument);
  }
}

}  // namespace osmia::ir
