#include "preprocess/expander.h"

#include "support/fatal.h"

namespace osmia::preprocess {
namespace {

constexpr Error<> unterminated_invocation{"unterminated function-like macro invocation"};
constexpr Error<std::string_view> wrong_argument_count{
    "too {} arguments provided to function-like macro invocation"};
constexpr Note<Name> macro_defined_here{"macro '{}' defined here"};

constexpr unsigned max_nesting = 2048;
// One use of a macro may make this many tokens, and more in a long file. A whole file may make
// sixteen times as many.
constexpr std::size_t base_token_limit = std::size_t{1} << 23;
constexpr std::size_t tokens_per_source_byte = 8;
constexpr std::size_t tokens_between_checks = 16384;

constexpr uint8_t spacing_flags = Token::starts_line | Token::follows_space;

}  // namespace

Token Expander::next_unexpanded(bool is_within_arguments) {
  uint8_t spacing = 0;
  while (!pending_.empty()) {
    Token token = pending_.back();
    if (token.kind != TokenKind::end_of_line) pending_.pop_back();
    token.flags |= spacing;
    if (token.kind != TokenKind::end_of_macro) return token;
    macros_.at(token.location.raw).is_expanding = false;
    spacing = token.flags;
  }
  tokens_made_at_last_read_ = tokens_made_;
  Token token = host_.read_from_file(is_within_arguments);
  token.flags |= spacing;
  return token;
}

Token Expander::next() {
  for (;;) {
    Token token = next_unexpanded(nesting_ != 0);
    if (token.kind != TokenKind::identifier || token.name->macro == 0 ||
        token.has(Token::never_expand) || !expand(token)) {
      return token;
    }
  }
}

void Expander::push(std::span<const Token> tokens) {
  pending_.insert(pending_.end(), tokens.rbegin(), tokens.rend());
}

void Expander::begin_line(std::span<const Token> tokens, Location end) {
  enter_nesting(end);
  ++line_depth_;
  pending_.push_back({.kind = TokenKind::end_of_line, .location = end});
  push(tokens);
}

void Expander::end_line() {
  while (!next_unexpanded().is(TokenKind::end_of_line)) continue;
  pending_.pop_back();
  --line_depth_;
  --nesting_;
}

void Expander::expand_line(std::span<const Token> tokens, std::vector<Token>& out) {
  if (tokens.empty()) return;
  begin_line(tokens, tokens.back().location);
  for (Token token = next(); !token.is(TokenKind::end_of_line); token = next()) {
    out.push_back(token);
  }
  end_line();
}

void Expander::enter_nesting(Location at) {
  if (++nesting_ > max_nesting) {
    throw Fatal(at, format("macro invocations are nested more than {} deep", max_nesting));
  }
}

void Expander::charge(std::size_t tokens, Location at) {
  const std::size_t before = std::exchange(tokens_made_, tokens_made_ + tokens);
  if (before / tokens_between_checks == tokens_made_ / tokens_between_checks) return;
  context_.diagnostics.check_budget();
  const std::size_t limit = base_token_limit + tokens_per_source_byte * host_.file_location().raw;
  if (tokens_made_ - tokens_made_at_last_read_ > limit || tokens_made_ > 16 * limit) {
    throw Fatal(context_.sources.outermost(at), "macro expansion makes too many tokens");
  }
}

bool Expander::is_at_l_paren() {
  for (auto token = pending_.rbegin(); token != pending_.rend(); ++token) {
    if (!token->is(TokenKind::end_of_macro)) return token->is(TokenKind::l_paren);
  }
  return host_.is_at_l_paren();
}

// Returns whether `name` was consumed. If not, it stands, perhaps as the value of a builtin.
bool Expander::expand(Token& name) {
  Macro& macro = *macros_.find(name.name);
  const uint32_t binding = name.name->macro;
  if (macro.builtin != Builtin::none) return expand_builtin(macro.builtin, name);
  if (macro.is_expanding) {
    name.flags |= Token::never_expand;
    return false;
  }
  if (macro.is_function && !is_at_l_paren()) return false;

  const std::size_t first_work = work_.size();
  const std::size_t first_argument = arguments_.size();
  const Location use_end = macro.is_function ? collect_arguments(macro, name) : name.location;
  const bool is_valid =
      !macro.is_function || (use_end && check_argument_count(macro, name, first_argument));
  if (is_valid) {
    charge(work_.size() - first_work, name.location);
    if (macro.is_function) expand_arguments(macro, first_argument);
    const std::size_t first_result = work_.size();
    const Location start = locate_expansion(macro, name.location, use_end);
    if (macro.needs_substitution) {
      substitute({macro, first_argument, start}, 0, macro.body.size());
    } else {
      uint32_t location = start.raw;
      for (const Token& token : macro.body) work_.emplace_back(token).location = {location++};
    }
    charge(macro.body.size() + 1, name.location);
    push_replacement(binding, std::span(work_).subspan(first_result), name.flags & spacing_flags);
  }
  work_.resize(first_work);
  arguments_.resize(first_argument);
  return is_valid;
}

bool Expander::expand_builtin(Builtin builtin, Token& name) {
  enter_nesting(name.location);
  const bool has_value = host_.expand_builtin(builtin, name);
  --nesting_;
  return !has_value;
}

// Returns the location of the closing parenthesis, or nowhere if there is none.
Location Expander::collect_arguments(const Macro& macro, const Token& name) {
  next_unexpanded();
  std::size_t commas_left = macro.is_variadic ? macro.parameters.size() - 1 : SIZE_MAX;
  Argument argument{.written = {.begin = static_cast<uint32_t>(work_.size())}};
  for (std::size_t depth = 0;;) {
    Token token = next_unexpanded();
    switch (token.kind) {
      case TokenKind::identifier:
        if (token.name->macro == 0 || token.has(Token::never_expand)) break;
        if (macros_.find(token.name)->is_expanding) token.flags |= Token::never_expand;
        argument.needs_expansion = true;
        break;
      case TokenKind::l_paren: ++depth; break;
      case TokenKind::r_paren:
      case TokenKind::comma:
        if (depth != 0 || (token.is(TokenKind::comma) && commas_left == 0)) {
          if (token.is(TokenKind::r_paren)) --depth;
          break;
        }
        argument.written.end = work_.size();
        argument.expanded = argument.written;
        arguments_.push_back(argument);
        if (token.is(TokenKind::r_paren)) return token.location;
        argument = {.written = {.begin = argument.written.end}};
        --commas_left;
        continue;
      case TokenKind::end_of_line:
      case TokenKind::end_of_file:
        context_.diagnostics.report(name.location, unterminated_invocation)
            .note(macro.location, macro_defined_here, macro.name);
        return {};
      default: break;
    }
    if (token.has(Token::starts_line)) {
      token.flags = (token.flags & ~Token::starts_line) | Token::follows_space;
    }
    token.location = Sources::as_macro_argument(token.location);
    work_.push_back(token);
  }
}

bool Expander::check_argument_count(const Macro& macro, const Token& name, std::size_t first) {
  const std::size_t count = arguments_.size() - first;
  const std::size_t wanted = macro.parameters.size();
  const Range last = arguments_.back().written;
  if (count == wanted || (wanted == 0 && count == 1 && last.begin == last.end)) return true;
  if (macro.is_variadic && count + 1 == wanted) {
    arguments_.push_back({.is_omitted = true});
    return true;
  }
  context_.diagnostics.report(name.location, wrong_argument_count, count < wanted ? "few" : "many")
      .note(macro.location, macro_defined_here, macro.name);
  return false;
}

// In the order of first use, which __COUNTER__ can show.
void Expander::expand_arguments(const Macro& macro, std::size_t first) {
  for (const Token& token : macro.body) {
    if (token.kind != TokenKind::parameter) continue;
    const bool is_optional = token.index == Macro::optional_index;
    const std::size_t index = first + (is_optional ? macro.parameters.size() - 1 : token.index);
    if (!arguments_[index].needs_expansion || (token.has(Token::never_expand) && !is_optional)) {
      continue;
    }
    const Range written = arguments_[index].written;
    const auto begin = static_cast<uint32_t>(work_.size());
    expand_line(std::span(work_).subspan(written.begin, written.end - written.begin), work_);
    arguments_[index] = {written, {begin, static_cast<uint32_t>(work_.size())}};
  }
}

Location Expander::locate_expansion(Macro& macro, Location use, Location use_end) {
  if (macro.body.empty()) return {};
  if (!macro.spellings) {
    auto* spellings = static_cast<Location*>(
        context_.arena.allocate(macro.body.size() * sizeof(Location), alignof(Location)));
    for (std::size_t index = 0; index < macro.body.size(); ++index) {
      spellings[index] = macro.body[index].location;
    }
    macro.spellings = context_.arena.make<Sources::MacroBody>(
        macro.name, spellings, static_cast<uint32_t>(macro.body.size()));
  }
  return context_.sources.add_expansion(*macro.spellings, use, use_end);
}

// Drops placemarkers. The space before one, like `flags` at the start, goes to what follows it.
void Expander::push_replacement(uint32_t binding, std::span<const Token> tokens, uint8_t flags) {
  macros_.at(binding).is_expanding = true;
  const std::size_t first = pending_.size();
  pending_.resize(first + 1 + tokens.size());
  Token* top = &pending_[first];
  *top = {.kind = TokenKind::end_of_macro, .location = {binding}};
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    if (token->kind == TokenKind::placemarker) {
      top->flags |= token->flags & Token::follows_space;
    } else {
      *++top = *token;
    }
  }
  pending_.resize(top + 1 - pending_.data());
  if (!pending_.back().is(TokenKind::end_of_macro)) pending_.back().flags &= ~spacing_flags;
  pending_.back().flags |= flags;
}

}  // namespace osmia::preprocess
