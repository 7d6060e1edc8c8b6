#pragma once

#include <cstdint>

#include "support/id.h"
#include "support/location.h"

namespace osmia::ir {

// An instruction, and the 64-bit register value that it yields.
using Value = Id<struct ValueTag>;
using BlockId = Id<struct BlockTag>;
using SlotId = Id<struct SlotTag>;
using ScopeId = Id<struct ScopeTag>;
using SymbolId = Id<struct SymbolTag>;
using RelocationId = Id<struct RelocationTag>;

// The width at which an instruction works. Every value fills a register, and any value may be any
// operand, so truncation needs no instruction. As in BPF, an i32 operation reads the low halves of
// its operands and clears the upper half of its result. An i32 block parameter or call result has
// an unknown upper half. `ptr` is 64 bits wide, and marks what the verifier may take for a pointer.
enum class Type : uint8_t { none, i32, i64, ptr };

enum class Op : uint8_t {
  // Floating values are in no block and may be used anywhere. Equal ones may be distinct values.
  constant,        // bits(); zero-extended if the type is i32
  undefined,       // the value of a variable that was never set
  slot_address,    // of slot()
  symbol_address,  // of symbol()

  // Values that are listed elsewhere than among a block's instructions.
  parameter,  // of a block; those of the entry block are the function's
  result,     // an output of the asm `a`, or the second result of the call `a`

  // Arithmetic on a and b, with BPF's meaning: shift counts wrap, x / 0 is 0 and x % 0 is x.
  add,
  sub,
  mul,
  unsigned_divide,
  unsigned_remainder,
  signed_divide,
  signed_remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  signed_shift_right,
  negate,       // of a
  zero_extend,  // the low `size` bytes of a
  sign_extend,  // the low `size` bytes of a, to the width of the type
  byte_swap,    // the low `size` bytes of a, zero-extended
  compare,      // 1 if `a condition b` holds at the width of the type, else 0
  // Casts the pointer a from address space `offset` to address space `index`.
  cast_address_space,
  // Whether a is known at compile time.
  is_constant,
  // FloatingOp `index` on the bits of a and b. It is an error unless it folds or is dead.
  floating,

  // CO-RE. The loader makes these invalid when a field is missing: they never move above a branch.
  relocated,      // the value of relocation()
  field_address,  // a plus the value of relocation()

  // Memory: `size` bytes at a + offset, which is aligned to `alignment`. A load or store that has a
  // relocation() is at a plus that value instead.
  load,   // zero-extends
  store,  // of b
  // Each yields the old contents, zero-extended.
  atomic_add,  // of b
  atomic_and,
  atomic_or,
  atomic_xor,
  atomic_exchange,
  atomic_compare_exchange,  // stores b if the contents equal c
  // These two have no offset, and `alignment` holds for both of their pointers.
  copy,  // c bytes from b to a
  fill,  // c bytes at a with the low byte of b
  // The legacy load of `size` bytes at offset b of the packet of context a.
  packet_load,

  call,      // of a, with Function::call(): a symbol's address, a helper's number or a pointer
  assembly,  // Function::assembly()
  // An error, with Function::messages[index], unless it is dead. It may use a and b, and without
  // the volatile flag it is dead once its value is unused.
  unsupported,
  // Marks a run of site `index` for -fprofile-fields. It touches no memory, but it is never removed
  // or moved across a branch. It is gone before code generation.
  count,

  // Terminators. Their edges are the block's successors.
  jump,
  branch,         // to the first successor if `a condition b` holds, else to the second
  assembly_goto,  // Function::assembly(); falls through to the first successor
  return_,        // a, if any; and b, with Target::has_extended_calls
  unreachable,
};

enum class Condition : uint8_t {
  equal,
  not_equal,
  less,
  greater_equal,
  greater,
  less_equal,
  signed_less,
  signed_greater_equal,
  signed_greater,
  signed_less_equal,
  any_bits,  // (a & b) != 0
  no_bits,
};

// `size` is that of the floating-point operands, or for from_signed and from_unsigned that of the
// result. Integers are 64 bits wide, and comparisons yield 0 or 1.
enum class FloatingOp : uint8_t {
  add,
  sub,
  mul,
  divide,
  equal,
  less,
  less_equal,
  from_signed,
  from_unsigned,
  to_signed,
  to_unsigned,
  resize,  // float to double, or double to float
};

struct Flags {
  // An access that is never removed, moved, merged, split or resized.
  bool is_volatile : 1 = false;
  // An access that stays within the object that its base points to, as a member's does.
  bool in_bounds : 1 = false;
  // A volatile load that acquires, or store that releases.
  bool is_ordered : 1 = false;
  // An atomic operation that orders nothing, so that it need not fetch if its value is unused.
  bool is_relaxed : 1 = false;
  // A copy whose two ranges may overlap in part.
  bool may_overlap : 1 = false;
  // A call that stays a distinct instruction.
  bool no_merge : 1 = false;
  // A store that no verifier objects to, or learns less from, if its operand is an immediate.
  bool allows_immediate : 1 = false;
  // A signed sum or difference. If it overflows, comparisons of it may go either way.
  bool is_signed_sum : 1 = false;

  bool operator==(const Flags&) const = default;
};

struct Instruction {
  Op op = Op::undefined;
  Type type = Type::none;
  uint8_t size = 0;
  uint8_t alignment = 0;  // in bytes, at most 8
  Condition condition = Condition::equal;
  Flags flags;
  Value a, b, c;
  int32_t offset = 0;
  uint32_t index = no_index;  // into the table that the operation names
  Location location;

  static constexpr uint32_t no_index = UINT32_MAX;

  uint64_t bits() const { return uint64_t{index} << 32 | static_cast<uint32_t>(offset); }
  SlotId slot() const { return SlotId(index); }
  SymbolId symbol() const { return SymbolId(index); }
  RelocationId relocation() const { return RelocationId(index); }
};
static_assert(sizeof(Instruction) == 32);

constexpr unsigned width_of(Type type) { return type == Type::i32 ? 32 : 64; }

constexpr bool is_floating(Op op) { return op <= Op::symbol_address; }
constexpr bool is_binary(Op op) { return op >= Op::add && op <= Op::signed_shift_right; }
constexpr bool is_atomic(Op op) {
  return op >= Op::atomic_add && op <= Op::atomic_compare_exchange;
}
constexpr bool is_assembly(Op op) { return op == Op::assembly || op == Op::assembly_goto; }
constexpr bool is_terminator(Op op) { return op >= Op::jump; }
// Its value depends on its operands alone.
constexpr bool is_pure(Op op) { return op >= Op::add && op <= Op::field_address; }
constexpr bool is_commutative(Op op) {
  return op == Op::add || op == Op::mul || (op >= Op::bit_and && op <= Op::bit_xor);
}

constexpr bool is_signed(Condition condition) {
  return condition >= Condition::signed_less && condition <= Condition::signed_less_equal;
}

// The condition that holds when this one does not. They are declared in pairs.
constexpr Condition inverse(Condition condition) {
  return static_cast<Condition>(static_cast<uint8_t>(condition) ^ 1);
}

// The condition that gives the same answer with the operands exchanged.
constexpr Condition mirrored(Condition condition) {
  using enum Condition;
  switch (condition) {
    case less: return greater;
    case greater: return less;
    case less_equal: return greater_equal;
    case greater_equal: return less_equal;
    case signed_less: return signed_greater;
    case signed_greater: return signed_less;
    case signed_less_equal: return signed_greater_equal;
    case signed_greater_equal: return signed_less_equal;
    default: return condition;
  }
}

}  // namespace osmia::ir
