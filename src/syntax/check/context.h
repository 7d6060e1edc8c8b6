#pragma once

#include <initializer_list>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "lex/language.h"
#include "support/arena.h"
#include "support/diagnostics.h"
#include "syntax/ast.h"
#include "syntax/check/scopes.h"
#include "syntax/constant.h"
#include "syntax/parse.h"
#include "types/type_table.h"

namespace osmia::syntax {

using types::Type;

class EnumBuilder;
class FunctionBuilder;

// How deeply the parser recurses, and how tall an expression may be with all that it contains.
constexpr unsigned max_nesting = 2000;
constexpr unsigned max_expression_depth = max_tree_depth - 2 * max_nesting;

// A type in a message: 'u32' (aka 'unsigned int').
struct TypeName {
  TypeName(const Type* type) : type(type) {}  // NOLINT: converts, so that reports stay short
  std::string text() const;
  const Type* type;
};

struct NameHash {
  std::size_t operator()(Name name) const { return hash_value(name); }
};
template <class T>
using NameMap = std::unordered_map<Name, T, NameHash>;

// What the attributes of enclosing statements ask of calls.
struct CallRequests {
  bool nomerge = false;
  bool noinline = false;
  bool always_inline = false;
};

// The state that all checks share.
struct Context : Environment {
  Context(const Environment& environment, const lex::Language& language);

  template <class Diagnostic, class... Args>
  Diagnostics::Report report(Location at, const Diagnostic& diagnostic, const Args&... args) {
    return diagnostics.report(at, diagnostic, args...);
  }
  // Reports an error, and gives the expression that stands for it.
  template <class Diagnostic, class... Args>
  const Expr* fail(Location at, const Diagnostic& diagnostic, const Args&... args) {
    report(at, diagnostic, args...);
    return error_at(at);
  }

  template <class T>
  T* make_node(Location at) {
    T* node = arena.make<T>();
    node->kind = T::node_kind;
    node->location = at;
    return node;
  }
  // Null operands are skipped.
  template <class T>
  T* make(Location at, const Type* type, std::initializer_list<const Expr*> operands = {}) {
    T* node = make_node<T>(at);
    node->type = type;
    for (const Expr* operand : operands) {
      if (operand) adopt(*node, *operand);
    }
    return node;
  }
  // Accounts for an operand's depth and side effects.
  void adopt(Expr& parent, const Expr& operand);
  const Expr* error_at(Location at);
  IntegerConstant* make_integer(Location at, const Type* type, UInt128 value);
  // A constant in place of `expr` if it has a plain value; else `expr`.
  const Expr* fold(const Expr* expr, Folding folding = Folding::optional);

  // The value of an expression that C requires to be an integer constant; else reports an error.
  std::optional<UInt128> require_integer(const Expr* expr);

  const Type* integer_type(types::IntegerKind kind) const { return types.integer(kind); }
  bool is_at_least(lex::Standard standard) const { return language.standard >= standard; }
  bool is_evaluated() const { return unevaluated_depth == 0; }
  // Clang keeps quiet about undefined behaviour in code that cannot run.
  bool may_run() const { return is_evaluated() && function && conditional_depth == 0; }

  const lex::Language& language;
  Scopes scopes;

  const Type* const void_type;
  const Type* const error_type;
  const Type* const bool_type;
  const Type* const char_type;
  const Type* const int_type;
  const Type* const unsigned_type;
  const Type* const long_type;
  const Type* const size_type;
  const Type* const double_type;
  const Type* const void_pointer_type;

  FunctionBuilder* function = nullptr;  // the one whose body is being parsed
  EnumBuilder* open_enum = nullptr;     // the innermost whose body is being parsed
  unsigned unevaluated_depth = 0;       // inside sizeof, typeof and the like
  unsigned deepest_expression = 0;      // since the innermost statement expression began
  unsigned conditional_depth = 0;       // enclosing conditions that may make this code dead
  bool is_under_address_of = false;
  bool is_in_prototype = false;
  unsigned call_count = 0;
  CallRequests call_requests;
  // The latest two `sizeof expression`, the later one first.
  struct Measured {
    const Expr* size = nullptr;
    const Expr* operand = nullptr;
  } measured[2];
  // Uses of deprecated names wait for the end of a file-scope declaration, which may be deprecated
  // itself.
  struct DeprecatedUse {
    Location location;
    Name name;
    std::string_view message;
  };
  std::vector<DeprecatedUse> deprecated_uses;
  bool has_seen_deprecation = false;
  std::unordered_set<Name, NameHash> optional_enumerators;  // marked `unused`, so they need no case
  uint32_t last_stamp = 0;                                  // for NameEntry::stamp

  std::vector<Visibility> pushed_visibilities;    // #pragma GCC visibility
  std::unordered_set<Name, NameHash> weak_names;  // #pragma weak

  // The parts of the records and enums that are being defined.
  std::vector<types::Field> field_stack;
  std::vector<types::Enumerator> enumerator_stack;
  // Those that the current file-scope declaration has defined so far.
  std::vector<types::RecordType*> defined_records;

  std::vector<Function*> functions;
  std::vector<Variable*> variables;
  std::vector<const Declaration*> definitions;
  std::vector<FileScopeAsm> assembly;
  // Functions and variables with linkage that have not been declared at file scope.
  NameMap<Declaration*> hidden_declarations;
  // Of the functions that were declared more than once.
  std::unordered_map<const Declaration*, const Type*> latest_prototypes;
  struct PendingAlias {
    Declaration* declaration;
    std::string_view target;
    Location location;
  };
  std::vector<PendingAlias> aliases;
  // The lengths of the variable-length arrays in type names, which sizeof evaluates.
  std::unordered_map<const Type*, const Expr*> variable_lengths;
  // For records with many members: the position of the member that is, or contains, each name.
  std::unordered_map<const types::RecordType*, NameMap<uint32_t>> member_indexes;
};

// Sets a variable for as long as it lives.
template <class T>
class ScopedValue {
 public:
  ScopedValue(T& variable, std::type_identity_t<T> value) : variable_(variable), saved_(variable) {
    variable = value;
  }
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

// Each expression that is parsed has a node of its own, so nothing else sees the change.
inline const Expr* as_parenthesized(const Expr* expr) {
  const_cast<Expr*>(expr)->is_parenthesized = true;
  return expr;
}

inline bool is_error(const Expr* expr) { return expr->type->is_error(); }

}  // namespace osmia::syntax

template <>
struct fmt::formatter<osmia::syntax::TypeName> : fmt::formatter<std::string_view> {
  auto format(osmia::syntax::TypeName name, fmt::format_context& context) const {
    const std::string text = name.text();
    return std::copy(text.begin(), text.end(), context.out());
  }
};
