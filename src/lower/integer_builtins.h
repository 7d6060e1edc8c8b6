#pragma once

// The builtins that only compute, as arithmetic without branches.

#include "lower/scalar.h"
#include "types/type_table.h"

namespace osmia::lower {

struct TypedScalar {
  const Type* type;
  Scalar value;
};

// From Builtin::byte_swap to Builtin::parity. `count` is a rotation's.
Scalar compute_bits(Builder& builder, syntax::Builtin builtin, TypedScalar operand, Value count);

struct Checked {
  Scalar wrapped;
  Value overflows;
};

// Adds, subtracts or multiplies exactly, and converts the answer to `result`.
Checked compute_checked(Builder& builder, const types::TypeTable& types, BinaryOp op,
                        TypedScalar left, TypedScalar right, const Type* result);

}  // namespace osmia::lower
