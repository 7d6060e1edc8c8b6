#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/location.h"
#include "support/name.h"
#include "syntax/ast/node.h"

namespace osmia::syntax {

struct Expr;
struct Variable;

enum class StmtKind : uint8_t {
  expression,
  declaration,
  block,
  if_,
  loop,
  switch_,
  label,
  jump,
  return_,
  asm_,
};

// An empty statement is an empty Block.
struct Stmt : Node<StmtKind> {
  Location location;
};

// `value` is not an lvalue.
struct ExpressionStmt : Stmt {
  static constexpr StmtKind node_kind = StmtKind::expression;
  const Expr* value = nullptr;
};

// Where an automatic variable is declared: its initializer, if it has one, runs here.
struct DeclarationStmt : Stmt {
  static constexpr StmtKind node_kind = StmtKind::declaration;
  const Variable* variable = nullptr;
};

// Running off its end runs the cleanups of `locals`, last first. A jump may enter a block anywhere,
// but never past a variable that has a cleanup.
struct Block : Stmt {
  static constexpr StmtKind node_kind = StmtKind::block;
  Location end;
  std::span<const Stmt* const> statements;
  std::span<const Variable* const> locals;  // automatic ones, with compound literals
};

// `if`, with every `else if` that follows it.
struct If : Stmt {
  static constexpr StmtKind node_kind = StmtKind::if_;
  struct Arm {
    const Expr* condition;
    const Stmt* body;
  };
  std::span<const Arm> arms;
  const Stmt* otherwise = nullptr;
};

// A place that a jump can go to: a named label, a `case`, or where `break` and `continue` lead.
struct Label {
  uint32_t index = 0;  // below Function::label_count
  Location location;
  Name name;  // only a named label has one
  bool is_used = false;
  bool is_target_of_backward_jump = false;
};

struct Unroll {
  enum class Kind : uint8_t {
    unspecified,
    disable,  // nounroll, unroll(disable), or a count of 1
    enable,   // a bare `#pragma unroll`, or unroll(enable)
    full,     // unroll(full)
    count,
  };
  Kind kind = Kind::unspecified;
  uint32_t count = 0;
  Location location;
};

// `while`, `do` and `for`. The first clause of a `for` precedes it, in a Block around both.
struct Loop : Stmt {
  static constexpr StmtKind node_kind = StmtKind::loop;
  bool tests_first = true;          // false for `do`
  const Expr* condition = nullptr;  // null is "for ever"
  const Expr* step = nullptr;
  const Stmt* body = nullptr;
  const Label* continue_label = nullptr;  // after the body
  const Label* break_label = nullptr;     // after the loop
  Unroll unroll;
};

struct Switch : Stmt {
  static constexpr StmtKind node_kind = StmtKind::switch_;
  struct Case {
    UInt128 low, high;  // inclusive, and extended as the type of `value` asks
    const Label* label;
  };
  const Expr* value = nullptr;  // an integer of at least 32 bits
  const Stmt* body = nullptr;
  std::span<const Case> cases;  // disjoint, and ascending in the type of `value`
  const Label* default_label = nullptr;
  const Label* break_label = nullptr;  // after the switch
};

// Places a named label, a `case` or a `default`. What it labels is simply the next statement.
struct LabelStmt : Stmt {
  static constexpr StmtKind node_kind = StmtKind::label;
  const Label* label = nullptr;
};

// The variables whose scopes a jump leaves, in the order that their cleanups run.
using Cleanups = std::span<const Variable* const>;

// `goto`, `break` or `continue`.
struct Jump : Stmt {
  static constexpr StmtKind node_kind = StmtKind::jump;
  const Label* target = nullptr;
  Cleanups cleanups;
};

// `value` has the function's result type, even if that is void. It may be null in any function.
// It is evaluated before the cleanups.
struct Return : Stmt {
  static constexpr StmtKind node_kind = StmtKind::return_;
  const Expr* value = nullptr;
  Cleanups cleanups;
};

struct AsmOperand {
  // An output is an lvalue. So is an input that allows only memory. An input that allows an
  // immediate, and can be evaluated, is an IntegerConstant.
  const Expr* value = nullptr;
  bool is_read_write = false;     // '+'
  bool is_early_clobber = false;  // '&'
  bool allows_register = false;
  bool allows_memory = false;
  bool allows_immediate = false;
  bool is_subregister = false;  // 'w'
  int8_t fixed_register = -1;   // the operand is a `register ... asm("r7")` variable
  int16_t tied_output = -1;     // a matching constraint, such as "0"
};

struct Asm : Stmt {
  static constexpr StmtKind node_kind = StmtKind::asm_;
  // Every '%' starts one of `%%`, `%=`, `%N` or `%xN`, where x is a modifier letter. N is valid,
  // and counts outputs, then inputs, then labels. Names have become numbers. A digit that follows
  // an operand is kept apart from it by writing the operand as `%{N}` or `%x{N}`.
  std::string_view text;
  Location text_location;
  bool is_volatile = false;  // also if it has no outputs, or has labels
  bool clobbers_memory = false;
  uint16_t clobbered_registers = 0;  // bit N is rN
  std::span<const AsmOperand> outputs;
  std::span<const AsmOperand> inputs;
  std::span<const Label* const> labels;  // asm goto; no cleanups lie on the way
};

}  // namespace osmia::syntax
