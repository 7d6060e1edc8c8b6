// Macros whose values are computed: __LINE__, __has_builtin and the like.
#include <ctime>

#include "preprocess/engine.h"
#include "support/text.h"
#include "support/warning_groups.h"

namespace osmia::preprocess {
namespace {

constexpr Error<Name> missing_operand{"missing '(' after '{}'"};
constexpr Error<Name> unclosed_operand{"missing ')' after the operand of '{}'"};
constexpr Error<> expected_name{"builtin feature check macro requires a parenthesized identifier"};
constexpr Error<> poisoned{"attempt to use a poisoned identifier"};
constexpr Warning<> not_reproducible{"date-time",
                                     "expansion of date or time macro is not reproducible"};

constexpr std::pair<std::string_view, Builtin> builtin_macros[] = {
    {"__FILE__", Builtin::file},
    {"__FILE_NAME__", Builtin::file_name},
    {"__BASE_FILE__", Builtin::base_file},
    {"__LINE__", Builtin::line},
    {"__COUNTER__", Builtin::counter},
    {"__INCLUDE_LEVEL__", Builtin::include_level},
    {"__DATE__", Builtin::date},
    {"__TIME__", Builtin::time},
    {"__TIMESTAMP__", Builtin::timestamp},
    {"_Pragma", Builtin::pragma},
    {"__has_include", Builtin::has_include},
    {"__has_include_next", Builtin::has_include_next},
    {"__has_embed", Builtin::has_embed},
    {"__has_builtin", Builtin::has_builtin},
    {"__has_attribute", Builtin::has_attribute},
    {"__has_c_attribute", Builtin::has_c_attribute},
    {"__has_feature", Builtin::has_feature},
    {"__has_extension", Builtin::has_extension},
    {"__has_warning", Builtin::has_warning},
    {"__is_identifier", Builtin::is_identifier},
    {"__is_target_arch", Builtin::is_target_arch},
    {"__is_target_vendor", Builtin::always_false},
    {"__is_target_os", Builtin::always_false},
    {"__is_target_environment", Builtin::always_false},
    {"__has_constexpr_builtin", Builtin::always_false},
    {"__has_declspec_attribute", Builtin::always_false},
    {"__building_module", Builtin::always_false},
};

std::string format_time(const char* pattern, std::optional<int64_t> source_date) {
  const std::time_t when = source_date ? *source_date : std::time(nullptr);
  std::tm parts{};
  (source_date ? gmtime_r : localtime_r)(&when, &parts);
  char text[64];
  return {text, std::strftime(text, sizeof text, pattern, &parts)};
}

}  // namespace

void Engine::define_builtin_macros() {
  for (const auto& [name, builtin] : builtin_macros) {
    macros_.define_builtin(context_.names.intern(name), builtin);
  }
}

bool Engine::expand_builtin(Builtin builtin, Token& token) {
  const Sources& sources = context_.sources;
  if (builtin == Builtin::poisoned) {
    // As in clang, a macro that was defined before the pragma may still use the name.
    if (!Sources::is_in_macro_body(token.location)) diagnostics().report(token.location, poisoned);
    token.flags |= Token::never_expand;
    return true;
  }
  if (builtin == Builtin::pragma) {
    // In an argument, it waits to see whether and where the argument is used.
    if (expander_.is_within_line()) return true;
    handle_pragma_operator(token);
    return false;
  }

  std::string text = text_of_builtin(builtin, token.location);
  token.kind = text.empty() ? TokenKind::number : TokenKind::string;
  if (text.empty()) {
    const uint32_t value = builtin == Builtin::line
                               ? sources.position(sources.outermost_end(token.location)).line
                           : builtin == Builtin::counter       ? counter_++
                           : builtin == Builtin::include_level ? frames_.size() - 1
                                                               : answer_query(builtin, token);
    text = std::to_string(value);
  }
  token.name = context_.names.intern(text);
  token.location = Sources::as_macro_argument(token.location);
  return true;
}

// A string literal, or nothing if the macro's value is a number.
std::string Engine::text_of_builtin(Builtin builtin, Location at) {
  const Options& options = context_.options;
  const auto date_text = [&](const char* pattern) {
    diagnostics().report(at, not_reproducible);
    return quote(format_time(pattern, options.source_date));
  };
  switch (builtin) {
    case Builtin::file:
      return quote(options.macro_prefixes.apply(context_.sources.segment(at).name));
    case Builtin::base_file: return quote(options.macro_prefixes.apply(frames_.front().found.path));
    case Builtin::file_name: {
      const std::string_view path = context_.sources.segment(at).name;
      return quote(path.substr(path.rfind('/') + 1));
    }
    case Builtin::date: return date_text("%b %e %Y");
    case Builtin::time: return date_text("%H:%M:%S");
    case Builtin::timestamp: return date_text("%a %b %e %H:%M:%S %Y");
    default: return {};
  }
}

// The tokens between the parentheses that follow `name`, unexpanded.
std::optional<std::vector<Token>> Engine::read_operand(const Token& name) {
  Token token = expander_.next();
  if (!token.is(TokenKind::l_paren)) {
    diagnostics().report(name.location, missing_operand, name.name);
    if (!token.is(TokenKind::end_of_line) && !token.is(TokenKind::end_of_file)) {
      expander_.push({&token, 1});
    }
    return std::nullopt;
  }
  std::vector<Token> operand;
  for (std::size_t depth = 1;; operand.push_back(token)) {
    token = expander_.next_unexpanded();
    if (token.is(TokenKind::l_paren)) ++depth;
    if (token.is(TokenKind::r_paren) && --depth == 0) return operand;
    if (token.is(TokenKind::end_of_line) || token.is(TokenKind::end_of_file)) {
      diagnostics().report(name.location, unclosed_operand, name.name);
      return std::nullopt;
    }
  }
}

int Engine::answer_query(Builtin builtin, const Token& name) {
  std::optional<std::vector<Token>> operand = read_operand(name);
  if (!operand || builtin == Builtin::always_false) return 0;
  if (builtin == Builtin::has_include || builtin == Builtin::has_include_next) {
    return has_include(*operand, name.location, builtin == Builtin::has_include_next);
  }
  if (builtin == Builtin::has_embed) return has_embed(*operand, name.location);
  if (builtin == Builtin::has_attribute || builtin == Builtin::has_c_attribute) {
    operand = expanded(*operand);
  }

  const Line tokens = *operand;
  std::string_view word = tokens.empty() ? "" : tokens.back().spelling();
  if (builtin == Builtin::has_warning && consume_prefix(word, "\"-W")) {
    return warning_groups::find(consume_until(word, '"')) ? 1 : 0;
  }
  const bool is_scoped = builtin == Builtin::has_c_attribute && tokens.size() == 3 &&
                         tokens[1].is(TokenKind::colon_colon);
  if ((tokens.size() != 1 && !is_scoped) || !tokens.back().is(TokenKind::identifier)) {
    if (builtin != Builtin::is_identifier) diagnostics().report(name.location, expected_name);
    return 0;
  }

  const LanguageQueries& queries = context_.options.queries;
  const auto ask = [&](LanguageQueries::Query query) {
    return query ? query(word, context_.language) : 0;
  };
  switch (builtin) {
    case Builtin::has_builtin: return ask(queries.has_builtin);
    case Builtin::has_attribute: return ask(queries.has_attribute);
    case Builtin::has_feature: return ask(queries.has_feature);
    case Builtin::has_extension: return ask(queries.has_extension);
    case Builtin::is_identifier: return ask(queries.is_keyword) == 0 ? 1 : 0;
    case Builtin::is_target_arch:
      return word == "bpf" || word == (context_.options.target.big_endian ? "bpfeb" : "bpfel") ? 1
                                                                                               : 0;
    case Builtin::has_c_attribute:
      if (!queries.has_c_attribute) return 0;
      return queries.has_c_attribute(is_scoped ? tokens[0].spelling() : "", word,
                                     context_.language);
    default: return 0;
  }
}

}  // namespace osmia::preprocess
