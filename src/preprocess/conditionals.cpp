// #if and its kin, and the include guards that they reveal.
#include "preprocess/condition.h"
#include "preprocess/engine.h"

namespace osmia::preprocess {
namespace {

constexpr Error<Name> without_if{"#{} without #if"};
constexpr Error<Name> after_else{"#{} after #else"};
constexpr Error<> unterminated{"unterminated conditional directive"};

enum class Role : uint8_t { none, opens, continues, closes };

Role role_of(const Token& directive) {
  if (!directive.is(TokenKind::identifier)) return Role::none;
  const std::string_view word = directive.name.text();
  if (word == "if" || word == "ifdef" || word == "ifndef") return Role::opens;
  if (word == "endif") return Role::closes;
  const bool continues =
      word == "else" || word == "elif" || word == "elifdef" || word == "elifndef";
  return continues ? Role::continues : Role::none;
}

// The X of `!defined X` or `!defined(X)`.
Name negated_macro(std::span<const Token> line) {
  if (line.size() < 3 || !line[0].is(TokenKind::exclaim) || !is_word(line[1], "defined")) return {};
  if (line.size() == 3) return line[2].name;
  return line.size() == 5 && line[2].is(TokenKind::l_paren) ? line[3].name : Name{};
}

}  // namespace

// Returns false if `directive` is of another kind.
bool Engine::handle_conditional(const Token& hash, const Token& directive) {
  const Role role = role_of(directive);
  if (role == Role::opens) {
    Conditional conditional{.location = directive.location};
    const bool starts_file = hash.location == frames_.back().first_token;
    conditional.was_taken = test_condition(directive, starts_file ? &conditional.guard : nullptr);
    conditionals_.push_back(conditional);
    if (!conditional.was_taken) skip_branches();
  } else if (role != Role::none) {
    const bool is_open = continue_conditional(directive) != nullptr;
    if (role == Role::closes || is_word(directive, "else")) {
      expect_end_of_line(directive, read_line());
    } else {
      lexer().skip_line();
    }
    if (is_open && role == Role::closes) end_conditional();
    if (is_open && role == Role::continues) skip_branches();
  }
  return role != Role::none;
}

// Reads the rest of the line. Sets `guard` if the condition is only that a macro is not defined.
bool Engine::test_condition(const Token& directive, Name* guard) {
  const Line line = read_line();
  const std::string_view word = directive.name.text();
  if (word == "else") return true;
  if (!word.ends_with("def")) {
    if (guard) *guard = negated_macro(line);
    return evaluate_condition(line, directive.location, expander_, macros_, context_) != 0;
  }

  const Token end{.kind = TokenKind::end_of_line, .location = directive.location};
  if (!check_macro_name(line.empty() ? end : line[0], diagnostics())) return false;
  expect_end_of_line(directive, line.subspan(1));
  const bool is_negated = word.ends_with("ndef");
  if (guard && is_negated) *guard = line[0].name;
  return macros_.is_defined(line[0].name) != is_negated;
}

// The conditional that an #elif, #else or #endif belongs to, or null.
Engine::Conditional* Engine::continue_conditional(const Token& directive) {
  if (conditionals_.size() == frames_.back().first_conditional) {
    diagnostics().report(directive.location, without_if, directive.name);
    return nullptr;
  }
  Conditional& conditional = conditionals_.back();
  if (role_of(directive) == Role::continues) {
    if (conditional.has_else) diagnostics().report(directive.location, after_else, directive.name);
    conditional.has_else = conditional.has_else || is_word(directive, "else");
    conditional.guard = {};
  }
  return &conditional;
}

void Engine::end_conditional() {
  const Name guard = conditionals_.back().guard;
  conditionals_.pop_back();
  if (guard && !lexer().peek_location()) frames_.back().found.file->guard = guard;
}

// Skips to a branch of the innermost conditional that holds, or past its end.
void Engine::skip_branches() {
  std::size_t depth = 0;
  while (lexer().skip_to_directive().is(TokenKind::hash)) {
    const Token directive = lexer().next_in_line();
    const Role role = role_of(directive);
    if (role == Role::opens) ++depth;
    if (role == Role::closes && depth-- == 0) {
      lexer().skip_line();
      return end_conditional();
    }
    if (role != Role::continues || depth != 0 || continue_conditional(directive)->was_taken) {
      lexer().skip_line();
    } else if (test_condition(directive, nullptr)) {
      conditionals_.back().was_taken = true;
      return;
    }
  }
}

void Engine::close_conditionals() {
  while (conditionals_.size() > frames_.back().first_conditional) {
    diagnostics().report(conditionals_.back().location, unterminated);
    conditionals_.pop_back();
  }
}

}  // namespace osmia::preprocess
