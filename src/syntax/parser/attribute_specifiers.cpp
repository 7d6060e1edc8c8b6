// __attribute__((...)), [[...]] and _Alignas.

#include <bit>

#include "syntax/check/access.h"
#include "syntax/parser/parser.h"

namespace osmia::syntax {
namespace {

constexpr Error<std::string_view> takes_no_arguments{"'{}' attribute takes no arguments"};
constexpr Error<std::string_view> needs_arguments{"'{}' attribute needs an argument"};
constexpr Error<> bad_alignment{"requested alignment is not a power of 2"};
constexpr Error<uint64_t> huge_alignment{"requested alignment must be {} bytes or smaller"};
constexpr Warning<Name> unknown_attribute{"unknown-attributes", "unknown attribute '{}' ignored"};

constexpr uint64_t default_alignment = 16;
constexpr uint64_t max_alignment = uint64_t{1} << 30;

}  // namespace

Attributes Parser::parse_attribute_specifiers() {
  const Nesting nesting(*this);
  ScratchList<Attribute> list(attribute_stack_);
  // The two syntaxes can belong to different things, as after the body of a struct.
  const bool is_bracketed = !at(Keyword::attribute);
  const TokenKind open = is_bracketed ? TokenKind::l_square : TokenKind::l_paren;
  const TokenKind close = is_bracketed ? TokenKind::r_square : TokenKind::r_paren;
  while (is_bracketed ? at_bracketed_attribute() : accept(Keyword::attribute)) {
    expect(open);
    expect(open);
    do {
      if (at(TokenKind::identifier)) parse_attribute(is_bracketed, list);
    } while (accept(TokenKind::comma));
    expect(close);
    expect(close);
  }
  return context_.arena.copy(list.items());
}

void Parser::parse_attribute(bool is_bracketed, ScratchList<Attribute>& list) {
  Name scope;
  Name name = token_.name;
  const Location location = advance();
  if (is_bracketed &&
      (accept(TokenKind::colon_colon) || (accept(TokenKind::colon) && expect(TokenKind::colon)))) {
    if (!at(TokenKind::identifier)) fail_expected("identifier");
    scope = std::exchange(name, token_.name);
    advance();
  }
  const AttributeInfo* info = is_bracketed ? find_bracketed_attribute(scope.text(), name.text())
                                           : find_gnu_attribute(name.text());
  Attribute attribute{info, location};
  if (!info) context_.report(location, unknown_attribute, name);

  using enum AttributeInfo::Arguments;
  const AttributeInfo::Arguments form = info ? info->arguments : skipped;
  const bool has_parentheses = accept(TokenKind::l_paren);
  bool is_valid = info != nullptr;
  if (has_parentheses && !at(TokenKind::r_paren) && form != skipped) {
    is_valid = parse_attribute_arguments(attribute);
  } else if (form == optional_integer) {
    attribute.numbers[0] = default_alignment;
  } else if (form != none && form != optional_strings && form != skipped) {
    context_.report(location, needs_arguments, info->name);
    is_valid = false;
  }
  if (has_parentheses) {
    if (form == skipped || !is_valid) skip_to_closing_parenthesis();
    expect(TokenKind::r_paren);
  }
  if (!is_valid) return;
  list.add(attribute);
  context_.has_seen_deprecation |= info->kind == AttributeKind::deprecated;
}

bool Parser::parse_attribute_arguments(Attribute& attribute) {
  const auto parse_number = [&](uint64_t& number) {
    const auto constant = parse_integer_constant();
    if (constant) number = static_cast<uint64_t>(std::min<UInt128>(constant->value, UINT64_MAX));
    return constant.has_value();
  };
  using enum AttributeInfo::Arguments;
  switch (attribute.info->arguments) {
    case none:
      context_.report(attribute.location, takes_no_arguments, attribute.info->name);
      return false;
    case string: attribute.text = parse_text(); return true;
    case optional_strings:
      attribute.text = parse_text();
      while (accept(TokenKind::comma)) parse_text();
      return true;
    case integer: return parse_number(attribute.numbers[0]);
    case optional_integer: return parse_number(attribute.numbers[0]) && check_alignment(attribute);
    default: break;
  }
  attribute.identifier = expect_name().name;
  if (attribute.info->arguments == identifier) return true;
  return expect(TokenKind::comma) && parse_number(attribute.numbers[0]) &&
         expect(TokenKind::comma) && parse_number(attribute.numbers[1]);
}

bool Parser::check_alignment(const Attribute& attribute) {
  if (!std::has_single_bit(attribute.numbers[0])) {
    context_.report(attribute.location, bad_alignment);
  } else if (attribute.numbers[0] > max_alignment) {
    context_.report(attribute.location, huge_alignment, max_alignment);
  } else {
    return true;
  }
  return false;
}

Attributes Parser::parse_alignas() {
  Attribute attribute{&alignas_attribute, advance()};
  expect(TokenKind::l_paren);
  if (is_type_start(token_)) {
    const Expr* alignment =
        measure(context_, attribute.location, Measure::alignment, parse_type_name());
    attribute.numbers[0] = context_.require_integer(alignment).value_or(0);
  } else {
    parse_attribute_arguments(attribute);
  }
  expect(TokenKind::r_paren);
  return attribute.numbers[0] != 0 && check_alignment(attribute) ? make_attribute(attribute)
                                                                 : Attributes();
}

Attributes Parser::make_attribute(const Attribute& attribute) {
  return {context_.arena.make<Attribute>(attribute), 1};
}

}  // namespace osmia::syntax
