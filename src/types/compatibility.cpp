#include "types/compatibility.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "types/type_table.h"

namespace osmia::types {
namespace {

bool is_changed_by_promotion(const Type* type) {
  return (type->is_integer() || type->is_floating()) &&
         type->size() < (type->is_floating() ? 8U : 4U);
}

bool has_known_length(const ArrayType& array) {
  return array.is_complete() && !array.has_variable_length();
}

class Comparison {
 public:
  explicit Comparison(bool is_exact) : is_exact_(is_exact) {}

  bool match(const Type* a, const Type* b) {
    return (a->qualifiers() == b->qualifiers() || a->is_error() || b->is_error()) &&
           match_unqualified(a, b);
  }

  bool match_unqualified(const Type* a, const Type* b) {
    a = a->canonical();
    b = b->canonical();
    if (a == b || a->is_error() || b->is_error()) return true;
    if (a->kind() != b->kind()) {
      return !is_exact_ && a->is_integer() && b->is_integer() && a->integer() == b->integer();
    }
    switch (a->kind()) {
      case TypeKind::pointer:
        return a->is_nullptr() == b->is_nullptr() && match(a->pointee(), b->pointee());
      case TypeKind::array: return match_arrays(*a->array(), *b->array());
      case TypeKind::function: return match_functions(*a->function(), *b->function());
      case TypeKind::unsupported: return to_string(a) == to_string(b);
      default: return false;
    }
  }

 private:
  bool match_arrays(const ArrayType& a, const ArrayType& b) {
    if (is_exact_ && a.is_complete() != b.is_complete()) return false;
    if (has_known_length(a) && has_known_length(b) && a.length() != b.length()) return false;
    return match_unqualified(a.element(), b.element());
  }

  bool match_functions(const FunctionType& a, const FunctionType& b) {
    // Prototypes can share parts, and a pair that was seen before has matched.
    if (++function_count_ > 16 && !seen_.emplace(&a, &b).second) return true;
    if (!match_unqualified(a.result(), b.result())) return false;
    if (a.has_prototype() && b.has_prototype()) {
      return a.is_variadic() == b.is_variadic() && match_parameters(a, b);
    }
    if (a.has_prototype() == b.has_prototype()) return true;
    const FunctionType& prototype = a.has_prototype() ? a : b;
    const FunctionType& old_style = a.has_prototype() ? b : a;
    if (is_exact_) return false;
    if (!old_style.parameters().empty()) return match_parameters(a, b);
    const auto parameters = prototype.parameters();
    return !prototype.is_variadic() &&
           std::none_of(parameters.begin(), parameters.end(), is_changed_by_promotion);
  }

  bool match_parameters(const FunctionType& a, const FunctionType& b) {
    return std::equal(a.parameters().begin(), a.parameters().end(), b.parameters().begin(),
                      b.parameters().end(),
                      [this](const Type* x, const Type* y) { return match_parameter(x, y); });
  }

  bool match_parameter(const Type* a, const Type* b) {
    return match_unqualified(a, b) || (!is_exact_ && (is_member_of(a, b) || is_member_of(b, a)));
  }

  bool is_member_of(const Type* type, const Type* transparent_union) {
    const RecordType* record = transparent_union->record();
    return record && record->is_transparent_union &&
           std::any_of(record->members().begin(), record->members().end(),
                       [&](const Member& member) { return match_unqualified(member.type, type); });
  }

  bool is_exact_;
  unsigned function_count_ = 0;
  std::set<std::pair<const Type*, const Type*>> seen_;
};

// Parameters are taken whole from one side: nothing at a call depends on their finer points.
const Type* composite_function(TypeTable& table, const Type* preferred, const FunctionType& other) {
  const FunctionType& first = *preferred->function();
  const bool other_knows_more =
      !first.has_prototype() && (other.has_prototype() || first.parameters().empty());
  const FunctionType& source = other_knows_more ? other : first;
  const Type* result = composite(table, first.result(), other.result());
  if (&source == &first && result == first.result()) return preferred;
  return table.function(result, source.parameters(), source.flags());
}

}  // namespace

bool are_compatible(const Type* a, const Type* b) {
  return a == b || Comparison(false).match(a, b);
}

bool are_compatible_unqualified(const Type* a, const Type* b) {
  return a->canonical() == b->canonical() || Comparison(false).match_unqualified(a, b);
}

bool are_same(const Type* a, const Type* b) { return a == b || Comparison(true).match(a, b); }

const Type* composite(TypeTable& table, const Type* preferred, const Type* other) {
  if (preferred->canonical() == other->canonical() || !other->is(preferred->canonical()->kind())) {
    return preferred;
  }
  if (preferred->is_function()) return composite_function(table, preferred, *other->function());
  if (preferred->is_pointer()) {
    const Type* pointee = composite(table, preferred->pointee(), other->pointee());
    if (pointee == preferred->pointee()) return preferred;
    return table.qualified(table.pointer_to(pointee), preferred->qualifiers());
  }
  if (preferred->is_array() && !has_known_length(*preferred->array()) &&
      has_known_length(*other->array())) {
    return table.array_of(table.element_of(preferred), other->array()->length());
  }
  return preferred;
}

}  // namespace osmia::types
