// Declaration specifiers and type names (C17 6.7.1 to 6.7.5, and 6.7.7).

#include "syntax/check/conversions.h"
#include "syntax/check/expression_warnings.h"
#include "syntax/parser/parser.h"
#include "syntax/parser/type_words.h"

namespace osmia::syntax {

using types::IntegerKind;

struct SpecifierState {
  Specifiers& specifiers;
  TypeWords words = 0;
  bool is_deduced = false;
  bool has_auto = false;

  bool has_type() const { return specifiers.type || words || is_deduced; }
};

namespace {

constexpr Error<> bad_combination{"invalid combination of type specifiers"};
constexpr Error<> two_storage_classes{"cannot combine with previous storage class"};
constexpr Error<std::string_view> misplaced_specifier{"'{}' is not allowed here"};
constexpr Error<Name> unknown_type{"unknown type name '{}'"};
constexpr Error<TypeName> needs_tag{"must use a tag keyword to refer to type {}"};
constexpr Error<> thread_local_storage{"thread-local storage is not supported in BPF programs"};
constexpr Error<std::string_view> unsupported_type{"type '{}' is not supported"};
constexpr Error<> typeof_bit_field{"invalid application of 'typeof' to bit-field"};
constexpr Error<> missing_type{"a type specifier is required for all declarations"};
constexpr Warning<> implicit_int{"implicit-int", "type specifier missing, defaults to 'int'"};

}  // namespace

const Type* type_of_words(Context& context, TypeWords words) {
  constexpr TypeWords signs = word(Keyword::signed_) | word(Keyword::unsigned_);
  constexpr TypeWords int_word = word(Keyword::int_);
  constexpr TypeWords long_word = word(Keyword::long_);
  const TypeWords sign = words & signs;
  const auto integer = [&](IntegerKind kind) -> const Type* {
    if (sign == signs) return nullptr;
    return context.integer_type(static_cast<IntegerKind>(
        static_cast<int>(kind) + (sign == word(Keyword::unsigned_) ? 1 : 0)));
  };
  switch (words & ~signs) {
    case 0:
    case int_word: return integer(IntegerKind::int_);
    case word(Keyword::char_): return sign ? integer(IntegerKind::signed_char) : context.char_type;
    case word(Keyword::short_):
    case word(Keyword::short_) | int_word: return integer(IntegerKind::short_);
    case long_word:
    case long_word | int_word: return integer(IntegerKind::long_);
    case long_word | second_long:
    case long_word | second_long | int_word: return integer(IntegerKind::long_long);
    case word(Keyword::int128): return integer(IntegerKind::int128);
    default: break;
  }
  switch (words) {
    case word(Keyword::void_): return context.void_type;
    case word(Keyword::bool_): return context.bool_type;
    case word(Keyword::float_): return context.types.floating(types::FloatingKind::float_);
    case word(Keyword::double_): return context.double_type;
    case word(Keyword::double_) | long_word:
      return context.types.floating(types::FloatingKind::long_double);
    default: break;
  }
  if (!(words & word(Keyword::complex))) return nullptr;
  const TypeWords rest = words & ~word(Keyword::complex);
  const Type* part = rest ? type_of_words(context, rest) : context.double_type;
  return part ? context.types.unsupported("_Complex " + to_string(part), 2 * part->size(),
                                          part->alignment())
              : nullptr;
}

Specifiers Parser::parse_specifiers(Place place, Attributes leading) {
  Specifiers specifiers{.location = token_.location};
  if (!leading.empty()) specifiers.attributes = leading;
  SpecifierState state{specifiers};
  for (;;) {
    const Keyword keyword = keyword_of(token_);
    if (keyword == Keyword::none) {
      if (!at(TokenKind::identifier) ? !at_bracketed_attribute() : state.has_type()) break;
      if (!parse_named_specifier(state, place)) break;
    } else if (keyword <= Keyword::complex) {
      state.words = with_word(state.words, keyword);
      advance();
    } else if (keyword <= Keyword::union_) {
      const Location location = token_.location;
      set_type(state, location, parse_record_specifier(specifiers, place));
    } else if (!parse_qualifier(specifiers.qualifiers) && !parse_rare_specifier(state, place)) {
      break;
    }
  }

  const bool is_named = specifiers.type && !state.words && !state.is_deduced;
  const Type* type = is_named ? specifiers.type : specified_type(state, place);
  if (specifiers.is_constexpr) specifiers.qualifiers.is_const = true;
  if (type && !specifiers.qualifiers.empty())
    type = qualify(context_, specifiers.location, type, specifiers.qualifiers);
  if (type && !specifiers.attributes.empty())
    type = apply_type_attributes(context_, type, specifiers.attributes);
  specifiers.type = type;
  return specifiers;
}

// A typedef's name, one that should have been, or an attribute in brackets.
bool Parser::parse_named_specifier(SpecifierState& state, Place place) {
  Specifiers& specifiers = state.specifiers;
  if (!at(TokenKind::identifier)) {
    const Attributes attributes = parse_attributes();
    if (state.has_type()) require_type_attributes(context_, attributes);
    specifiers.attributes = join(context_, specifiers.attributes, attributes);
    return true;
  }
  const Name name = token_.name;
  if (Binding* binding = context_.scopes.find(name);
      binding && binding->kind == Binding::Kind::typedef_) {
    binding->is_used = true;
    specifiers.type = binding->type;
    if (binding->is_deprecated) warn_deprecated(context_, token_.location, name, {});
    advance();
    return true;
  }
  const bool may_be_declarator =
      place == Place::declaration ||
      (place != Place::type_name && token_.location != specifiers.location);
  const bool is_before_declarator =
      (peek().is(TokenKind::identifier) && keyword_of(peek()) != Keyword::attribute &&
       keyword_of(peek()) != Keyword::asm_) ||
      peek().is(TokenKind::star);
  if (may_be_declarator && !is_before_declarator) return false;
  if (const Binding* tag = context_.scopes.find_tag(name)) {
    context_.report(advance(), needs_tag, tag->type);
  } else {
    context_.report(advance(), unknown_type, name);
  }
  specifiers.type = context_.error_type;
  return true;
}

bool Parser::parse_qualifier(types::Qualifiers& qualifiers) {
  switch (keyword_of(token_)) {
    case Keyword::const_: qualifiers.is_const = true; break;
    case Keyword::volatile_: qualifiers.is_volatile = true; break;
    case Keyword::restrict_: qualifiers.is_restrict = true; break;
    case Keyword::nullability: break;
    case Keyword::atomic:
      if (peek().is(TokenKind::l_paren)) return false;
      qualifiers.is_atomic = true;
      break;
    default: return false;
  }
  advance();
  return true;
}

bool Parser::parse_rare_specifier(SpecifierState& state, Place place) {
  Specifiers& specifiers = state.specifiers;
  const Keyword keyword = keyword_of(token_);
  const Location location = token_.location;
  if (!starts_specifiers(keyword)) return false;
  if ((keyword >= Keyword::typedef_ || keyword == Keyword::auto_type) &&
      place != Place::declaration &&
      !(keyword == Keyword::register_ && place == Place::parameter)) {
    context_.report(location, misplaced_specifier, token_.spelling());
    advance();
    return true;
  }

  const auto add = [&](Attributes attributes) {
    specifiers.attributes = join(context_, specifiers.attributes, attributes);
  };
  switch (keyword) {
    case Keyword::enum_:
      set_type(state, location, parse_enum_specifier(specifiers, place));
      return true;
    case Keyword::typeof_:
    case Keyword::typeof_unqual_:
    case Keyword::atomic:
    case Keyword::bit_int: set_type(state, location, parse_parenthesized_specifier()); return true;
    case Keyword::attribute: add(parse_attributes()); return true;
    case Keyword::alignas_: add(parse_alignas()); return true;
    case Keyword::noreturn: add(make_attribute({find_gnu_attribute("noreturn"), location})); break;
    case Keyword::unsupported_type:
      context_.report(location, unsupported_type, token_.spelling());
      set_type(state, location, context_.error_type);
      break;
    case Keyword::auto_type: state.is_deduced = true; break;
    case Keyword::typedef_: set_storage(state, StorageClass::typedef_); break;
    case Keyword::extern_: set_storage(state, StorageClass::extern_); break;
    case Keyword::static_: set_storage(state, StorageClass::static_); break;
    case Keyword::register_: set_storage(state, StorageClass::register_); break;
    case Keyword::auto_:
      state.has_auto = true;
      if (!context_.is_at_least(lex::Standard::c23)) set_storage(state, StorageClass::auto_);
      break;
    case Keyword::thread_local_: context_.report(location, thread_local_storage); break;
    case Keyword::constexpr_: specifiers.is_constexpr = true; break;
    default: specifiers.is_inline = true; break;
  }
  advance();
  return true;
}

void Parser::set_type(SpecifierState& state, Location location, const Type* type) {
  if (state.specifiers.type && !state.specifiers.type->is_error())
    context_.report(location, bad_combination);
  state.specifiers.type = type;
}

void Parser::set_storage(SpecifierState& state, StorageClass storage) {
  StorageClass& current = state.specifiers.storage;
  if (current != StorageClass::none && current != storage)
    context_.report(token_.location, two_storage_classes);
  current = storage;
}

const Type* Parser::specified_type(SpecifierState& state, Place place) {
  const Specifiers& specifiers = state.specifiers;
  if (state.has_type()) {
    if (state.is_deduced && !state.words && !specifiers.type) return nullptr;
    const Type* type =
        specifiers.type || state.is_deduced ? nullptr : type_of_words(context_, state.words);
    if (!type && specifiers.type != context_.error_type)
      context_.report(specifiers.location, bad_combination);
    return type ? type : context_.error_type;
  }

  const bool is_c23 = context_.is_at_least(lex::Standard::c23);
  if (state.has_auto && is_c23) return nullptr;
  const bool is_empty = token_.location == specifiers.location && specifiers.attributes.empty();
  if (is_empty && place != Place::declaration)
    fail_expected(place == Place::parameter ? "a parameter" : "a type");
  if (at(TokenKind::semicolon)) return context_.int_type;
  if (is_empty && !at_name() && !at(TokenKind::star) && !at(TokenKind::l_paren))
    fail_expected("a declaration");
  if (is_c23) {
    context_.report(token_.location, missing_type);
  } else if (context_.is_at_least(lex::Standard::c99)) {
    context_.report(token_.location, implicit_int);
  }
  return context_.int_type;
}

// typeof(...), typeof_unqual(...), _Atomic(...) and _BitInt(...).
const Type* Parser::parse_parenthesized_specifier() {
  const Nesting nesting(*this);
  const Keyword keyword = keyword_of(token_);
  const Location location = advance();
  const ScopedValue is_unevaluated(context_.unevaluated_depth, context_.unevaluated_depth + 1);
  const Type* type = nullptr;
  if (keyword == Keyword::atomic || (at(TokenKind::l_paren) && is_type_start(peek()))) {
    expect(TokenKind::l_paren);
    type = parse_type_name();
    expect(TokenKind::r_paren);
  } else {
    const bool has_parentheses = accept(TokenKind::l_paren);
    const Expr* operand = !has_parentheses         ? parse_unary()
                          : at(TokenKind::l_brace) ? parse_statement_expression(location)
                                                   : parse_expression();
    if (has_parentheses) expect(TokenKind::r_paren);
    if (bit_field_of(operand)) context_.report(location, typeof_bit_field);
    type = operand->type;
  }
  switch (keyword) {
    case Keyword::atomic: return qualify(context_, location, type, {.is_atomic = true});
    case Keyword::typeof_unqual_: return context_.types.unqualified(type);
    case Keyword::bit_int:
      context_.report(location, unsupported_type, "_BitInt");
      return context_.error_type;
    default: return type;
  }
}

const Type* Parser::parse_type_name() {
  const Nesting nesting(*this);
  const Declarator declarator =
      parse_declarator(parse_specifiers(Place::type_name), Place::type_name);
  return declarator.type;
}

}  // namespace osmia::syntax
