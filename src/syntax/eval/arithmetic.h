#pragma once

#include <optional>
#include <span>
#include <string>

#include "syntax/ast/expression.h"

// Operations on the values of constants. An integer is held extended to 128 bits as its type asks.
namespace osmia::syntax {

UInt128 extend(UInt128 value, unsigned bits, bool is_signed);
// `value` converted to an integer or pointer type.
UInt128 wrap(UInt128 value, const types::Type* type);

inline bool is_negative(UInt128 value, const types::Type* type) {
  return type->is_signed() && static_cast<Int128>(value) < 0;
}
inline bool is_less(UInt128 a, UInt128 b, const types::Type* type) {
  return type->is_signed() ? static_cast<Int128>(a) < static_cast<Int128>(b) : a < b;
}
// Whether a value of type `from` is unchanged by conversion to `to`.
bool is_representable(UInt128 value, const types::Type* from, const types::Type* to);
std::string to_decimal(UInt128 value, const types::Type* type);

// `type` is that of the operands. Division by zero and a shift by too much give nothing.
std::optional<UInt128> apply(BinaryOp op, UInt128 a, UInt128 b, const types::Type* type);
// A comparison gives 0 or 1.
double apply(BinaryOp op, double a, double b);
// For the builtins from byte_swap to parity. `type` is that of the first argument.
std::optional<UInt128> apply(Builtin builtin, UInt128 x, UInt128 count, const types::Type* type);

double round_to(double value, const types::Type* type);
double to_floating(UInt128 value, const types::Type* from, const types::Type* to);
// Saturates where C leaves the result undefined.
UInt128 to_integer(double value, const types::Type* to);

}  // namespace osmia::syntax
