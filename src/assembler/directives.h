#pragma once

#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "assembler/operands.h"

namespace osmia::assembler {

// The directives for sections, symbols and data.
class Directives {
 public:
  Directives(Streamer& streamer, Operands& operands, Diagnostics& diagnostics)
      : streamer_(streamer), operands_(operands), diagnostics_(diagnostics) {}

  // `name` is the statement's next token in lowercase.
  void run(std::string_view name, Statement& statement);
  // Fails unless instructions and addresses can go into the current section.
  void require_contents(const Token& at);

 private:
  // Each returns whether the directive is one of its group.
  bool run_section(std::string_view name, Statement& statement);
  bool run_symbol(std::string_view name, Statement& statement);
  bool run_data(std::string_view name, Statement& statement);
  bool run_other(std::string_view name, Statement& statement);

  object::SectionId parse_section(Statement& statement);
  void enter(object::SectionId section);
  object::SymbolId parse_symbol(Statement& statement);
  template <class Change>
  void change_symbols(Statement& statement, Change change);
  void set_kind(Statement& statement);
  void assign(Statement& statement, bool must_be_new);
  void reserve_common(Statement& statement, bool is_local);

  uint64_t parse_count(Statement& statement);
  uint64_t parse_alignment(Statement& statement, bool is_exponent);
  void emit_numbers(Statement& statement, Field field, unsigned size);
  void emit_strings(Statement& statement, bool is_terminated);
  void emit_leb128(Statement& statement, bool is_signed);
  void fill(Statement& statement);
  void skip(Statement& statement, uint64_t count);
  void advance_to(Statement& statement);
  void align(Statement& statement, bool is_exponent);
  object::Section& section();

  Streamer& streamer_;
  Operands& operands_;
  Diagnostics& diagnostics_;
  object::SectionId previous_;
  // The current and the previous section at each `.pushsection`.
  std::vector<std::pair<object::SectionId, object::SectionId>> pushed_;
  std::set<object::SymbolId> declared_local_;
};

}  // namespace osmia::assembler
