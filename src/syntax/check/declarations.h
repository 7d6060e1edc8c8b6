#pragma once

#include <optional>

#include "syntax/check/attributes.h"
#include "syntax/check/context.h"

// Declares typedefs, variables and functions, and merges redeclarations (C17 6.2.2, 6.7 and 6.9).
namespace osmia::syntax {

enum class StorageClass : uint8_t { none, typedef_, extern_, static_, auto_, register_ };

struct Specifiers {
  const Type* type = nullptr;  // null if it is deduced from the initializer
  Attributes attributes;
  Location location;
  types::Qualifiers qualifiers;  // already part of `type`, if there is one
  StorageClass storage = StorageClass::none;
  bool is_inline = false;
  bool is_constexpr = false;
  bool names_tag = false;    // the type is written as struct, union or enum
  bool defines_tag = false;  // and with a body
};

// The parameters of the function that a declarator declares.
struct ParameterList {
  std::span<Variable* const> variables;  // null where there is neither a name nor an attribute
  std::span<const Scopes::Local> scope;  // all that the list declared
  bool is_identifier_list = false;
};

struct Declarator {
  Name name;
  Location location;
  const Type* type = nullptr;
  Attributes attributes;  // with those of the specifiers
  const ParameterList* parameters = nullptr;
  std::string_view asm_label;
  types::Qualifiers array_qualifiers;  // of a parameter, as in `int a[const]`
};

void declare_typedef(Context& context, const Declarator& declarator);
Function* declare_function(Context& context, const Specifiers& specifiers,
                           const Declarator& declarator, bool is_definition);
// A function with external linkage, which is not yet bound to its name.
Function* add_function(Context& context, Location at, Name name, const Type* type);
// Declares `int name()`, or a library function of a known type, for a call that needs it.
Function* declare_implicitly(Context& context, Location at, Name name, const Type* type);
// The type is adjusted already. Gives null if there is nothing to remember.
Variable* declare_parameter(Context& context, const Specifiers& specifiers,
                            const Declarator& declarator);

Variable* make_parameter(Context& context, Location at, const Type* type);
// The type of a definition `f(a, b) char a, b; {...}`: that of an earlier prototype which has the
// parameters' own types, or else one without a prototype whose parameters are promoted.
const Type* old_style_function_type(Context& context, const Declarator& declarator,
                                    std::span<Variable* const> parameters);

// The initializer may mention the variable, so it is declared first, and finished afterwards.
Variable* declare_variable(Context& context, const Specifiers& specifiers,
                           const Declarator& declarator, bool has_initializer);
// `size` is the extent of the initializer, which may go past the type.
void initialize_variable(Context& context, Variable& variable, const Initializer& initializer,
                         uint64_t size);

void define_alias(Context& context, Declaration& declaration, std::string_view target, Location at);
void add_static_variable(Context& context, Variable& variable);

// The function or variable with linkage that has this name, if any was declared in any scope.
Declaration* find_linked(Context& context, Name name);
RareAttributes& edit_rare(Context& context, Declaration& declaration);
void add_decl_tag(Context& context, Declaration& declaration, types::DeclTag tag);
std::span<const types::DeclTag> with_decl_tag(Context& context,
                                              std::span<const types::DeclTag> tags,
                                              types::DeclTag tag);
// Whether variables of this type may go unused.
bool is_unused_allowed(const Type* type);
std::optional<Visibility> parse_visibility(std::string_view text);
void report_redefinition(Context& context, Location at, Name name, Location earlier);

}  // namespace osmia::syntax
