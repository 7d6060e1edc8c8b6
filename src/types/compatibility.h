#pragma once

#include "types/type.h"

namespace osmia::types {

class TypeTable;

// C17 6.2.7. The error type is compatible with everything.
bool are_compatible(const Type* a, const Type* b);
// The same, without regard to the outermost qualifiers.
bool are_compatible_unqualified(const Type* a, const Type* b);
// Whether the two differ only in typedefs and tags.
bool are_same(const Type* a, const Type* b);

// The type that has all that is known of two compatible types. It is `preferred` where it can be.
const Type* composite(TypeTable& table, const Type* preferred, const Type* other);

}  // namespace osmia::types
