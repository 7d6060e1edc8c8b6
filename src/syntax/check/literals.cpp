#include "syntax/check/literals.h"

#include <algorithm>

#include "lex/literal.h"
#include "syntax/eval/arithmetic.h"

namespace osmia::syntax {

using lex::Encoding;
using types::IntegerKind;
using Suffix = lex::NumberLiteral::Suffix;

namespace {

constexpr Error<> bit_precise{"_BitInt constants are not supported"};
constexpr Warning<> only_unsigned{
    "implicitly-unsigned-literal",
    "integer literal is too large for a signed type, and is taken as unsigned"};

const Type* integer_literal_type(Context& context, const lex::NumberLiteral& number, Location at) {
  const IntegerKind first = number.suffix == Suffix::ll  ? IntegerKind::long_long
                            : number.suffix == Suffix::l ? IntegerKind::long_
                                                         : IntegerKind::int_;
  const bool may_be_unsigned = number.is_unsigned || !number.is_decimal;
  for (int kind = static_cast<int>(first);
       kind <= static_cast<int>(IntegerKind::unsigned_long_long); ++kind) {
    const Type* type = context.integer_type(static_cast<IntegerKind>(kind));
    const unsigned value_bits = 8 * type->size() - (type->is_signed() ? 1 : 0);
    if ((type->is_signed() ? !number.is_unsigned : may_be_unsigned) &&
        number.integer <= low_bits(value_bits)) {
      return type;
    }
  }
  context.report(at, only_unsigned);
  return context.integer_type(IntegerKind::unsigned_long_long);
}

const Type* element_type(Context& context, Encoding encoding) {
  switch (encoding) {
    case Encoding::plain: return context.char_type;
    case Encoding::utf8:
      return context.is_at_least(lex::Standard::c23)
                 ? context.integer_type(IntegerKind::unsigned_char)
                 : context.char_type;
    case Encoding::utf16: return context.integer_type(IntegerKind::unsigned_short);
    case Encoding::utf32: return context.unsigned_type;
    default:
      return context.language.short_wchar ? context.integer_type(IntegerKind::unsigned_short)
                                          : context.int_type;
  }
}

const Expr* build_string(Context& context, Location at, std::string bytes, const Type* element) {
  const auto size = static_cast<std::ptrdiff_t>(element->size());
  bytes.append(size, '\0');
  if (context.target.big_endian && size > 1) {
    for (auto each = bytes.begin(); each != bytes.end(); each += size)
      std::reverse(each, each + size);
  }
  auto* literal =
      context.make<StringLiteral>(at, context.types.array_of(element, bytes.size() / size));
  literal->is_lvalue = true;
  literal->bytes = context.arena.copy_text(bytes);
  return literal;
}

}  // namespace

const Expr* make_number(Context& context, const lex::Token& token) {
  const Location at = token.location;
  const auto number = lex::read_number(token, context.diagnostics);
  if (!number) return context.error_at(at);
  if (number->suffix == Suffix::wb) return context.fail(at, bit_precise);
  if (!number->is_floating) {
    auto* constant = context.make<IntegerConstant>(at, integer_literal_type(context, *number, at));
    constant->value = number->integer;
    constant->origin = IntegerConstant::Origin::literal;
    return constant;
  }
  using types::FloatingKind;
  const Type* type =
      context.types.floating(number->suffix == Suffix::f   ? FloatingKind::float_
                             : number->suffix == Suffix::l ? FloatingKind::long_double
                                                           : FloatingKind::double_);
  auto* constant = context.make<FloatingConstant>(at, type);
  constant->value = round_to(number->floating, type);
  return constant;
}

const Expr* make_character(Context& context, const lex::Token& token) {
  const auto character = lex::read_character(token, context.language, context.diagnostics);
  if (!character) return context.error_at(token.location);
  const Type* type = character->encoding == Encoding::plain
                         ? context.int_type
                         : element_type(context, character->encoding);
  IntegerConstant* constant = context.make_integer(token.location, type, character->value);
  constant->origin = IntegerConstant::Origin::character;
  return constant;
}

const Expr* make_string(Context& context, std::span<const lex::Token> tokens) {
  const Location at = tokens.front().location;
  auto string = lex::read_string(tokens, context.language, context.diagnostics);
  if (!string) return context.error_at(at);
  return build_string(context, at, std::move(string->bytes),
                      element_type(context, string->encoding));
}

const Expr* make_text(Context& context, Location at, std::string_view text, const Type* element) {
  return build_string(context, at, std::string(text), element);
}

}  // namespace osmia::syntax
