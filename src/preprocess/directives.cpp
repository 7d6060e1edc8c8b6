#include "lex/literal.h"
#include "preprocess/engine.h"
#include "support/text.h"

namespace osmia::preprocess {
namespace {

constexpr Error<> invalid_directive{"invalid preprocessing directive"};
constexpr Error<Name> include_in_arguments{
    "embedding a #{} directive within macro arguments is not supported"};
constexpr Error<std::string_view> user_error{"{}"};
constexpr Error<> invalid_line_number{"#line directive requires a positive integer argument"};
constexpr Error<> invalid_line_file{"invalid filename for #line directive"};
constexpr Error<> invalid_marker_flag{"invalid flag in line marker directive"};
constexpr Warning<std::string_view> user_warning{"#warnings", "{}"};
constexpr Warning<Name> extra_tokens{"extra-tokens", "extra tokens at end of #{} directive"};

using Cause = Sources::Segment::Cause;

}  // namespace

void Engine::handle_directive(const Token& hash, bool is_within_arguments) {
  const Token directive = lexer().next_in_line();
  const std::string_view word = directive.is(TokenKind::identifier) ? directive.name.text() : "";
  if (word == "define" || word == "undef") {
    line_.clear();
    if (word == "undef" || !defer_definition()) handle_definition(directive);
  } else if (handle_conditional(hash, directive)) {
    return;
  } else if (word == "include" || word == "include_next" || word == "import") {
    if (is_within_arguments) {
      diagnostics().report(directive.location, include_in_arguments, directive.name);
      lexer().skip_line();
    } else {
      handle_include(directive);
    }
  } else if (word == "pragma") {
    handle_pragma(directive, read_line());
  } else if (word == "embed") {
    handle_embed(directive);
  } else if (word == "line") {
    handle_line(directive, expanded(read_line()), false);
  } else if (word == "error") {
    diagnostics().report(directive.location, user_error, lexer().read_line_text());
  } else if (word == "warning") {
    diagnostics().report(directive.location, user_warning, lexer().read_line_text());
  } else if (word == "ident" || word == "sccs" || directive.is(TokenKind::end_of_line)) {
    lexer().skip_line();
  } else if (directive.is(TokenKind::number) && !context_.language.assembly) {
    line_.assign(1, directive);
    lexer().read_line(line_);
    handle_line(directive, line_, true);
  } else {
    // In assembly, such a line is a comment.
    if (!context_.language.assembly) diagnostics().report(directive.location, invalid_directive);
    lexer().skip_line();
  }
}

// The result is valid until the next line is read.
std::span<Token> Engine::read_line() {
  line_.clear();
  lexer().read_line(line_);
  return line_;
}

std::vector<Token> Engine::expanded(Line line) {
  std::vector<Token> tokens;
  expander_.expand_line(line, tokens);
  return tokens;
}

void Engine::expect_end_of_line(const Token& directive, Line rest) {
  if (!rest.empty()) diagnostics().report(rest[0].location, extra_tokens, directive.name);
}

// Leaves what it has read of the line in `line_`, unless it returns true.
bool Engine::defer_definition() {
  const Token name = lexer().next_in_line();
  if (name.is(TokenKind::end_of_line)) return false;
  line_.push_back(name);
  if (!name.is(TokenKind::identifier) || name.name->macro != 0 || is_word(name, "defined") ||
      context_.options.keeps_definitions)
    return false;
  for (bool is_in_list = lexer().rest().starts_with('('); is_in_list;) {
    const Token token = lexer().next_in_line();
    if (token.is(TokenKind::end_of_line)) return false;
    line_.push_back(token);
    if (token.is(TokenKind::ellipsis)) return false;
    is_in_list = !token.is(TokenKind::r_paren);
  }
  if (!lexer().skip_plain_line()) return false;
  macros_.define_later(line_, lexer().text_since(name.location));
  return true;
}

void Engine::handle_definition(const Token& directive) {
  lexer().read_line(line_);
  const std::span<Token> line = line_;
  const Token end{.kind = TokenKind::end_of_line, .location = directive.location};
  if (!check_macro_name(line.empty() ? end : line[0], diagnostics())) return;
  if (context_.options.keeps_definitions) pass_on(lex::Pragma::other, directive, line);
  if (directive.name.text() == "define") {
    macros_.define(line);
  } else {
    macros_.undefine(line[0]);
    expect_end_of_line(directive, line.subspan(1));
  }
}

// Hands a directive to the parser or, as Pragma::other with its name first, to the -E printer.
void Engine::pass_on(lex::Pragma kind, const Token& directive, Line body) {
  std::vector<Token> tokens{{.kind = TokenKind::pragma_begin,
                             .index = static_cast<uint16_t>(kind),
                             .location = directive.location}};
  if (kind == lex::Pragma::other) tokens.push_back(directive);
  tokens.insert(tokens.end(), body.begin(), body.end());
  for (Token& token : tokens) token.flags |= Token::never_expand;
  tokens.push_back({.kind = TokenKind::pragma_end, .location = tokens.back().location});
  expander_.push(tokens);
}

// `#line 7 "file"`, or the marker `# 7 "file" 1 3` that -E writes.
void Engine::handle_line(const Token& directive, Line line, bool is_marker) {
  const std::optional<uint64_t> number =
      line.empty() ? std::nullopt : parse_decimal(line[0].spelling());
  if (!number || *number > UINT32_MAX) {
    diagnostics().report(line.empty() ? directive.location : line[0].location, invalid_line_number);
    return;
  }
  Sources& sources = context_.sources;
  Sources::Segment segment = frames_.back().segment;
  if (line.size() > 1) {
    if (!line[1].spelling().starts_with('"') || !line[1].is(TokenKind::string)) {
      diagnostics().report(line[1].location, invalid_line_file);
      return;
    }
    const auto name = lex::read_string(line.subspan(1, 1), context_.language, diagnostics());
    if (!name) return;
    segment.name = context_.names.intern(name->bytes).text();
    if (is_marker) segment.is_system = false;
  }

  Cause cause = Cause::renamed;
  const Line flags = line.subspan(std::min<std::size_t>(2, line.size()));
  if (!is_marker) expect_end_of_line(directive, flags);
  for (const Token& flag : is_marker ? flags : Line{}) {
    if (flag.spelling() == "1") {
      cause = Cause::entered;
      segment.included_from = directive.location;
    } else if (flag.spelling() == "2" && segment.included_from) {
      cause = Cause::returned;
      segment.included_from = sources.segment(segment.included_from).included_from;
    } else if (flag.spelling() == "3") {
      segment.is_system = true;
    } else if (flag.spelling() != "4") {
      diagnostics().report(flag.location, invalid_marker_flag);
    }
  }

  const Location next_line = file_location();
  const uint32_t real_line = sources.position(next_line).line - segment.line_shift;
  segment.line_shift = static_cast<int64_t>(*number) - real_line;
  frames_.back().segment = segment;
  begin_segment(cause, next_line);
}

}  // namespace osmia::preprocess
