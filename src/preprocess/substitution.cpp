// Builds a macro's replacement from its body and arguments: parameters, #, ## and __VA_OPT__.
#include "lex/lexer.h"
#include "preprocess/expander.h"
#include "support/file_io.h"

namespace osmia::preprocess {
namespace {

constexpr Error<std::string_view> invalid_paste{
    "pasting formed '{}', an invalid preprocessing token"};

void set_space(Token& token, const Token& model) {
  token.flags = (token.flags & ~Token::follows_space) | (model.flags & Token::follows_space);
}

}  // namespace

void Expander::substitute(const Invocation& invocation, std::size_t begin, std::size_t end) {
  const std::span<const Token> body = invocation.macro.body;
  for (std::size_t index = begin; index < end;) {
    const TokenKind kind = body[index].kind;
    if (kind != TokenKind::parameter && kind != TokenKind::hash && kind != TokenKind::hash_hash) {
      work_.emplace_back(body[index]).location = {invocation.body_start.raw +
                                                  static_cast<uint32_t>(index)};
      ++index;
      continue;
    }
    if (kind != TokenKind::hash_hash) {
      index = substitute_operand(invocation, index);
      continue;
    }
    const std::size_t paste_index = index;
    const std::size_t right = work_.size();
    index = substitute_operand(invocation, index + 1);
    if (!is_comma_before_variadic(invocation, paste_index)) {
      paste(right, {invocation.body_start.raw + static_cast<uint32_t>(paste_index)});
    } else if (!work_[right].is(TokenKind::placemarker)) {
      // Nothing is pasted, so the arguments keep their own spacing.
      set_space(work_[right], work_[arguments_.back().written.begin]);
    } else {
      work_.pop_back();
      const bool is_only_parameter = invocation.macro.parameters.size() == 1;
      if (work_.back().is(TokenKind::comma) &&
          (arguments_.back().is_omitted || is_only_parameter)) {
        work_.back() = {.kind = TokenKind::placemarker};
      }
    }
  }
}

// GNU C's `, ## __VA_ARGS__` drops the comma if the variable arguments are left out.
bool Expander::is_comma_before_variadic(const Invocation& invocation,
                                        std::size_t paste_index) const {
  const Macro& macro = invocation.macro;
  const Token& right = macro.body[paste_index + 1];
  return macro.is_variadic && macro.body[paste_index - 1].is(TokenKind::comma) &&
         right.is(TokenKind::parameter) && right.index + 1U == macro.parameters.size() &&
         (context_.language.gnu || macro.parameters.size() > 1);
}

// Appends at least one token, and returns the index in the body after the operand.
std::size_t Expander::substitute_operand(const Invocation& invocation, std::size_t index) {
  const std::span<const Token> body = invocation.macro.body;
  const Token& token = body[index];
  const Location location{invocation.body_start.raw + static_cast<uint32_t>(index)};
  const std::size_t first = work_.size();
  std::size_t next = index + 1;

  if (token.is(TokenKind::hash) && next < body.size() && body[next].is(TokenKind::parameter)) {
    next = substitute_operand(invocation, next);
    stringify(first);
    work_[first].location = location;
  } else if (!token.is(TokenKind::parameter)) {
    work_.emplace_back(token).location = location;
    return next;
  } else if (token.index == Macro::optional_index) {
    const std::size_t close = find_closing_paren(body, next);
    const Range variadic = arguments_.back().expanded;
    if (variadic.begin != variadic.end) substitute(invocation, next + 1, close);
    next = close + 1;
  } else {
    const Argument& argument = arguments_[invocation.first_argument + token.index];
    const Range range = token.has(Token::never_expand) ? argument.written : argument.expanded;
    charge(range.end - range.begin, location);
    for (uint32_t each = range.begin; each < range.end; ++each) work_.push_back(work_[each]);
  }

  if (work_.size() == first) work_.push_back({.kind = TokenKind::placemarker});
  set_space(work_[first], token);
  return next;
}

// Replaces the tokens from `first` on with a string literal that spells them.
void Expander::stringify(std::size_t first) {
  text_ = '"';
  bool needs_space = false;
  for (const Token& token : std::span(work_).subspan(first)) {
    needs_space = needs_space || has_space_before(token);
    if (token.is(TokenKind::placemarker)) continue;
    if (std::exchange(needs_space, false) && text_.size() > 1) text_ += ' ';
    const bool is_literal = token.is(TokenKind::string) || token.is(TokenKind::character);
    for (const char c : token.spelling()) {
      if (c == '"' || (c == '\\' && is_literal)) text_ += '\\';
      text_ += c;
    }
  }
  // A stray backslash at the end would escape the closing quote.
  if ((text_.size() - text_.find_last_not_of('\\')) % 2 == 0) text_.pop_back();
  text_ += '"';
  charge(text_.size() / sizeof(Token), host_.file_location());
  work_.resize(first);
  work_.push_back({.kind = TokenKind::string, .name = context_.names.intern(text_)});
}

// Joins the token at `right` to the one before it.
void Expander::paste(std::size_t right, Location at) {
  Token& left = work_[right - 1];
  Token result = work_[right].is(TokenKind::placemarker) ? left : work_[right];
  if (!left.is(TokenKind::placemarker) && !work_[right].is(TokenKind::placemarker)) {
    text_ = left.spelling();
    text_ += work_[right].spelling();
    const std::size_t length = text_.size();
    charge(length / sizeof(Token), at);
    text_.append(text_padding, 0);
    lex::Lexer lexer({text_.data(), length}, at, context_.names, context_.language, nullptr);
    result = lexer.next();
    result.location = at;
    if (lexer.offset() != length || result.is(TokenKind::end_of_file)) {
      if (!context_.language.assembly) {
        context_.diagnostics.report(at, invalid_paste, {text_.data(), length});
      }
      work_[right].flags &= ~Token::follows_space;
      return;
    }
    result.flags &= Token::is_digraph;
  }
  set_space(result, left);
  left = result;
  work_.erase(work_.begin() + static_cast<std::ptrdiff_t>(right));
}

}  // namespace osmia::preprocess
