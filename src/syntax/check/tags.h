#pragma once

#include "syntax/check/context.h"

// The names of structs, unions and enums (C17 6.7.2.3).
namespace osmia::syntax {

enum class TagKind : uint8_t { struct_, union_, enum_ };

enum class TagUse : uint8_t {
  reference,    // struct s *p;
  declaration,  // struct s;
  definition,   // struct s { ... }
};

struct Tag {
  Type* type;
  bool is_new = false;
  // C23 lets a definition be repeated. `type` is then a stand-in, to be compared with this.
  const Type* repeats = nullptr;
};

Binding tag_binding(Type* type, Location at);

// Finds or declares a tag. After an error, the result is a new type that has no binding.
Tag resolve_tag(Context& context, Location at, TagKind kind, Name name, TagUse use);

// The type that a finished definition stands for.
const Type* finish_tag(Context& context, Location at, const Tag& tag);

}  // namespace osmia::syntax
