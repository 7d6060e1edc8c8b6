#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lex/lexer.h"
#include "preprocess/context.h"
#include "preprocess/expander.h"
#include "preprocess/file_finder.h"
#include "preprocess/macro_table.h"

namespace osmia::preprocess {

// Reads files and acts on their directives. Its parts are in the files named below.
class Engine final : private Expander::Host {
 public:
  explicit Engine(const Context& context);

  void open(const FoundFile& main_file);
  // The next tokens, at least one, with an `end_of_file` after them. They are valid until the next
  // call.
  std::span<const Token> read_batch();

  const Context& context() const { return context_; }
  MacroTable& macros() { return macros_; }
  FileFinder& files() { return files_; }
  void add_dependency(const FoundFile& found);
  const std::vector<Dependency>& dependencies() const { return dependencies_; }

 private:
  // A file that is being read.
  struct Frame {
    lex::Lexer lexer;
    FoundFile found;
    Sources::Segment segment;
    std::size_t first_conditional;
    Location first_token;
  };
  struct Conditional {
    Location location;
    Name guard;  // if this is `#ifndef guard` at the start of its file, with no other branch
    bool was_taken = false;
    bool has_else = false;
  };
  struct Embedding;
  using Line = std::span<const Token>;

  lex::Lexer& lexer() { return frames_.back().lexer; }
  Diagnostics& diagnostics() const { return context_.diagnostics; }

  // engine.cpp
  Token read_from_file(bool is_within_arguments) override;
  bool is_at_l_paren() override { return lexer().is_at_l_paren(); }
  Location file_location() const override { return frames_.back().lexer.location(); }
  void report_stray(const Token& token);
  void enter_file(const FoundFile& found, Location directive);
  bool leave_file();
  void begin_segment(Sources::Segment::Cause cause, Location previous_end);

  // directives.cpp
  void handle_directive(const Token& hash, bool is_within_arguments);
  std::span<Token> read_line();
  std::vector<Token> expanded(Line line);
  void expect_end_of_line(const Token& directive, Line rest);
  bool defer_definition();
  void handle_definition(const Token& directive);
  void handle_line(const Token& directive, Line line, bool is_marker);
  void pass_on(lex::Pragma kind, const Token& directive, Line body);

  // conditionals.cpp
  bool handle_conditional(const Token& hash, const Token& directive);
  bool test_condition(const Token& directive, Name* guard);
  Conditional* continue_conditional(const Token& directive);
  void end_conditional();
  void skip_branches();
  void close_conditionals();

  // includes.cpp
  std::optional<HeaderName> take_header_name(Line& line, Location at);
  std::vector<Token> read_include_line();
  void handle_include(const Token& directive);
  void handle_embed(const Token& directive);
  bool read_embed_parameters(Line line, Embedding& embedding, bool reports_unknown);
  int has_include(Line operand, Location at, bool is_next);
  int has_embed(Line operand, Location at);

  // pragmas.cpp
  void handle_pragma(const Token& directive, Line line);
  bool handle_file_pragma(const Token& directive, Line line);
  bool handle_message_pragma(const Token& directive, Line line);
  void handle_diagnostic_pragma(const Token& directive, Line line);
  void handle_macro_stack_pragma(const Token& directive, Line line, bool pushes);
  void handle_pragma_operator(const Token& name);

  // builtin_macros.cpp
  void define_builtin_macros();
  bool expand_builtin(Builtin builtin, Token& token) override;
  std::optional<std::vector<Token>> read_operand(const Token& name);
  std::string text_of_builtin(Builtin builtin, Location at);
  int answer_query(Builtin builtin, const Token& name);

  Context context_;
  MacroTable macros_;
  Expander expander_;
  FileFinder files_;
  std::vector<Frame> frames_;
  std::vector<Conditional> conditionals_;
  std::unordered_map<std::string, std::vector<uint32_t>> pushed_bindings_;
  std::vector<Dependency> dependencies_;
  std::vector<Token> line_;
  std::optional<Token> held_;  // read from the lexer, but not yet acted on
  std::size_t files_entered_ = 0;
  uint32_t counter_ = 0;
  std::array<Token, 513> batch_;
};

// A string literal that holds `text`.
std::string quote(std::string_view text);

}  // namespace osmia::preprocess
