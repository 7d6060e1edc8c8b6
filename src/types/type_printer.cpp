// Spells types in C's declarator syntax.

#include <string>

#include "types/type.h"

namespace osmia::types {
namespace {

// A message gains nothing from more, and prototypes nested through typeof can double each level.
constexpr std::size_t longest_spelling = 1000;

std::string spell(Qualifiers qualifiers) {
  std::string text;
  if (qualifiers.is_const) text += "const ";
  if (qualifiers.is_volatile) text += "volatile ";
  if (qualifiers.is_restrict) text += "restrict ";
  if (qualifiers.is_atomic) text += "_Atomic ";
  if (const uint32_t space = qualifiers.address_space) {
    text += format("__attribute__((address_space({}))) ", space);
  }
  return text;
}

std::string spell_tag(std::string_view keyword, Name name) {
  return format("{} {}", keyword, name ? name.text() : "(unnamed)");
}

std::string spell_specifier(const Type* type) {
  switch (type->kind()) {
    case TypeKind::void_: return "void";
    case TypeKind::error: return "int";
    case TypeKind::pointer: return "nullptr_t";
    case TypeKind::typedef_: return std::string(type->as<TypedefType>()->name.text());
    case TypeKind::enumeration: return spell_tag("enum", type->enumeration()->name);
    case TypeKind::record:
      return spell_tag(type->record()->is_union ? "union" : "struct", type->record()->name);
    default: return std::string(static_cast<const NamedType*>(type)->name());
  }
}

std::string spell_length(const ArrayType& array) {
  if (array.has_variable_length()) return "[*]";
  return array.is_complete() ? format("[{}]", array.length()) : "[]";
}

class Printer {
 public:
  std::string print(const Type* type, std::string_view name = {}) {
    std::string declarator(name);
    Qualifiers qualifiers;
    for (;; type = type->inner()) {
      if (++steps_ > longest_spelling) return "...";
      const TypeKind kind = type->kind();
      if (kind == TypeKind::qualified) {
        qualifiers = qualifiers | type->as<QualifiedType>()->own_qualifiers();
      } else if (kind == TypeKind::pointer && !type->is_nullptr()) {
        std::string words = spell(qualifiers);
        if (declarator.empty() && !words.empty()) words.pop_back();
        declarator.insert(0, "*" + words);
        qualifiers = {};
      } else if (kind == TypeKind::array || kind == TypeKind::function) {
        if (declarator.starts_with('*')) declarator.insert(0, "(").append(")");
        declarator += type->is_array() ? spell_length(*type->array()) : print(*type->function());
      } else if (kind != TypeKind::tagged) {
        break;
      } else if (!name.empty()) {
        declarator = format("__attribute__((btf_type_tag(\"{}\"))) {}",
                            type->as<TaggedType>()->tag(), declarator);
      }
    }
    const bool is_joined = declarator.empty() || declarator.starts_with('[');
    return spell(qualifiers) + spell_specifier(type) + (is_joined ? "" : " ") + declarator;
  }

 private:
  std::string print(const FunctionType& function) {
    std::string list;
    for (const Type* parameter : function.parameters()) {
      list += (list.empty() ? "" : ", ") + print(parameter);
    }
    if (function.is_variadic()) list += list.empty() ? "..." : ", ...";
    if (list.empty() && function.has_prototype()) list = "void";
    return "(" + list + ")";
  }

  std::size_t steps_ = 0;
};

}  // namespace

std::string to_string(const Type* type) { return Printer().print(type); }

std::string to_declaration(const Type* type, std::string_view name) {
  return Printer().print(type, name);
}

}  // namespace osmia::types
