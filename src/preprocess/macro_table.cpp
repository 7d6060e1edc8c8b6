#include "preprocess/macro_table.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "lex/lexer.h"
#include "lex/scan.h"
#include "support/padded_text.h"
#include "support/text.h"

namespace osmia::preprocess {
namespace {

constexpr Error<> missing_name{"macro name missing"};
constexpr Error<> name_is_not_identifier{"macro name must be an identifier"};
constexpr Error<> defines_defined{"'defined' cannot be used as a macro name"};
constexpr Error<> unclosed_parameters{"missing ')' in macro parameter list"};
constexpr Error<> expected_parameter{"expected identifier in macro parameter list"};
constexpr Error<> expected_comma{"expected comma in macro parameter list"};
constexpr Error<Name> duplicate_parameter{"duplicate macro parameter name '{}'"};
constexpr Error<std::size_t> too_many_parameters{"a macro cannot have more than {} parameters"};
constexpr Error<> lone_hash{"'#' is not followed by a macro parameter"};
constexpr Error<std::string_view, std::string_view> paste_at_edge{"'##' cannot appear at {} of {}"};
constexpr Error<> malformed_optional{"__VA_OPT__ must be followed by a parenthesized list"};
constexpr Error<> nested_optional{"__VA_OPT__ cannot be nested within its own replacement tokens"};
constexpr Warning<Name> redefined{"macro-redefined", "'{}' macro redefined"};
constexpr Warning<std::string_view> builtin_changed{"builtin-macro-redefined", "{} builtin macro"};
constexpr Note<> previous_definition{"previous definition is here"};

constexpr std::size_t max_parameters = 4096;
constexpr std::string_view define_prefix = "#define ";

// Reads the parameters and the body of one definition (C11 6.10.3).
class DefinitionReader {
 public:
  DefinitionReader(std::span<Token> line, const Context& context)
      : context_(context), rest_(line.subspan(1)), last_(line.back().location) {
    macro_ = {.name = line[0].name, .location = line[0].location};
  }

  std::optional<Macro> read() {
    macro_.is_function =
        !rest_.empty() && rest_[0].is(TokenKind::l_paren) && !has_space_before(rest_[0]);
    if (macro_.is_function && !read_parameters()) return std::nullopt;
    if (!rest_.empty()) rest_[0].flags &= ~Token::follows_space;
    if (macro_.is_function) resolve_parameters();
    if (!check_body(rest_, false)) return std::nullopt;
    macro_.parameters = context_.arena.copy(parameters_);
    macro_.body = context_.arena.copy(rest_);
    return macro_;
  }

 private:
  template <class... Args>
  bool fail(const Token& at, Error<Args...> error, const std::type_identity_t<Args>&... args) {
    context_.diagnostics.report(at.location, error, args...);
    return false;
  }

  Token take() {
    if (rest_.empty()) return {.kind = TokenKind::end_of_line, .location = last_};
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

  bool read_parameters() {
    take();
    Token token = take();
    if (token.is(TokenKind::r_paren)) return true;
    for (;; token = take()) {
      if (token.is(TokenKind::identifier)) {
        if (std::find(parameters_.begin(), parameters_.end(), token.name) != parameters_.end()) {
          return fail(token, duplicate_parameter, token.name);
        }
        parameters_.push_back(token.name);
        token = take();
      } else if (token.is(TokenKind::ellipsis)) {
        parameters_.push_back(context_.names.intern("__VA_ARGS__"));
      } else {
        return fail(token,
                    token.is(TokenKind::end_of_line) ? unclosed_parameters : expected_parameter);
      }
      if (parameters_.size() > max_parameters)
        return fail(token, too_many_parameters, max_parameters);
      macro_.is_variadic = token.is(TokenKind::ellipsis);
      if (macro_.is_variadic) token = take();
      if (token.is(TokenKind::r_paren)) return true;
      if (macro_.is_variadic || token.is(TokenKind::end_of_line))
        return fail(token, unclosed_parameters);
      if (!token.is(TokenKind::comma)) return fail(token, expected_comma);
    }
  }

  void resolve_parameters() {
    for (Token& token : rest_) {
      if (!token.is(TokenKind::identifier)) continue;
      const auto found = std::find(parameters_.begin(), parameters_.end(), token.name);
      const bool is_optional = macro_.is_variadic && token.name.text() == "__VA_OPT__";
      if (found == parameters_.end() && !is_optional) continue;
      token.kind = TokenKind::parameter;
      token.index = is_optional ? Macro::optional_index : found - parameters_.begin();
      macro_.needs_substitution = true;
    }
  }

  static void keep_unexpanded(Token& token) {
    if (token.is(TokenKind::parameter)) token.flags |= Token::never_expand;
  }

  bool check_body(std::span<Token> body, bool is_optional) {
    for (std::size_t index = 0; index < body.size(); ++index) {
      Token& token = body[index];
      const bool is_last = index + 1 == body.size();
      if (token.is(TokenKind::hash_hash)) {
        if (index == 0 || is_last) {
          return fail(token, paste_at_edge, index == 0 ? "start" : "end",
                      is_optional ? "__VA_OPT__ argument" : "macro expansion");
        }
        keep_unexpanded(body[index - 1]);
        keep_unexpanded(body[index + 1]);
        macro_.needs_substitution = true;
      } else if (token.is(TokenKind::hash) && macro_.is_function) {
        if (!is_last && body[index + 1].is(TokenKind::parameter)) {
          keep_unexpanded(body[index + 1]);
        } else if (!context_.language.assembly) {
          return fail(token, lone_hash);
        }
      } else if (token.is(TokenKind::parameter) && token.index == Macro::optional_index) {
        if (is_optional) return fail(token, nested_optional);
        const std::size_t close = find_closing_paren(body, index + 1);
        if (close == body.size()) return fail(token, malformed_optional);
        if (!check_body(body.subspan(index + 2, close - index - 2), true)) return false;
        index = close;
      }
    }
    return true;
  }

  const Context& context_;
  std::span<Token> rest_;
  Location last_;
  Macro macro_;
  boost::container::small_vector<Name, 16> parameters_;
};

bool is_same_definition(const Macro& a, const Macro& b) {
  const auto is_same_token = [](const Token& x, const Token& y) {
    return x.kind == y.kind && x.name == y.name && has_space_before(x) == has_space_before(y);
  };
  return a.is_function == b.is_function && a.is_variadic == b.is_variadic &&
         std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(),
                    b.parameters.end()) &&
         std::equal(a.body.begin(), a.body.end(), b.body.begin(), b.body.end(), is_same_token);
}

}  // namespace

bool check_macro_name(const Token& token, Diagnostics& diagnostics) {
  if (token.is(TokenKind::identifier)) return true;
  diagnostics.report(token.location,
                     token.is(TokenKind::end_of_line) ? missing_name : name_is_not_identifier);
  return false;
}

std::size_t find_closing_paren(std::span<const Token> tokens, std::size_t open) {
  if (open >= tokens.size() || !tokens[open].is(TokenKind::l_paren)) return tokens.size();
  std::size_t depth = 0;
  for (std::size_t index = open; index < tokens.size(); ++index) {
    if (tokens[index].is(TokenKind::l_paren)) ++depth;
    if (tokens[index].is(TokenKind::r_paren) && --depth == 0) return index;
  }
  return tokens.size();
}

bool MacroTable::is_defined(Name name) {
  return name->macro >= unread_bit ||
         (name->macro != 0 && at(name->macro).builtin != Builtin::poisoned);
}

Macro* MacroTable::add(const Macro& macro) {
  macro.name->macro = macros_.size();
  return macros_.emplace_back(context_.arena.make<Macro>(macro));
}

void MacroTable::define(std::span<Token> line) {
  if (is_word(line[0], "defined")) {
    context_.diagnostics.report(line[0].location, defines_defined);
    return;
  }
  const std::optional<Macro> macro = DefinitionReader(line, context_).read();
  if (!macro) return;
  if (const Macro* earlier = find(macro->name)) check_redefinition(*earlier, *macro);
  add(*macro);
}

void MacroTable::check_redefinition(const Macro& earlier, const Macro& macro) {
  if (earlier.builtin != Builtin::none) {
    context_.diagnostics.report(macro.location, builtin_changed, "redefining");
    return;
  }
  if (is_same_definition(earlier, macro)) return;
  // A program may repeat, to the letter, a definition from clang's copy of a built-in header.
  if (context_.sources.segment(earlier.location).name.ends_with(".h>")) return;
  context_.diagnostics.report(macro.location, redefined, macro.name)
      .note(earlier.location, previous_definition);
}

void MacroTable::define_builtin(Name name, Builtin builtin) {
  add({.name = name, .builtin = builtin});
}

void MacroTable::undefine(const Token& name) {
  const Macro* macro = find(name.name);
  if (macro && macro->builtin != Builtin::none) {
    context_.diagnostics.report(name.location, builtin_changed, "undefining");
  }
  name.name->macro = 0;
}

void MacroTable::predefine(std::string_view text) {
  const std::string_view path = "<built-in>";
  const Location start = context_.sources.begin_segment(
      {.file = context_.sources.add_file(path, text), .name = path, .is_system = true}, {});
  for (std::string_view rest = text; consume_prefix(rest, define_prefix);) {
    const std::string_view line = consume_until(rest, '\n');
    const PaddedText name(line.data(), lex::skip_name_bytes(line.data()) - line.data());
    defer(name.intern(context_.names), line,
          {start.raw + static_cast<uint32_t>(line.data() - text.data())});
  }
  predefined_count_ = deferred_.size();
}

void MacroTable::define_later(std::span<Token> head, std::string_view text) {
  if (head.size() == 1 || DefinitionReader(head, context_).read())
    defer(head[0].name, text, head[0].location);
}

void MacroTable::defer(Name name, std::string_view text, Location location) {
  name->macro = unread_bit | deferred_.size();
  deferred_.push_back({name, text.data(), static_cast<uint32_t>(text.size()), location});
}

Macro* MacroTable::read_deferred(Name name) {
  const Deferred& deferred = deferred_[name->macro - unread_bit];
  line_.clear();
  lex::Lexer({deferred.text, deferred.length}, deferred.location, context_.names, context_.language,
             nullptr)
      .read_line(line_);
  return add(DefinitionReader(line_, context_).read().value());
}

void MacroTable::append_renamings(Location at, std::vector<Token>& tokens) {
  for (const Deferred& deferred : std::span(deferred_).subspan(predefined_count_))
    find(deferred.name);
  for (const Macro* macro : macros_) {
    if (!macro || macro->is_function || macro->body.size() != 1 ||
        !macro->body[0].is(TokenKind::identifier) || find(macro->name) != macro) {
      continue;
    }
    for (const Name name : {macro->name, macro->body[0].name}) {
      tokens.push_back({.kind = TokenKind::identifier,
                        .flags = Token::follows_space,
                        .location = at,
                        .name = name});
    }
  }
}

std::vector<const Macro*> MacroTable::all() {
  for (const Deferred& deferred : deferred_) find(deferred.name);
  std::vector<const Macro*> defined;
  for (const Macro* macro : macros_) {
    if (macro && macro->builtin == Builtin::none && find(macro->name) == macro) {
      defined.push_back(macro);
    }
  }
  return defined;
}

}  // namespace osmia::preprocess
