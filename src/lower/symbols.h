#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string_view>
#include <vector>

#include "ir/module.h"
#include "lower/lower.h"
#include "syntax/ast.h"

namespace osmia::lower {

// Adds a symbol to the module when it is first needed. That is clang's order too, which decides
// where variables lie in their sections.
class Symbols {
 public:
  Symbols(const syntax::TranslationUnit& unit, ir::Module& module, const Environment& environment);

  // What a mention of it refers to: an alias that cannot be overridden is its target.
  ir::SymbolId referenced(const syntax::Declaration& declaration, Location at = {});
  ir::SymbolId declare(const syntax::Declaration& declaration);
  ir::SymbolId literal(const syntax::StringLiteral& string);
  // A function that a builtin calls, whether or not the program declares it.
  ir::SymbolId runtime(std::string_view name, ir::Signature signature, Location at);

  void define(const syntax::Variable& variable);
  // Bracket the lowering of a body, whose static variables get their symbols as they are passed.
  void enter(const syntax::Function& function);
  void leave();

  // The definitions that were declared since the last call.
  std::vector<const syntax::Declaration*> take_needed() { return std::exchange(needed_, {}); }
  ir::Symbol& operator[](ir::SymbolId symbol) { return module_[symbol]; }

 private:
  ir::SymbolId& id_of(const syntax::Declaration& declaration);
  Name name_of(const syntax::Declaration& declaration);
  ir::Symbol describe(const syntax::Declaration& declaration, Name name) const;
  void describe_function(const syntax::Function& function, ir::FunctionInfo& info) const;
  void declare_statics(Location before);

  ir::Module& module_;
  const Environment& environment_;
  std::vector<ir::SymbolId> functions_;
  std::vector<ir::SymbolId> variables_;
  boost::unordered_flat_map<Name, ir::SymbolId> by_name_;
  boost::unordered_flat_map<std::string_view, ir::SymbolId> literals_;
  boost::unordered_flat_map<const syntax::Function*, std::vector<const syntax::Variable*>> statics_;
  std::span<const syntax::Variable* const> statics_ahead_;
  std::vector<const syntax::Declaration*> needed_;
  unsigned last_suffix_ = 0;
};

}  // namespace osmia::lower
