#include "syntax/check/overloads.h"

#include <algorithm>

#include "syntax/check/conversions.h"
#include "syntax/check/declarations.h"
#include "types/compatibility.h"

namespace osmia::syntax {

using types::FunctionType;
using types::TypeKind;

namespace {

constexpr Error<Name> no_match{"no matching function for call to '{}'"};
constexpr Error<Name> ambiguous{"call to '{}' is ambiguous"};

// Writes parameter types as the Itanium C++ ABI does, which is how clang names overloads.
class Mangler {
 public:
  std::string parameters(const FunctionType& function) {
    std::string text;
    for (const Type* parameter : function.parameters()) text += mangle(parameter->canonical());
    if (function.is_variadic()) text += 'z';
    return text.empty() ? "v" : text;
  }

 private:
  std::string mangle(const Type* type) {
    const types::Qualifiers qualifiers = type->qualifiers();
    if (qualifiers.empty() || type->is_array()) {
      if (type->is(TypeKind::integer)) {
        return {"bcahstijlmxyno"[static_cast<int>(type->integer()->integer_kind())]};
      }
      if (type->is_floating()) return type->size() == 4 ? "f" : "d";
      if (type->is_void() || type->is_error()) return "v";
    }
    const auto found = std::find_if(seen_.begin(), seen_.end(),
                                    [&](const Type* each) { return are_same(each, type); });
    if (found == seen_.end()) {
      std::string text = spell(type);
      seen_.push_back(type);
      return text;
    }
    return found == seen_.begin() ? "S_" : format("S{:X}_", found - seen_.begin() - 1);
  }

  std::string spell(const Type* type) {
    const types::Qualifiers qualifiers = type->qualifiers();
    if (const types::ArrayType* array = type->array()) {
      return format("A{}_{}", array->length(), mangle(array->element()));
    }
    if (!qualifiers.empty()) {
      const std::string space = format("AS{}", uint32_t{qualifiers.address_space});
      return format("{}{}{}{}{}",
                    qualifiers.address_space ? format("U{}{}", space.size(), space) : "",
                    qualifiers.is_restrict ? "r" : "", qualifiers.is_volatile ? "V" : "",
                    qualifiers.is_const ? "K" : "", mangle(type->canonical()));
    }
    if (type->is_pointer()) return "P" + mangle(type->pointee());
    if (const FunctionType* function = type->function()) {
      const std::string result = mangle(function->result());
      return format("F{}{}E", result, parameters(*function));
    }
    Name name = type->is_record() ? type->record()->name
                : type->is_enum() ? type->enumeration()->name
                                  : Name();
    for (const Type* layer = type; !name && layer != layer->canonical(); layer = layer->inner()) {
      if (const auto* alias = layer->as<types::TypedefType>()) name = alias->name;
    }
    return format("{}{}", name.text().size(), name);
  }

  std::vector<const Type*> seen_;
};

// How well an argument suits a parameter; less is better.
enum class Match : uint8_t {
  exact,
  added_qualifier,
  promotion,
  conversion,
  c_conversion,
  ellipsis,
  none
};

Match match_pointers(const Type* from, const Type* to) {
  if (from->qualifiers().address_space != to->qualifiers().address_space) return Match::none;
  if ((from->qualifiers() | to->qualifiers()) != to->qualifiers()) return Match::c_conversion;
  if (are_compatible_unqualified(from, to)) {
    return from->qualifiers() == to->qualifiers() ? Match::exact : Match::added_qualifier;
  }
  return to->is_void() || from->is_void() ? Match::conversion : Match::c_conversion;
}

Match match(Context& context, const Expr* value, const Type* to) {
  const Type* from = value->type;
  if (from->canonical() == to->canonical()) return Match::exact;
  if (from->is_pointer() && to->is_pointer()) return match_pointers(from->pointee(), to->pointee());
  if (from->is_arithmetic() && to->is_arithmetic()) {
    return promoted_argument_type(context, from)->canonical() == to->canonical()
               ? Match::promotion
               : Match::conversion;
  }
  if ((to->is_pointer() && is_null_pointer_constant(value)) ||
      (to->is_bool() && from->is_pointer())) {
    return Match::conversion;
  }
  return Match::none;
}

struct Candidate {
  Function* function;
  std::vector<Match> matches;

  bool is_better_than(const Candidate& other) const {
    return matches != other.matches &&
           std::equal(matches.begin(), matches.end(), other.matches.begin(), std::less_equal());
  }
};

}  // namespace

Function* find_overload(Function* latest, const Type* type) {
  const FunctionType& wanted = *type->function();
  for (Function* each = latest; each; each = each->rare->previous_overload) {
    const FunctionType& found = *each->type->function();
    if (found.is_variadic() == wanted.is_variadic() &&
        std::equal(found.parameters().begin(), found.parameters().end(),
                   wanted.parameters().begin(), wanted.parameters().end(),
                   [](const Type* a, const Type* b) {
                     return are_same(a->canonical(), b->canonical());
                   })) {
      return each;
    }
  }
  return nullptr;
}

void add_overload(Context& context, Function& function, Function* latest, bool is_marked) {
  RareAttributes& rare = edit_rare(context, function);
  rare.previous_overload = latest;
  function.is_overloadable = is_marked;
  if (!is_marked) return;
  rare.symbol_name = context.arena.copy_text(format(
      "_Z{}{}{}{}", function.linkage == Linkage::internal ? "L" : "", function.name.text().size(),
      function.name, Mangler().parameters(*function.type->function())));
}

Function* resolve_overload(Context& context, Location at, Function& latest,
                           std::span<const Expr* const> arguments) {
  std::vector<const Expr*> values;
  for (const Expr* argument : arguments) values.push_back(value_of(context, argument));
  if (std::any_of(values.begin(), values.end(), is_error)) return nullptr;

  std::vector<Candidate> candidates;
  for (Function* each = &latest; each; each = each->rare->previous_overload) {
    const FunctionType& type = *each->type->function();
    const auto parameters = type.parameters();
    if (values.size() < parameters.size() ||
        (values.size() > parameters.size() && !type.is_variadic()))
      continue;
    std::vector<Match> matches(values.size(), Match::ellipsis);
    for (std::size_t i = 0; i < parameters.size(); ++i)
      matches[i] = match(context, values[i], parameters[i]);
    if (std::find(matches.begin(), matches.end(), Match::none) == matches.end()) {
      candidates.push_back({each, std::move(matches)});
    }
  }
  for (const Candidate& candidate : candidates) {
    const auto is_beaten = [&](const Candidate& other) {
      return &other == &candidate || candidate.is_better_than(other);
    };
    if (std::all_of(candidates.begin(), candidates.end(), is_beaten)) return candidate.function;
  }
  context.report(at, candidates.empty() ? no_match : ambiguous, latest.name);
  return nullptr;
}

}  // namespace osmia::syntax
