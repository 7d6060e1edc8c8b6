#pragma once

#include "syntax/check/context.h"

// Expressions that name or reach an object, or ask about one.
namespace osmia::syntax {

const Expr* make_identifier(Context& context, Location at, Name name);
const Expr* make_reference(Context& context, Location at, Declaration& declaration);
const Expr* make_dereference(Context& context, Location at, const Expr* pointer);
const Expr* make_address_of(Context& context, Location at, const Expr* operand);
const Expr* make_subscript(Context& context, Location at, const Expr* base, const Expr* index);
const Expr* make_member_access(Context& context, Location at, const Expr* base, bool is_arrow,
                               Name name);

// The member that has this name, or the anonymous member that contains it.
const types::Member* find_member(Context& context, const types::RecordType& record, Name name);
void report_missing_member(Context& context, Location at, const Type* record, Name name);

// Reports a pointer type on which there can be no arithmetic.
bool require_stride(Context& context, Location at, const Type* pointer);

enum class Measure : uint8_t { size, alignment, count };
const Expr* measure(Context& context, Location at, Measure what, const Type* type);
const Expr* measure(Context& context, Location at, Measure what, const Expr* operand);

// Follows the member designator of __builtin_offsetof.
class OffsetBuilder {
 public:
  OffsetBuilder(Context& context, Location at, const Type* type);

  void add_member(Location at, Name name);
  void add_index(Location at, const Expr* index);
  const Expr* result() const { return offset_; }

 private:
  void add(Location at, const Expr* bytes);

  Context& context_;
  const Type* type_;
  const Expr* offset_;
};

}  // namespace osmia::syntax
