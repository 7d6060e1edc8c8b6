#pragma once

// How arguments and results travel. It depends on types alone, so that a call through a pointer
// agrees with whatever function it turns out to call.

#include <optional>
#include <string>

#include "ir/module.h"
#include "lower/lower.h"
#include "lower/scalar.h"

namespace osmia::lower {

// One register's share of a record or a 128-bit integer.
struct Share {
  uint64_t start;
  unsigned size;
  ir::Type type;
};

inline bool is_passed_by_pointer(const Type* type) { return type->size() > 16; }
inline bool is_split(const Type* type) { return !type->is_scalar() || is_wide(type); }

// For an argument, or a result that is not returned through a pointer.
unsigned register_count(const Type* type);
Share share_of(const Type* type, unsigned index);

// The caller passes the result's address before the arguments.
bool is_returned_by_pointer(const Type* result, const target::Target& target);

// The type in which a definition's parameter arrives.
const Type* passed_type(const syntax::Function& definition, std::size_t index);
ir::Signature signature_of(const syntax::Function& function, const Environment& environment);

// Why code from another file could not agree on this signature, and what to do about it.
std::optional<std::string> linkage_problem(const syntax::Function& function,
                                           const target::Target& target);

}  // namespace osmia::lower
