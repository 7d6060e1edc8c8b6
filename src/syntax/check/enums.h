#pragma once

#include "syntax/check/attributes.h"
#include "syntax/check/context.h"
#include "syntax/check/scratch.h"

namespace osmia::syntax {

// Gives an enum the underlying type that follows its name.
void fix_underlying_type(Context& context, Location at, types::EnumType& type,
                         const Type* underlying);

const Expr* make_enumerator(Context& context, Location at, const Binding& binding);

// Declares the enumerators of an enum (C23 6.7.2.2), and completes its type.
class EnumBuilder {
 public:
  // The enumerators of a `repeated` definition are declared already.
  EnumBuilder(Context& context, types::EnumType& type, bool is_repeated);

  void add(Location at, Name name, UInt128 value, const Type* type, Attributes attributes);
  // Adds an enumerator that is one more than the last.
  void add_next(Location at, Name name, Attributes attributes);
  void finish(Attributes attributes);

 private:
  friend const Expr* make_enumerator(Context& context, Location at, const Binding& binding);

  const Type* type_of(uint32_t position) const;
  const Type* best_type(bool is_packed) const;

  Context& context_;
  types::EnumType& type_;
  bool is_repeated_;
  EnumBuilder* outer_;
  ScopedValue<EnumBuilder*> is_open_;
  ScratchList<types::Enumerator> enumerators_;
  std::size_t start_;  // in Context::enumerator_stack
  // By position, for the few that are not ints while the enum is incomplete.
  std::unordered_map<uint32_t, const Type*> other_types_;
  Int128 last_ = -1;
  const Type* last_type_;
  Int128 lowest_ = 0;
  Int128 highest_ = 0;
};

}  // namespace osmia::syntax
