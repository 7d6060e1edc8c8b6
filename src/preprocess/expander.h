#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "preprocess/context.h"
#include "preprocess/macro_table.h"

namespace osmia::preprocess {

// Replaces macros (C11 6.10.3).
//
// Tokens that wait to be rescanned lie on one stack, last token lowest. Each replacement lies on an
// `end_of_macro` marker, and its macro cannot be expanded again until that marker is popped. A name
// that is met in the meantime is marked `never_expand`, so there are no hide sets.
class Expander {
 public:
  // Where tokens come from when none are waiting.
  class Host {
   public:
    // Acts on directives. Within arguments, the end of any file is `end_of_file`.
    virtual Token read_from_file(bool is_within_arguments) = 0;
    virtual bool is_at_l_paren() = 0;
    virtual Location file_location() const = 0;
    // Turns `token` into its value, or returns false if it has none.
    virtual bool expand_builtin(Builtin builtin, Token& token) = 0;

   protected:
    ~Host() = default;
  };

  Expander(const Context& context, MacroTable& macros, Host& host)
      : context_(context), macros_(macros), host_(host) {}

  bool is_idle() const { return pending_.empty(); }
  Token next();
  Token next_unexpanded(bool is_within_arguments = true);
  // Makes `tokens` the next to be read.
  void push(std::span<const Token> tokens);

  // Until `end_line`, reading gives these tokens and then `end_of_line`, which stands at `end`.
  void begin_line(std::span<const Token> tokens, Location end);
  void end_line();
  // Whether a directive or a macro argument is being expanded by itself.
  bool is_within_line() const { return line_depth_ != 0; }
  // Appends the expansion of `tokens` to `out`, which may hold them.
  void expand_line(std::span<const Token> tokens, std::vector<Token>& out);

 private:
  struct Range {
    uint32_t begin = 0, end = 0;  // in `work_`
  };
  struct Argument {
    Range written, expanded;
    bool needs_expansion = false;
    bool is_omitted = false;  // variable arguments, together with the comma before them
  };
  struct Invocation {
    const Macro& macro;
    std::size_t first_argument;  // in `arguments_`
    Location body_start;
  };

  bool expand(Token& name);
  bool expand_builtin(Builtin builtin, Token& name);
  bool is_at_l_paren();
  Location collect_arguments(const Macro& macro, const Token& name);
  bool check_argument_count(const Macro& macro, const Token& name, std::size_t first);
  void expand_arguments(const Macro& macro, std::size_t first);
  Location locate_expansion(Macro& macro, Location use, Location use_end);
  void push_replacement(uint32_t binding, std::span<const Token> tokens, uint8_t flags);
  void charge(std::size_t tokens, Location at);
  void enter_nesting(Location at);

  // In substitution.cpp. These append to `work_`.
  void substitute(const Invocation& invocation, std::size_t begin, std::size_t end);
  std::size_t substitute_operand(const Invocation& invocation, std::size_t index);
  bool is_comma_before_variadic(const Invocation& invocation, std::size_t paste_index) const;
  void stringify(std::size_t first);
  void paste(std::size_t right, Location at);

  const Context& context_;
  MacroTable& macros_;
  Host& host_;
  std::vector<Token> pending_;
  // Arguments and replacements under construction. Inner invocations stack theirs on top.
  std::vector<Token> work_;
  std::vector<Argument> arguments_;
  std::string text_;
  unsigned line_depth_ = 0;
  unsigned nesting_ = 0;
  std::size_t tokens_made_ = 0;
  std::size_t tokens_made_at_last_read_ = 0;
};

}  // namespace osmia::preprocess
