// The answers to __has_builtin and its kin.

#include <algorithm>

#include "syntax/builtins/builtins.h"
#include "syntax/check/attributes.h"
#include "syntax/parse.h"
#include "syntax/parser/keywords.h"

namespace osmia::syntax {
namespace {

// Features of C11 are extensions in earlier dialects.
constexpr std::string_view c11_features[] = {"c_alignas", "c_alignof", "c_atomic",
                                             "c_generic_selections", "c_static_assert"};
constexpr std::string_view features[] = {"attribute_deprecated_with_message",
                                         "attribute_overloadable",
                                         "attribute_unavailable_with_message",
                                         "attribute_unused_on_fields",
                                         "enumerator_attributes",
                                         "nullability"};
constexpr std::string_view extensions[] = {"c_attributes",
                                           "c_countof",
                                           "c_fixed_enum",
                                           "cxx_binary_literals",
                                           "generic_selection_with_controlling_type",
                                           "gnu_asm",
                                           "gnu_asm_goto_with_outputs",
                                           "overloadable_unmarked",
                                           "pragma_clang_attribute_namespaces",
                                           "statement_attributes_with_gnu_syntax"};

bool contains(std::span<const std::string_view> names, std::string_view name) {
  return std::find(names.begin(), names.end(), without_underscores(name)) != names.end();
}

int has_builtin(std::string_view name, const lex::Language& language) {
  if (!name.starts_with("__")) return language.builtins && is_builtin_spelling(name);
  return is_builtin_spelling(name) || keyword_with_spelling(name, language) >= Keyword::choose_expr;
}

int has_attribute(std::string_view name, const lex::Language&) {
  const AttributeInfo* info = find_gnu_attribute(name);
  return info && info->kind != AttributeKind::unsupported;
}

int has_c_attribute(std::string_view scope, std::string_view name, const lex::Language&) {
  const AttributeInfo* info = find_bracketed_attribute(scope, name);
  if (!info || info->kind == AttributeKind::unsupported) return 0;
  return scope.empty() ? info->standard_date : 1;
}

int has_feature(std::string_view name, const lex::Language& language) {
  return contains(features, name) ||
         (language.standard >= lex::Standard::c11 && contains(c11_features, name));
}

int has_extension(std::string_view name, const lex::Language&) {
  return contains(features, name) || contains(c11_features, name) || contains(extensions, name);
}

int is_keyword(std::string_view name, const lex::Language& language) {
  return keyword_with_spelling(name, language) != Keyword::none;
}

}  // namespace

preprocess::LanguageQueries language_queries() {
  return {has_builtin, has_attribute, has_feature, has_extension, is_keyword, has_c_attribute};
}

}  // namespace osmia::syntax
