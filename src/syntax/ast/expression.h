#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/location.h"
#include "syntax/ast/node.h"
#include "types/core_relocation.h"
#include "types/type.h"

namespace osmia::syntax {

struct Block;
struct Function;
struct Initializer;
struct Variable;

// Parentheses, sizeof, _Generic, __builtin_choose_expr and the like leave no node, and operations
// on constants have been folded.
enum class ExprKind : uint8_t {
  integer_constant,
  floating_constant,
  string_literal,
  variable,
  function,
  compound_literal,
  dereference,
  subscript,
  member,
  address_of,
  cast,
  unary,
  binary,
  logical,
  comma,
  conditional,
  assign,
  compound_assign,
  call,
  builtin,
  atomic,
  core_constant,
  statement,
  unsupported,
  error,  // only after an error was reported
};

// An lvalue designates an object, and is read only by a `load` cast. Its type's qualifiers say
// whether accesses are volatile or atomic, and in which address space.
// A "condition" has any scalar type, and holds if it is not zero.
struct Expr : Node<ExprKind> {
  bool is_lvalue : 1 = false;
  bool is_parenthesized : 1 = false;
  bool has_side_effects : 1 = false;
  uint16_t depth = 1;
  Location location;  // of the operator, if there is one
  const types::Type* type = nullptr;
};

// An integer constant expression.
struct IntegerConstant : Expr {
  static constexpr ExprKind node_kind = ExprKind::integer_constant;
  enum class Origin : uint8_t { literal, character, enumerator, size, folded };

  UInt128 value = 0;  // extended to 128 bits as its type asks
  Origin origin = Origin::folded;
  uint32_t position = 0;  // of an enumerator in its enum
  const types::EnumType* enumeration = nullptr;
};

struct FloatingConstant : Expr {
  static constexpr ExprKind node_kind = ExprKind::floating_constant;
  double value = 0;  // already rounded, if the type is float
};

// An lvalue of array type; also __func__.
struct StringLiteral : Expr {
  static constexpr ExprKind node_kind = ExprKind::string_literal;
  std::string_view bytes;  // in the target's byte order, with the terminator
};

// An lvalue.
struct VariableRef : Expr {
  static constexpr ExprKind node_kind = ExprKind::variable;
  Variable* variable = nullptr;
};

// Occurs only under `address_of`, which is also how a function decays.
struct FunctionRef : Expr {
  static constexpr ExprKind node_kind = ExprKind::function;
  Function* function = nullptr;
};

// An lvalue. An automatic `variable` is one of its block's locals, and its initializer runs here.
// A cast to a union is a load of one of these.
struct CompoundLiteral : Expr {
  static constexpr ExprKind node_kind = ExprKind::compound_literal;
  Variable* variable = nullptr;
};

// `*pointer`: an lvalue, though its type may be void or a function.
struct Dereference : Expr {
  static constexpr ExprKind node_kind = ExprKind::dereference;
  const Expr* pointer = nullptr;
};

// `pointer[index]`: an lvalue. An array appears under a `decay` cast. `index` is 64 bits wide.
struct Subscript : Expr {
  static constexpr ExprKind node_kind = ExprKind::subscript;
  const Expr* pointer = nullptr;
  const Expr* index = nullptr;
};

// `base.member`, one step at a time: an anonymous struct or union is a step of its own, and `p->m`
// is `(*p).m`. It is an lvalue if `base` is; else `base` is a record's value, as from a call.
struct MemberAccess : Expr {
  static constexpr ExprKind node_kind = ExprKind::member;
  const Expr* base = nullptr;
  const types::Member* member = nullptr;  // one of base->type->record()->members()
};

// `&operand`, for an lvalue that is no bit-field, or a function.
struct AddressOf : Expr {
  static constexpr ExprKind node_kind = ExprKind::address_of;
  const Expr* operand = nullptr;
};

enum class CastKind : uint8_t {
  load,     // reads an lvalue of scalar or record type
  decay,    // an array to the address of its first element; `f().array` is not an lvalue
  convert,  // between any two scalar types. To _Bool it tests for zero; an integer is extended as
            // its own type asks. Between records, it changes nothing.
  discard,  // to void; the operand may be an lvalue that is not to be read
};

struct Cast : Expr {
  static constexpr ExprKind node_kind = ExprKind::cast;
  CastKind cast = CastKind::convert;
  bool is_explicit = false;
  const Expr* operand = nullptr;
};

enum class UnaryOp : uint8_t {
  negate,       // the operand has the result's type
  complement,   // the same
  logical_not,  // the operand is a condition; the result an int
};

struct Unary : Expr {
  static constexpr ExprKind node_kind = ExprKind::unary;
  UnaryOp op = UnaryOp::negate;
  const Expr* operand = nullptr;
};

enum class BinaryOp : uint8_t {
  // Both operands have the result's type: an integer of at least 32 bits, or a floating type.
  add,
  subtract,
  multiply,
  divide,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  // The count has the result's type too.
  shift_left,
  shift_right,
  // Both operands have one arithmetic type, or are pointers. The result is an int.
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  // A pointer, and a 64-bit count of elements of pointee()->size() bytes.
  pointer_add,
  pointer_subtract,
  // Two pointers; the result is a long, in elements.
  pointer_difference,
};

constexpr bool is_comparison(BinaryOp op) {
  return op >= BinaryOp::equal && op <= BinaryOp::greater_equal;
}

struct Binary : Expr {
  static constexpr ExprKind node_kind = ExprKind::binary;
  BinaryOp op = BinaryOp::add;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

// `&&` or `||` of two conditions; an int.
struct Logical : Expr {
  static constexpr ExprKind node_kind = ExprKind::logical;
  bool is_and = false;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

// Neither operand is an lvalue.
struct Comma : Expr {
  static constexpr ExprKind node_kind = ExprKind::comma;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

// Both arms have the result's type, which may be void or a record. In `a ?: b`, `if_true` is null:
// the result is then the condition's value, converted.
struct Conditional : Expr {
  static constexpr ExprKind node_kind = ExprKind::conditional;
  const Expr* condition = nullptr;
  const Expr* if_true = nullptr;
  const Expr* if_false = nullptr;
};

// `value` has the target's type. The result is what was stored: for a bit-field, cut to its width.
struct Assign : Expr {
  static constexpr ExprKind node_kind = ExprKind::assign;
  const Expr* target = nullptr;
  const Expr* value = nullptr;
};

// `target op= value`, and `++` and `--` with a value of 1. Evaluates `value`, then loads the
// target, converts it to `computation_type`, applies `op` as in Binary, converts back and stores.
struct CompoundAssign : Expr {
  static constexpr ExprKind node_kind = ExprKind::compound_assign;
  BinaryOp op = BinaryOp::add;
  bool yields_old_value = false;  // postfix
  const types::Type* computation_type = nullptr;
  const Expr* target = nullptr;
  const Expr* value = nullptr;
};

// `callee` is a pointer to a function. Arguments are converted to the parameters' types, or
// promoted where there is no prototype; then they may differ from the definition's parameters.
struct Call : Expr {
  static constexpr ExprKind node_kind = ExprKind::call;
  bool is_nomerge = false;  // by the function, the pointer variable or an enclosing statement
  bool is_noinline = false;
  bool is_always_inline = false;  // these two by an enclosing statement only
  const Expr* callee = nullptr;
  const Function* function = nullptr;  // if the callee names one
  std::span<const Expr* const> arguments;
};

// Arguments are listed for each. `x` is an integer of any size.
enum class Builtin : uint8_t {
  expect,       // (long value, long expected)
  constant_p,   // (scalar e): e has no side effects, and is not a constant yet. An int.
  trap,         // ()
  unreachable,  // ()

  byte_swap,             // (x), of the result's type
  bit_reverse,           // (x), of the result's type
  rotate_left,           // (x, count), both of the result's type
  rotate_right,          // the same
  absolute,              // (x), of the result's type
  count_leading_zeros,   // (x); this and the next five give an int
  count_trailing_zeros,  // (x)
  count_sign_bits,       // (x): clrsb
  find_first_set,        // (x)
  population_count,      // (x)
  parity,                // (x)

  // (a, b, T *result): three integer types that may all differ. A _Bool: the exact result did not
  // fit T.
  add_overflow,
  subtract_overflow,
  multiply_overflow,

  // Pointers keep the types that they were written with, which tell their alignment and address
  // space. Sizes are unsigned long. The first three give `to`, unless their type is void.
  memcpy,   // (to, from, size)
  memmove,  // (to, from, size)
  memset,   // (to, int byte, size)
  memcmp,   // (a, b, size); also bcmp
  strlen,   // (s)
  strcmp,   // (a, b)
  strncmp,  // (a, b, size)

  preserve_access_index,  // (e): the value of e, with every access in it relocated
  preserve_field_info,    // (lvalue, IntegerConstant CoreKind): a MemberAccess or Subscript
};

struct BuiltinCall : Expr {
  static constexpr ExprKind node_kind = ExprKind::builtin;
  Builtin builtin = Builtin::trap;
  std::span<const Expr* const> arguments;
  // For the memory and string builtins: the function of that name, if the program declares one.
  // It can be called where the builtin cannot be expanded.
  const Function* library_function = nullptr;
};

// Numbered as __ATOMIC_RELAXED and its kin.
enum class MemoryOrder : uint8_t {
  relaxed,
  consume,
  acquire,
  release,
  acquire_release,
  sequential
};

enum class AtomicOp : uint8_t {
  load,
  store,
  exchange,
  // These give the old value, or the new one if `yields_new_value`.
  add,
  subtract,
  bit_and,
  bit_or,
  bit_xor,
  nand,
  minimum,
  maximum,
  compare_and_swap,       // `expected` is a value; gives the old value
  compare_and_swap_test,  // `expected` is a value; gives a _Bool
  compare_exchange,       // `expected` points to the value, and gets the old one; gives a _Bool
  fence,                  // no operands
  signal_fence,           // no operands; only the compiler is held back
};

// Every __sync, __atomic and __c11_atomic builtin. The object is an integer or a pointer, and
// `value` has its type. What is added to a pointer is a long, in bytes.
struct Atomic : Expr {
  static constexpr ExprKind node_kind = ExprKind::atomic;
  AtomicOp op = AtomicOp::load;
  MemoryOrder order = MemoryOrder::sequential;
  bool yields_new_value = false;
  const Expr* pointer = nullptr;
  const Expr* expected = nullptr;
  const Expr* value = nullptr;
};

// __builtin_preserve_type_info, __builtin_preserve_enum_value or __builtin_btf_type_id.
struct CoreConstant : Expr {
  static constexpr ExprKind node_kind = ExprKind::core_constant;
  types::CoreRelocation relocation{};
};

// `({ ... })`. `result` is the last statement, taken out of `block`. It is evaluated inside the
// block's scope, before its cleanups. It is null if the type is void.
struct StatementExpr : Expr {
  static constexpr ExprKind node_kind = ExprKind::statement;
  const Block* block = nullptr;
  const Expr* result = nullptr;
};

// Valid C that BPF cannot run, such as va_arg or alloca. An error unless it is dead code.
struct Unsupported : Expr {
  static constexpr ExprKind node_kind = ExprKind::unsupported;
  std::string_view message;  // the whole error
};

}  // namespace osmia::syntax
