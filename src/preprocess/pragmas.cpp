#include <algorithm>

#include "lex/literal.h"
#include "preprocess/engine.h"
#include "support/file_io.h"
#include "support/text.h"
#include "support/warning_policy.h"

namespace osmia::preprocess {
namespace {

constexpr Error<> malformed_operator{"_Pragma takes a parenthesized string literal"};
constexpr Error<Name> expected_string{"pragma {} requires a parenthesized string"};
constexpr Error<> poisons_no_name{"can only poison identifier tokens"};
constexpr Error<std::string_view> unsupported{"'#pragma {}' is not supported"};
constexpr Error<std::string_view> user_error{"{}"};
constexpr Warning<std::string_view> user_message{"#pragma-messages", "{}"};
constexpr Warning<> unknown{"unknown-pragmas", "unknown pragma ignored"};
constexpr Warning<> malformed_diagnostic{
    "unknown-pragmas",
    "pragma diagnostic expected 'push', 'pop', or a severity and a \"-W\" option"};
constexpr Warning<> unmatched_pop{"ignored-pragmas",
                                  "pragma diagnostic pop could not pop, no matching push"};
constexpr Warning<std::string_view> nothing_pushed{
    "ignored-pragmas", "pragma pop_macro could not pop '{}', no matching push_macro"};
constexpr Warning<> once_in_main_file{"pragma-once-outside-header", "#pragma once in main file"};
constexpr Warning<> system_header_in_main_file{"pragma-system-header-outside-header",
                                               "#pragma system_header ignored in main file"};

struct ParserPragma {
  std::string_view words;
  lex::Pragma kind;
};

constexpr ParserPragma parser_pragmas[] = {
    {"pack", lex::Pragma::pack},
    {"unroll", lex::Pragma::unroll},
    {"nounroll", lex::Pragma::nounroll},
    {"weak", lex::Pragma::weak},
    {"clang attribute", lex::Pragma::attribute},
    {"clang loop", lex::Pragma::loop},
    {"GCC unroll", lex::Pragma::unroll},
    {"GCC nounroll", lex::Pragma::nounroll},
    {"GCC visibility", lex::Pragma::visibility},
    {"osmia kernel_types", lex::Pragma::kernel_types},
    {"osmia kernel_types_and_kfuncs", lex::Pragma::kernel_types_and_kfuncs},
};

// These would change the object, so they cannot pass unnoticed.
constexpr std::string_view unsupported_pragmas[] = {"align",         "options",
                                                    "ms_struct on",  "redefine_extname",
                                                    "clang section", "scalar_storage_order"};

// These are known to clang, and change nothing in a BPF program.
constexpr std::string_view harmless_pragmas[] = {"mark",
                                                 "region",
                                                 "endregion",
                                                 "comment",
                                                 "unused",
                                                 "ms_struct",
                                                 "float_control",
                                                 "STDC",
                                                 "omp",
                                                 "unroll_and_jam",
                                                 "nounroll_and_jam",
                                                 "GCC dependency",
                                                 "clang fp",
                                                 "clang optimize",
                                                 "clang deprecated",
                                                 "clang restrict_expansion",
                                                 "clang final",
                                                 "clang max_tokens_here",
                                                 "clang assume_nonnull",
                                                 "clang unsafe_buffer_usage"};

// Removes `words` from the start of `line`, if they are there.
bool take_words(std::span<const Token>& line, std::string_view words) {
  std::size_t count = 0;
  for (; !words.empty(); ++count) {
    if (count == line.size() || !is_word(line[count], consume_until(words, ' '))) return false;
  }
  line = line.subspan(count);
  return true;
}

// Likewise, after either "GCC" or "clang".
bool take_vendor_word(std::span<const Token>& line, std::string_view word) {
  if (line.size() < 2 || !is_word(line[1], word)) return false;
  if (!is_word(line[0], "GCC") && !is_word(line[0], "clang")) return false;
  line = line.subspan(2);
  return true;
}

// The value of `"a" "b"` or `("a" "b")`.
std::optional<std::string> string_operand(std::span<const Token> line, const Context& context) {
  if (!line.empty() && find_closing_paren(line, 0) == line.size() - 1) {
    line = line.subspan(1, line.size() - 2);
  }
  const auto is_string = [](const Token& token) { return token.is(TokenKind::string); };
  if (line.empty() || !std::all_of(line.begin(), line.end(), is_string)) return std::nullopt;
  const auto literal = lex::read_string(line, context.language, context.diagnostics);
  return literal ? std::optional(literal->bytes) : std::nullopt;
}

}  // namespace

void Engine::handle_pragma(const Token& directive, Line line) {
  if (line.empty() || handle_file_pragma(directive, line)) return;

  const bool is_printed = context_.options.keeps_pragmas;
  for (const auto& [words, kind] : parser_pragmas) {
    Line body = line;
    if (!take_words(body, words)) continue;
    // Expanded for -E too, since the macros will be gone when the output is compiled.
    std::vector<Token> tokens(line.begin(), is_printed ? body.begin() : line.begin());
    const bool is_import =
        kind == lex::Pragma::kernel_types || kind == lex::Pragma::kernel_types_and_kfuncs;
    if (kind == lex::Pragma::visibility || is_import) {
      tokens.insert(tokens.end(), body.begin(), body.end());
      if (is_import) macros_.append_renamings(directive.location, tokens);
    } else {
      expander_.expand_line(body, tokens);
    }
    return pass_on(is_printed ? lex::Pragma::other : kind, directive, tokens);
  }
  if (handle_message_pragma(directive, line)) return;

  if (is_printed) pass_on(lex::Pragma::other, directive, line);
  if (take_vendor_word(line, "diagnostic")) return handle_diagnostic_pragma(directive, line);
  if (is_printed) return;
  for (const std::string_view words : unsupported_pragmas) {
    if (!take_words(line, words)) continue;
    diagnostics().report(directive.location, unsupported, words);
    return;
  }
  if (std::none_of(std::begin(harmless_pragmas), std::end(harmless_pragmas),
                   [&](std::string_view words) { return take_words(line, words); })) {
    diagnostics().report(line[0].location, unknown);
  }
}

// The pragmas that mean nothing once the file is preprocessed.
bool Engine::handle_file_pragma(const Token& directive, Line line) {
  const bool is_in_main_file = frames_.size() == 1;
  if (take_words(line, "once")) {
    if (is_in_main_file) diagnostics().report(directive.location, once_in_main_file);
    frames_.back().found.file->is_once = true;
  } else if (take_words(line, "push_macro")) {
    handle_macro_stack_pragma(line.data()[-1], line, true);
  } else if (take_words(line, "pop_macro")) {
    handle_macro_stack_pragma(line.data()[-1], line, false);
  } else if (take_vendor_word(line, "system_header")) {
    if (is_in_main_file) {
      diagnostics().report(directive.location, system_header_in_main_file);
    } else {
      frames_.back().segment.is_system = true;
      begin_segment(Sources::Segment::Cause::renamed, file_location());
    }
  } else if (take_vendor_word(line, "poison")) {
    for (const Token& name : line) {
      if (name.is(TokenKind::identifier)) {
        macros_.define_builtin(name.name, Builtin::poisoned);
      } else {
        diagnostics().report(name.location, poisons_no_name);
      }
    }
  } else {
    return false;
  }
  return true;
}

void Engine::handle_macro_stack_pragma(const Token& directive, Line line, bool pushes) {
  const std::optional<std::string> text = string_operand(line, context_);
  if (!text) {
    diagnostics().report(directive.location, expected_string, directive.name);
    return;
  }
  const Name name = context_.names.intern(*text);
  std::vector<uint32_t>& bindings = pushed_bindings_[*text];
  if (pushes) {
    bindings.push_back(name->macro);
  } else if (bindings.empty()) {
    diagnostics().report(directive.location, nothing_pushed, *text);
  } else {
    name->macro = bindings.back();
    bindings.pop_back();
  }
}

bool Engine::handle_message_pragma(const Token& directive, Line line) {
  Line operand = line;
  const bool is_error = take_words(operand, "GCC error");
  const bool is_warning = !is_error && take_words(operand, "GCC warning");
  if (!is_error && !is_warning && !take_words(operand, "message")) return false;

  std::vector<Token> tokens(line.begin(), operand.begin());
  const Token word = tokens.back();
  const std::size_t word_count = tokens.size();
  expander_.expand_line(operand, tokens);
  const auto text = string_operand(std::span(tokens).subspan(word_count), context_);
  if (!text) {
    diagnostics().report(word.location, expected_string, word.name);
  } else if (is_error) {
    diagnostics().report(word.location, user_error, *text);
  } else if (context_.options.keeps_pragmas) {
    pass_on(lex::Pragma::other, directive, tokens);
  } else {
    diagnostics().report(word.location, user_message, *text);
  }
  return true;
}

void Engine::handle_diagnostic_pragma(const Token& directive, Line line) {
  WarningPolicy& policy = diagnostics().policy();
  const WarningPolicy::Extent where{context_.sources.outermost(directive.location),
                                    file_location()};
  if (take_words(line, "push")) return policy.push();
  if (take_words(line, "pop")) {
    if (!policy.pop(where)) diagnostics().report(directive.location, unmatched_pop);
    return;
  }
  const Severity severity = take_words(line, "ignored")   ? Severity::ignored
                            : take_words(line, "warning") ? Severity::warning
                            : take_words(line, "error") || take_words(line, "fatal")
                                ? Severity::error
                                : Severity::note;
  const std::string option = string_operand(line, context_).value_or("");
  std::string_view group = option;
  if (severity != Severity::note && consume_prefix(group, "-W")) {
    policy.set(group, severity, where);
  } else if (!group.starts_with("-R")) {
    diagnostics().report(directive.location, malformed_diagnostic);
  }
}

void Engine::handle_pragma_operator(const Token& name) {
  const std::optional<std::vector<Token>> operand = read_operand(name);
  if (!operand) return;
  const std::vector<Token> tokens = expanded(*operand);
  if (tokens.size() != 1 || !tokens[0].is(TokenKind::string)) {
    diagnostics().report(name.location, malformed_operator);
    return;
  }

  const std::string_view literal = tokens[0].name.text();
  std::string text;
  for (std::size_t index = literal.find('"') + 1; index + 1 < literal.size(); ++index) {
    if (literal[index] == '\\' && (literal[index + 1] == '\\' || literal[index + 1] == '"'))
      ++index;
    text += literal[index];
  }
  const std::size_t length = text.size();
  text.append(text_padding, 0);
  std::vector<Token> line;
  lex::Lexer({text.data(), length}, {}, context_.names, context_.language, nullptr).read_line(line);
  for (Token& token : line) token.location = name.location;
  if (!line.empty()) line[0].flags = Token::follows_space;
  handle_pragma({.kind = TokenKind::identifier,
                 .location = name.location,
                 .name = context_.names.intern("pragma")},
                line);
}

}  // namespace osmia::preprocess
