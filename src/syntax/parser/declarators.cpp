// Declarators (C17 6.7.6).

#include <algorithm>

#include "syntax/parser/parser.h"

namespace osmia::syntax {
namespace {

constexpr Error<> void_parameter{"'void' must be the only parameter, without a name or qualifiers"};
constexpr Error<> lone_ellipsis{"ISO C requires a named parameter before '...'"};
constexpr Error<> misplaced_array_words{
    "'static' and qualifiers in an array declarator are only allowed in the outermost array of a "
    "parameter"};

}  // namespace

Declarator Parser::parse_declarator(const Specifiers& specifiers, Place place) {
  // Void stands in for a type that will be deduced.
  const Type* type = specifiers.type
                         ? specifiers.type
                         : context_.types.qualified(context_.void_type, specifiers.qualifiers);
  Declarator declarator{.location = token_.location, .attributes = specifiers.attributes};

  // Leading pointers apply at once. Most declarators have only a name after them.
  while (accept(TokenKind::star)) {
    type = context_.types.pointer_to(type);
    if (!at_name()) type = parse_pointer_qualifiers(type, declarator);
    check_depth(declarator.location, type);
  }
  if (place != Place::type_name && at_name()) {
    declarator.name = token_.name;
    declarator.location = advance();
  }
  const bool is_plain = at(TokenKind::semicolon) || at(TokenKind::comma) || at(TokenKind::r_paren);
  if (!is_plain) type = parse_derived_type(type, declarator, place);
  declarator.type = type;
  if (!declarator.name && (place == Place::declaration || place == Place::member))
    fail_expected("identifier or '('");

  if (!is_plain && at(Keyword::attribute))
    add_declaration_attributes(declarator, parse_attributes());
  if (!declarator.attributes.empty() && find(declarator.attributes, AttributeKind::noreturn)) {
    declarator.type = with_noreturn(context_, declarator.type);
  }
  return declarator;
}

void Parser::add_declaration_attributes(Declarator& declarator, Attributes attributes) {
  if (attributes.empty()) return;
  declarator.type = apply_type_attributes(context_, declarator.type, attributes);
  declarator.attributes = join(context_, declarator.attributes, attributes);
}

void Parser::parse_qualifier_list(Derivation& derivation) {
  for (;;) {
    if (parse_qualifier(derivation.qualifiers)) continue;
    if (!at_attribute()) return;
    derivation.attributes = join(context_, derivation.attributes, parse_attributes());
  }
}

const Type* Parser::parse_pointer_qualifiers(const Type* pointer, Declarator& declarator) {
  Derivation derivation{Derivation::Kind::qualifiers, token_.location};
  parse_qualifier_list(derivation);
  return derive(pointer, derivation, declarator);
}

const Type* Parser::parse_derived_type(const Type* type, Declarator& declarator, Place place) {
  ScratchList<Derivation> derivations(derivation_stack_);
  ScratchList<const Type*> parameter_types(type_stack_);
  parse_direct_declarator(declarator, place, derivations);
  for (std::size_t i = derivations.size(); i-- > 0;) {
    type = derive(type, derivations.items()[i], declarator);
    check_depth(declarator.location, type);
  }
  return type;
}

const Type* Parser::derive(const Type* type, Derivation& derivation, Declarator& declarator) {
  const Location location = derivation.location;
  switch (derivation.kind) {
    case Derivation::Kind::pointer: type = context_.types.pointer_to(type); break;
    case Derivation::Kind::array:
      declarator.array_qualifiers = derivation.qualifiers;
      return derive_array(context_, location, type, derivation.length);
    case Derivation::Kind::function:
      return derive_function(
          context_, location, type,
          std::span(type_stack_).subspan(derivation.first_parameter, derivation.parameter_count),
          derivation.flags);
    case Derivation::Kind::qualifiers: break;
  }
  if (!derivation.qualifiers.empty())
    type = qualify(context_, location, type, derivation.qualifiers);
  if (derivation.attributes.empty()) return type;
  // Those that make no type belong to the declaration.
  type = apply_type_attributes(context_, type, derivation.attributes);
  declarator.attributes = join(context_, declarator.attributes, derivation.attributes);
  return type;
}

// Adds derivations in the order that they are read from the name outwards.
void Parser::parse_direct_declarator(Declarator& declarator, Place place,
                                     ScratchList<Derivation>& derivations) {
  if (!declarator.name && place != Place::type_name && at_name()) {
    declarator.name = token_.name;
    declarator.location = advance();
  } else if (!declarator.name && at_nested_declarator(place)) {
    advance();
    parse_nested_declarator(declarator, place, derivations);
    expect(TokenKind::r_paren);
  }

  const auto is_outermost = [&] {
    return std::all_of(
        derivations.items().begin(), derivations.items().end(),
        [](const Derivation& each) { return each.kind == Derivation::Kind::qualifiers; });
  };
  for (;;) {
    if (at(TokenKind::l_paren)) {
      const bool is_kept = place == Place::declaration && is_outermost();
      derivations.add(parse_function_suffix(is_kept ? &declarator.parameters : nullptr));
    } else if (at_bracketed_attribute()) {
      declarator.attributes = join(context_, declarator.attributes, parse_attributes());
    } else if (at(TokenKind::l_square)) {
      derivations.add(parse_array_suffix(place == Place::parameter && is_outermost()));
      if (place != Place::type_name) derivations.items().back().length.expression = nullptr;
    } else {
      return;
    }
  }
}

void Parser::parse_nested_declarator(Declarator& declarator, Place place,
                                     ScratchList<Derivation>& derivations) {
  const Nesting nesting(*this);
  if (!at(TokenKind::star) && !at(Keyword::attribute))
    return parse_direct_declarator(declarator, place, derivations);
  Derivation derivation{
      accept(TokenKind::star) ? Derivation::Kind::pointer : Derivation::Kind::qualifiers,
      previous_.location};
  if (!at_name()) parse_qualifier_list(derivation);
  parse_nested_declarator(declarator, place, derivations);
  derivations.add(derivation);
}

// Where the name is optional, a parenthesis may also begin a list of parameters.
bool Parser::at_nested_declarator(Place place) {
  if (!at(TokenKind::l_paren)) return false;
  if (place == Place::declaration || place == Place::member) return true;
  const Token& next = peek();
  if (!next.is(TokenKind::identifier))
    return next.is(TokenKind::star) || next.is(TokenKind::l_paren) || next.is(TokenKind::l_square);
  const Keyword keyword = keyword_of(next);
  return keyword == Keyword::attribute ||
         (keyword == Keyword::none && place == Place::parameter && !is_typedef_name(next));
}

Parser::Derivation Parser::parse_array_suffix(bool is_parameter) {
  Derivation derivation{Derivation::Kind::array, advance()};
  while (at(TokenKind::identifier) &&
         (accept(Keyword::static_) || parse_qualifier(derivation.qualifiers))) {
    if (!is_parameter) context_.report(previous_.location, misplaced_array_words);
  }
  if (uint32_t number = 0; accept_lone_number(number)) {
    derivation.length = {ArrayLength::Kind::constant, number};
  } else if (at(TokenKind::star) && peek().is(TokenKind::r_square) && context_.is_in_prototype) {
    advance();
    derivation.length.kind = ArrayLength::Kind::variable;
  } else if (!at(TokenKind::r_square)) {
    derivation.length = array_length(context_, parse_assignment());
  }
  expect(TokenKind::r_square);
  return derivation;
}

// The types of the parameters are left on `type_stack_`.
Parser::Derivation Parser::parse_function_suffix(const ParameterList** kept) {
  const Nesting nesting(*this);
  Derivation derivation{Derivation::Kind::function, advance()};
  derivation.first_parameter = type_stack_.size();
  const Scopes::Guard scope(context_.scopes);
  const ScopedValue is_in_prototype(context_.is_in_prototype, true);
  ScratchList<Variable*> variables(parameter_stack_);

  const bool is_c23 = context_.is_at_least(lex::Standard::c23);
  const bool is_identifier_list = kept && !is_c23 && at_name() && !is_typedef_name(token_) &&
                                  (peek().is(TokenKind::comma) || peek().is(TokenKind::r_paren));
  if (is_identifier_list) {
    do {
      const Token name = expect_name();
      variables.add(declare_parameter(context_, {}, {name.name, name.location, context_.int_type}));
    } while (accept(TokenKind::comma));
    derivation.flags.has_prototype = false;
  } else if (at(TokenKind::r_paren)) {
    derivation.flags.has_prototype = is_c23;
  } else if (!parse_unnamed_parameters(variables)) {
    parse_parameters(derivation, variables);
  }
  derivation.parameter_count = type_stack_.size() - derivation.first_parameter;
  if (kept) {
    *kept = context_.arena.make<ParameterList>(context_.arena.copy(variables.items()),
                                               context_.arena.copy(context_.scopes.current()),
                                               is_identifier_list);
  }
  expect(TokenKind::r_paren);
  return derivation;
}

void Parser::parse_parameters(Derivation& derivation, ScratchList<Variable*>& variables) {
  do {
    if (accept(TokenKind::ellipsis)) {
      if (variables.empty() && !context_.is_at_least(lex::Standard::c23))
        context_.report(previous_.location, lone_ellipsis);
      derivation.flags.is_variadic = true;
      return;
    }
    const Specifiers specifiers = parse_specifiers(Place::parameter);
    Declarator declarator = parse_declarator(specifiers, Place::parameter);
    const Type* type = declarator.type;
    if (type->is_void()) {
      if (!declarator.name && variables.empty() && at(TokenKind::r_paren) &&
          type->qualifiers().empty())
        return;
      context_.report(declarator.location, void_parameter);
      declarator.type = context_.error_type;
    } else if (type->is_array() || type->is_function()) {
      declarator.type = context_.types.qualified(adjust_parameter_type(context_, type),
                                                 declarator.array_qualifiers);
    }
    Variable* parameter = declare_parameter(context_, specifiers, declarator);
    if (parameter) parameter->is_written_as_array = type->is_array();
    variables.add(parameter);
    type_stack_.push_back(declarator.type);
  } while (accept(TokenKind::comma));
}

}  // namespace osmia::syntax
