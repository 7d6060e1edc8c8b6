#pragma once

// C's operators and conversions, on values in registers.

#include "lower/builder.h"
#include "syntax/ast/expression.h"
#include "types/type.h"

namespace osmia::lower {

using syntax::BinaryOp;
using syntax::UInt128;
using types::Type;

// A value of a scalar type; void has none. A char or short is extended to 32 bits, the upper half
// of any type up to 32 bits is unknown, and a floating-point number is its bits.
struct Scalar {
  Value low;
  Value high;  // only of a 128-bit integer
};

inline bool is_wide(const Type* type) { return type->size() == 16 && type->is_integer(); }
inline uint32_t address_space_of(const Type* type) { return type->qualifiers().address_space; }

constexpr ir::Type integer_type(uint64_t size) { return size > 4 ? ir::Type::i64 : ir::Type::i32; }
// The type of each register that holds the scalar.
inline ir::Type register_type(const Type* type) {
  return type->is_pointer() ? ir::Type::ptr : integer_type(type->size());
}

Scalar integer_constant(Builder& builder, const Type* type, UInt128 value);
Scalar floating_constant(Builder& builder, const Type* type, double value);
Scalar undefined(Builder& builder, const Type* type);

// Makes a value of an integer type from its low bytes.
Value normalize(Builder& builder, const Type* type, Value value);
Scalar convert(Builder& builder, Scalar value, const Type* from, const Type* to);

Scalar negate(Builder& builder, const Type* type, Scalar value);
Scalar complement(Builder& builder, const Type* type, Scalar value);
// Any operator but a comparison. `type` is that of the left operand.
Scalar arithmetic(Builder& builder, BinaryOp op, const Type* type, Scalar left, Scalar right);
Test compare(Builder& builder, BinaryOp op, const Type* type, Scalar left, Scalar right);
Test is_nonzero(Builder& builder, const Type* type, Scalar value);

// A block at which several paths meet, each with a value of one type.
class Merge {
 public:
  Merge(Builder& builder, const Type* type);

  void arrive_with(Scalar value);
  // Continues in the block.
  Scalar finish();

 private:
  Builder& builder_;
  BlockId block_;
  Scalar result_;
};

}  // namespace osmia::lower
