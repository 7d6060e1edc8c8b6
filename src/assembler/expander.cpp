#include "assembler/expander.h"

#include <algorithm>

#include "support/fatal.h"

namespace osmia::assembler {
namespace {

constexpr Error<std::string_view, std::string_view> unmatched{"'{}' without '{}'"};
constexpr Error<std::string_view> after_else{"'{}' after '.else'"};
constexpr Error<std::string_view> unknown_condition{"unknown directive '{}'"};
constexpr Error<> negative_count{"count is negative"};
constexpr Error<std::string_view> macro_redefined{"macro '{}' is already defined"};
constexpr Error<std::string_view> macro_undefined{"macro '{}' is not defined"};
constexpr Error<std::string_view> unknown_qualifier{"unknown parameter qualifier '{}'"};
constexpr Error<std::string_view> unknown_parameter{"the macro has no parameter '{}'"};
constexpr Error<std::string_view> missing_argument{"missing value for parameter '{}'"};
constexpr Error<> too_many_arguments{"too many arguments for this macro"};
constexpr Error<unsigned> nested_too_deeply{"macros and repetitions nest more than {} deep"};

constexpr unsigned max_depth = 256;
// Twice what the verifier's million instructions take as text.
constexpr uint64_t max_expanded_bytes = uint64_t{1} << 26;
// What an expansion costs beyond its text.
constexpr uint64_t expansion_overhead = 8;

// Commas separate arguments, and so do blanks unless an operator joins what is around them.
std::string take_argument(Statement& statement) {
  std::string text;
  const Token* previous = nullptr;
  for (int depth = 0; !statement.at_end();) {
    const Token& token = statement.peek();
    const bool is_apart = previous && previous->end() != token.text.data();
    if (depth == 0) {
      const bool was_operand =
          previous && (previous->kind != Token::Kind::punctuation || previous->is(')'));
      const bool is_operand = token.kind != Token::Kind::punctuation || token.is('(');
      if (token.is(',') || (is_apart && was_operand && is_operand)) break;
    }
    depth += token.is('(') - token.is(')');
    if (is_apart) text += ' ';
    const bool is_string = token.kind == Token::Kind::string;
    text += is_string ? token.text.substr(1, token.text.size() - 2) : token.text;
    previous = &statement.take();
  }
  statement.accept(',');
  return text;
}

std::optional<bool> compare_with_zero(std::string_view name, int64_t value) {
  if (name == ".if" || name == ".elseif" || name == ".ifne") return value != 0;
  if (name == ".ifeq") return value == 0;
  if (name == ".ifgt") return value > 0;
  if (name == ".ifge") return value >= 0;
  if (name == ".iflt") return value < 0;
  if (name == ".ifle") return value <= 0;
  return std::nullopt;
}

}  // namespace

void Expander::start(std::string_view text) {
  frames_.assign(1, {.body = text, .rest = text});
  conditions_.clear();
  origin_ = text.data();
}

bool Expander::next(Statement& statement) {
  while (!frames_.empty()) {
    Frame& frame = frames_.back();
    if (frame.rest.empty()) {
      if (conditions_.size() > frame.outer_conditions) {
        const Token opening = conditions_.back().opening;
        conditions_.resize(frame.outer_conditions);
        fail(opening, unmatched, opening.text, ".endif");
      }
      if (frame.repeats_left-- == 0) {
        frames_.pop_back();
      } else {
        frame.rest = frame.body;
      }
      continue;
    }
    statement.read(frame.rest);
    if (statement.at_end()) continue;
    if (frames_.size() == 1) origin_ = statement.peek().text.data();
    if (!is_skipping()) return true;
    handle_condition(to_lowercase(statement.peek().text), statement);
  }
  return false;
}

bool Expander::expand(std::string_view name, Statement& statement) {
  if (const auto found = macros_.find(statement.peek().text); found != macros_.end()) {
    invoke(found->second, statement);
  } else if (name == ".rept" || name == ".rep") {
    repeat(statement);
  } else if (name == ".irp" || name == ".irpc") {
    repeat_for_each(statement, name == ".irpc");
  } else if (name == ".macro") {
    define_macro(statement);
  } else if (name == ".exitm") {
    leave_macro(statement);
  } else if (name == ".purgem") {
    const Token& directive = statement.take();
    const std::string macro = statement.take_name();
    statement.expect_end();
    if (macros_.erase(macro) == 0) fail(directive, macro_undefined, macro);
  } else if (name == ".endr" || name == ".endm" || name == ".endmacro") {
    fail(statement.peek(), unmatched, name, name == ".endr" ? ".rept" : ".macro");
  } else if (name == ".end") {
    abandon_expansions();
    conditions_.clear();
    frames_.back().rest = {};
  } else {
    return handle_condition(name, statement);
  }
  return true;
}

void Expander::abandon_expansions() {
  while (frames_.size() > 1) pop();
}

bool Expander::handle_condition(std::string_view name, Statement& statement) {
  const bool opens = name.starts_with(".if");
  if (!opens && name != ".else" && name != ".elseif" && name != ".endif") return false;
  const Token& directive = statement.take();
  if (opens) {
    conditions_.push_back({directive, false, is_skipping()});
  } else if (conditions_.size() == frames_.back().outer_conditions) {
    fail(directive, unmatched, name, ".if");
  }
  if (name == ".endif") {
    conditions_.pop_back();
    return true;
  }
  Condition& condition = conditions_.back();
  if (condition.has_else) fail(directive, after_else, name);
  condition.has_else = name == ".else";
  condition.is_active = false;
  if (condition.was_taken) return true;
  condition.is_active = condition.has_else || evaluate_condition(directive, name, statement);
  condition.was_taken = condition.is_active;
  statement.expect_end();
  return true;
}

bool Expander::evaluate_condition(const Token& directive, std::string_view name,
                                  Statement& statement) {
  if (name == ".ifdef" || name == ".ifndef" || name == ".ifnotdef") {
    const object::SymbolId symbol = operands_.named(statement.take_name());
    return operands_.object().symbols[symbol].is_defined() == (name == ".ifdef");
  }
  if (name == ".ifb" || name == ".ifnb") return statement.take_text().empty() == (name == ".ifb");
  if (name == ".ifc" || name == ".ifnc") {
    const std::string_view left = statement.take_text(',');
    statement.expect(',');
    return (left == statement.take_text()) == (name == ".ifc");
  }
  if (name == ".ifeqs" || name == ".ifnes") {
    const std::string left = statement.take_string();
    statement.expect(',');
    return (left == statement.take_string()) == (name == ".ifeqs");
  }
  if (!compare_with_zero(name, 0)) fail(directive, unknown_condition, name);
  return *compare_with_zero(name, operands_.parse_constant(statement));
}

// Takes the text up to the directive that closes `opening`.
std::string_view Expander::take_body(const Token& opening, bool is_macro) {
  std::string_view& rest = frames_.back().rest;
  const char* start = rest.data();
  Statement statement;
  for (unsigned depth = 1; !rest.empty();) {
    statement.read(rest);
    while (statement.peek(1).is(':')) {
      statement.take();
      statement.take();
    }
    const Token& first = statement.peek();
    if (is_macro) {
      depth += first.is_word(".macro");
      depth -= first.is_word(".endm") || first.is_word(".endmacro");
    } else {
      depth += first.is_word(".rept") || first.is_word(".rep") || first.is_word(".irp") ||
               first.is_word(".irpc");
      depth -= first.is_word(".endr");
    }
    if (depth == 0) return {start, first.text.data()};
  }
  fail(opening, unmatched, opening.text, is_macro ? ".endm" : ".endr");
}

void Expander::charge(uint64_t bytes, uint64_t times) {
  if (times > (max_expanded_bytes - expanded_bytes_) / (bytes + expansion_overhead)) {
    throw Fatal(operands_.location(), format("assembly macros and repetitions expand to more than "
                                             "{} MiB of text",
                                             max_expanded_bytes >> 20));
  }
  expanded_bytes_ += (bytes + expansion_overhead) * times;
}

Expander::Frame& Expander::push(const Token& at) {
  if (frames_.size() > max_depth) fail(at, nested_too_deeply, max_depth);
  return frames_.emplace_back(Frame{.outer_conditions = conditions_.size()});
}

void Expander::push_text(const Token& at, std::string text, bool is_macro) {
  Frame& frame = push(at);
  frame.storage = std::move(text);
  frame.rest = frame.storage;
  frame.is_macro = is_macro;
}

void Expander::pop() {
  conditions_.resize(frames_.back().outer_conditions);
  frames_.pop_back();
}

void Expander::repeat(Statement& statement) {
  const Token& directive = statement.take();
  const std::string_view body = take_body(directive, false);
  const int64_t count = operands_.parse_constant(statement);
  statement.expect_end();
  if (count < 0) fail(directive, negative_count);
  charge(body.size(), count);
  Frame& frame = push(directive);
  frame.body = body;
  frame.repeats_left = count;
}

void Expander::repeat_for_each(Statement& statement, bool by_character) {
  const Token& directive = statement.take();
  Macro macro{.body = std::string(take_body(directive, false)) + '\n'};
  macro.parameters.push_back({statement.take_name()});
  statement.accept(',');
  std::string text;
  do {
    const std::string value = take_argument(statement);
    if (by_character) {
      for (const char c : value) substitute(macro, {{c}}, text);
    } else {
      substitute(macro, {value}, text);
    }
  } while (!statement.at_end());
  push_text(directive, std::move(text), false);
}

void Expander::define_macro(Statement& statement) {
  const Token& directive = statement.take();
  Macro macro{.body = std::string(take_body(directive, true))};
  const std::string name = statement.take_name();
  statement.accept(',');
  while (!statement.at_end()) {
    Parameter& parameter = macro.parameters.emplace_back(Parameter{statement.take_name()});
    if (statement.accept(':')) {
      const Token& qualifier = statement.take();
      parameter.is_required = qualifier.is_word("req");
      parameter.takes_rest = qualifier.is_word("vararg");
      if (!parameter.is_required && !parameter.takes_rest) {
        fail(qualifier, unknown_qualifier, qualifier.text);
      }
    }
    if (statement.accept('=')) parameter.value = take_argument(statement);
    statement.accept(',');
  }
  if (!macros_.try_emplace(name, std::move(macro)).second) fail(directive, macro_redefined, name);
}

void Expander::invoke(Macro& macro, Statement& statement) {
  const Token& name = statement.take();
  const std::vector<Parameter>& parameters = macro.parameters;
  std::vector<std::string> values(parameters.size());
  for (std::size_t index = 0; !statement.at_end(); ++index) {
    if (statement.peek().is_word() && statement.peek(1).is('=') && !statement.peek(2).is('=')) {
      const Token& keyword = statement.take();
      statement.take();
      index = macro.index_of(keyword.text);
      if (index == parameters.size()) fail(keyword, unknown_parameter, keyword.text);
    }
    if (index >= parameters.size()) fail(statement.peek(), too_many_arguments);
    values[index] = parameters[index].takes_rest ? std::string(statement.take_text())
                                                 : take_argument(statement);
  }
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (!values[index].empty()) continue;
    if (parameters[index].is_required) fail(name, missing_argument, parameters[index].name);
    values[index] = parameters[index].value;
  }
  std::string text;
  substitute(macro, values, text);
  ++invocations_;
  push_text(name, std::move(text), true);
}

void Expander::leave_macro(Statement& statement) {
  const auto is_macro = [](const Frame& frame) { return frame.is_macro; };
  if (std::none_of(frames_.begin(), frames_.end(), is_macro)) {
    fail(statement.peek(), unmatched, ".exitm", ".macro");
  }
  while (!frames_.back().is_macro) pop();
  pop();
}

std::size_t Expander::Macro::index_of(std::string_view name) const {
  const auto is_named = [&](const Parameter& parameter) { return parameter.name == name; };
  return std::find_if(parameters.begin(), parameters.end(), is_named) - parameters.begin();
}

// Replaces `\name` by its value, `\@` and `\+` by counters, and `\()` by nothing.
void Expander::substitute(Macro& macro, const std::vector<std::string>& values, std::string& out) {
  charge(macro.body.size(), 1);
  std::string_view rest = macro.body;
  for (std::size_t at = 0; (at = rest.find('\\')) != std::string_view::npos;) {
    out += rest.substr(0, at);
    rest.remove_prefix(at + 1);
    const std::string_view word(rest.begin(),
                                std::find_if_not(rest.begin(), rest.end(), is_word_character));
    if (const std::size_t index = macro.index_of(word); index < values.size()) {
      charge(values[index].size(), 1);
      out += values[index];
      rest.remove_prefix(word.size());
    } else if (rest.starts_with('@') || rest.starts_with('+')) {
      out += std::to_string(rest[0] == '@' ? invocations_ : macro.uses);
      rest.remove_prefix(1);
    } else if (rest.starts_with("()")) {
      rest.remove_prefix(2);
    } else {
      out += '\\';
    }
  }
  out += rest;
  ++macro.uses;
}

}  // namespace osmia::assembler
