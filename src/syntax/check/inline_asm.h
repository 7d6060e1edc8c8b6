#pragma once

#include "syntax/check/context.h"

namespace osmia::syntax {

// N for "rN" or "wN".
std::optional<int> register_number(std::string_view name);

// Checks the parts of an `asm` statement, in the order that they are written.
class AsmBuilder {
 public:
  AsmBuilder(Context& context, Location at, bool is_volatile);

  void add_output(Location at, Name name, std::string_view constraint, const Expr* value);
  void add_input(Location at, Name name, std::string_view constraint, const Expr* value);
  void add_clobber(Location at, std::string_view name);
  void add_label(Location at, Name name, const Label* label);
  // In a statement without any colon, '%' has no meaning.
  const Stmt* finish(Location text_location, std::string_view text, bool is_extended);

 private:
  void add_name(Location at, Name name);
  bool read_constraint(std::string_view letters, AsmOperand& operand, bool is_output);
  bool read_tie(std::string_view& letters, AsmOperand& operand);
  void check_register_operand(AsmOperand& operand);
  std::optional<std::size_t> find_name(std::string_view name) const;
  std::optional<std::size_t> read_reference(std::string_view& text) const;
  std::string number_operands(Location at, std::string_view text) const;

  Context& context_;
  Asm* statement_;
  std::vector<AsmOperand> outputs_;
  std::vector<AsmOperand> inputs_;
  std::vector<const Label*> labels_;
  std::vector<Name> names_;  // of outputs, inputs and labels
};

}  // namespace osmia::syntax
