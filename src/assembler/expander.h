#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "assembler/operands.h"
#include "assembler/statement.h"

namespace osmia::assembler {

// Yields the statements of a text after macros, repetitions and conditions have had their effect.
class Expander {
 public:
  explicit Expander(Operands& operands) : operands_(operands) {}

  void start(std::string_view text);
  // False at the end of the text.
  bool next(Statement& statement);
  // Carries out the rest of the statement if it is a macro's name or one of the expander's
  // directives. `name` is its first word in lowercase.
  bool expand(std::string_view name, Statement& statement);
  // After an error, which would otherwise come again in each repetition.
  void abandon_expansions();
  // Where in the original text the current expansion was asked for.
  const char* origin() const { return origin_; }

 private:
  struct Parameter {
    std::string name;
    std::string value;  // the default
    bool is_required = false;
    bool takes_rest = false;
  };
  struct Macro {
    std::vector<Parameter> parameters;
    std::string body;
    uint64_t uses = 0;

    // The number of parameters if none has this name.
    std::size_t index_of(std::string_view name) const;
  };
  struct Frame {
    std::string storage;
    std::string_view body;
    std::string_view rest;
    uint64_t repeats_left = 0;
    std::size_t outer_conditions = 0;
    bool is_macro = false;
  };
  struct Condition {
    Token opening;
    bool is_active = false;
    bool was_taken = false;
    bool has_else = false;
  };

  bool is_skipping() const { return !conditions_.empty() && !conditions_.back().is_active; }
  bool handle_condition(std::string_view name, Statement& statement);
  bool evaluate_condition(const Token& directive, std::string_view name, Statement& statement);

  std::string_view take_body(const Token& opening, bool is_macro);
  void charge(uint64_t bytes, uint64_t times);
  Frame& push(const Token& at);
  void push_text(const Token& at, std::string text, bool is_macro);
  void pop();

  void repeat(Statement& statement);
  void repeat_for_each(Statement& statement, bool by_character);
  void define_macro(Statement& statement);
  void invoke(Macro& macro, Statement& statement);
  void leave_macro(Statement& statement);
  void substitute(Macro& macro, const std::vector<std::string>& values, std::string& out);

  Operands& operands_;
  std::deque<Frame> frames_;
  std::vector<Condition> conditions_;
  std::map<std::string, Macro, std::less<>> macros_;
  const char* origin_ = nullptr;
  uint64_t invocations_ = 0;
  uint64_t expanded_bytes_ = 0;
};

}  // namespace osmia::assembler
