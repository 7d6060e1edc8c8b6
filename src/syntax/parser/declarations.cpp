// Declarations and function definitions (C17 6.7 and 6.9).

#include <algorithm>

#include "syntax/check/conversions.h"
#include "syntax/check/function_builder.h"
#include "syntax/check/initializer.h"
#include "syntax/parser/parser.h"

namespace osmia::syntax {
namespace {

constexpr Error<> stray_brace{"extraneous closing brace"};
constexpr Error<> nested_function{"nested functions are not supported"};
constexpr Error<> inline_typedef{"a typedef cannot be 'inline'"};
constexpr Error<> only_variables_initialize{
    "illegal initializer (only variables can be initialized)"};
constexpr Error<Name> cannot_deduce{
    "the type of '{}' is deduced, so it must be a variable with one initializer"};
constexpr Error<> identifier_list{
    "a parameter list without types is only allowed in a function definition"};
constexpr Error<Name> not_parameter{"parameter named '{}' is missing"};
constexpr Error<std::string> assertion_failed{"static assertion failed{}"};
constexpr Warning<> declares_nothing{"missing-declarations",
                                     "declaration does not declare anything"};
constexpr Warning<std::string_view> outside_tag{
    "ignored-attributes",
    "attribute '{}' is ignored here; place it after 'struct', 'union' or 'enum'"};
constexpr Warning<Name> undeclared_parameter{"implicit-int",
                                             "parameter '{}' was not declared, defaults to 'int'"};

}  // namespace

void Parser::parse_external_declaration() {
  while (accept(Keyword::extension)) {
  }
  if (accept(TokenKind::semicolon)) return;
  if (at(Keyword::asm_)) return parse_file_scope_asm();
  if (at(TokenKind::r_brace)) return void(context_.report(advance(), stray_brace));
  parse_declaration({});
}

bool Parser::at_declaration() {
  const Keyword keyword = keyword_of(token_);
  if (keyword != Keyword::none)
    return starts_specifiers(keyword) || keyword == Keyword::static_assert_;
  if (!at(TokenKind::identifier)) return false;
  // Two names in a row can only be a declaration whose type is unknown.
  const Binding* binding = context_.scopes.find(token_.name);
  if (binding) return binding->kind == Binding::Kind::typedef_;
  return peek().is(TokenKind::identifier) && !peek().has(Token::starts_line);
}

void Parser::parse_declaration(Attributes leading) {
  if (at(Keyword::static_assert_)) return parse_static_assert();
  if (at_bracketed_attribute()) {
    leading = join(context_, leading, parse_attributes());
    if (accept(TokenKind::semicolon))
      return void(applicable(context_, leading, subject::statement));
  }
  const Specifiers specifiers = parse_specifiers(Place::declaration, leading);
  if (accept(TokenKind::semicolon)) return finish_empty_declaration(specifiers);

  for (bool is_first = true;; is_first = false) {
    const Attributes before = is_first ? Attributes() : parse_attributes();
    Declarator declarator = parse_declarator(specifiers, Place::declaration);
    add_declaration_attributes(declarator, before);
    parse_declarator_tail(declarator);
    if (is_first && specifiers.storage != StorageClass::typedef_ && at_function_body(declarator)) {
      return parse_function_definition(specifiers, declarator);
    }
    finish_declarator(specifiers, declarator);
    if (!accept(TokenKind::comma)) break;
  }
  expect_semicolon("declaration");
}

void Parser::finish_empty_declaration(const Specifiers& specifiers) {
  const bool is_unnamed_record =
      specifiers.type && specifiers.type->is_record() && !specifiers.type->record()->name;
  if (!specifiers.names_tag || is_unnamed_record)
    context_.report(specifiers.location, declares_nothing);
  if (!specifiers.names_tag) return;
  for (const Attribute& attribute : specifiers.attributes)
    context_.report(attribute.location, outside_tag, attribute.info->name);
}

void Parser::parse_declarator_tail(Declarator& declarator) {
  if (!accept(Keyword::asm_)) return;
  expect(TokenKind::l_paren);
  declarator.asm_label = parse_text();
  expect(TokenKind::r_paren);
  add_declaration_attributes(declarator, parse_attributes());
}

void Parser::finish_declarator(const Specifiers& specifiers, Declarator& declarator) {
  if (declarator.parameters && declarator.parameters->is_identifier_list) {
    context_.report(declarator.location, identifier_list);
  }
  const bool is_typedef = specifiers.storage == StorageClass::typedef_;
  const bool is_function = declarator.type && declarator.type->is_function();
  if (!specifiers.type && (is_typedef || is_function || !at(TokenKind::equal))) {
    fail(declarator.location, cannot_deduce, declarator.name);
  }
  if (is_typedef) {
    if (specifiers.is_inline) context_.report(specifiers.location, inline_typedef);
    declarator.attributes = with_pushed_attributes(declarator.attributes, subject::typedef_);
    declare_typedef(context_, declarator);
  } else if (is_function) {
    declarator.attributes = with_pushed_attributes(declarator.attributes, subject::function);
    declare_function(context_, specifiers, declarator, false);
  } else {
    return parse_variable(specifiers, declarator);
  }
  if (at(TokenKind::equal)) fail(token_.location, only_variables_initialize);
}

void Parser::parse_variable(const Specifiers& specifiers, Declarator& declarator) {
  const bool has_initializer = at(TokenKind::equal);
  const Type* pattern = declarator.type;
  if (!specifiers.type) declarator.type = nullptr;
  Variable& variable = *declare_variable(context_, specifiers, declarator, has_initializer);
  const bool is_static = variable.storage == Storage::static_;

  // A deduced type comes from the value, which is read before anything else is known.
  const Expr* deduced = nullptr;
  if (!specifiers.type) {
    advance();
    with_recovery([&] { deduced = value_of(context_, parse_assignment()); });
    variable.type = deduce_type(context_, declarator.location, pattern,
                                deduced ? deduced->type : context_.error_type);
    if (!deduced) return;
  }
  apply_attributes(
      context_, variable,
      with_pushed_attributes(declarator.attributes,
                             is_static ? subject::static_variable : subject::automatic_variable));

  if (has_initializer) {
    InitializerBuilder builder(context_, declarator.location, variable.type);
    if (specifiers.is_constexpr) builder.require_exact_values();
    if (deduced) {
      builder.add(deduced);
    } else {
      advance();
      parse_initializer(builder);
    }
    const Initializer initializer = builder.finish();
    variable.type = builder.type();
    initialize_variable(context_, variable, initializer, builder.size());
  }
  if (!is_static) context_.function->add_declaration(variable);
}

bool Parser::at_function_body(const Declarator& declarator) {
  if (!declarator.parameters || !declarator.type->is_function()) return false;
  return at(TokenKind::l_brace) || (declarator.parameters->is_identifier_list && at_declaration());
}

// Reads the declarations between `f(a, b)` and the body, and gives the function their types.
void Parser::parse_old_style_parameters(Declarator& declarator, std::span<Variable*> parameters) {
  const Scopes::Guard scope(context_.scopes);
  const ScopedValue is_in_prototype(context_.is_in_prototype, true);
  while (!at(TokenKind::l_brace)) {
    const Specifiers specifiers = parse_specifiers(Place::parameter);
    do {
      Declarator each = parse_declarator(specifiers, Place::parameter);
      const auto slot =
          std::find_if(parameters.begin(), parameters.end(),
                       [&](const Variable* parameter) { return parameter->name == each.name; });
      if (!each.name) fail_expected("identifier");
      if (slot == parameters.end()) fail(each.location, not_parameter, each.name);
      each.type = adjust_parameter_type(context_, each.type);
      *slot = declare_parameter(context_, specifiers, each);
    } while (accept(TokenKind::comma));
    expect_semicolon("declaration");
  }

  for (const Variable* parameter : parameters) {
    if (!context_.scopes.find_in_current(parameter->name) &&
        context_.is_at_least(lex::Standard::c99)) {
      context_.report(parameter->location, undeclared_parameter, parameter->name);
    }
  }
  declarator.type = old_style_function_type(context_, declarator, parameters);
}

void Parser::parse_function_definition(const Specifiers& specifiers, Declarator& declarator) {
  if (!context_.scopes.is_file_scope()) fail(token_.location, nested_function);
  if (!specifiers.type) fail(declarator.location, cannot_deduce, declarator.name);
  const ParameterList& list = *declarator.parameters;
  std::vector<Variable*> parameters(list.variables.begin(), list.variables.end());
  if (list.is_identifier_list) parse_old_style_parameters(declarator, parameters);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!parameters[i])
      parameters[i] = make_parameter(context_, declarator.location,
                                     declarator.type->function()->parameters()[i]);
  }

  declarator.attributes = with_pushed_attributes(declarator.attributes, subject::function);
  Function& function = *declare_function(context_, specifiers, declarator, true);
  FunctionBuilder builder(context_, function, parameters);
  const ScopedValue is_in_function(context_.function, &builder);
  const Scopes::Guard scope(context_.scopes);
  if (list.is_identifier_list) {
    for (Variable* parameter : parameters)
      context_.scopes.bind(parameter->name, Binding(*parameter, parameter->location));
  } else {
    for (const Scopes::Local& local : list.scope) context_.scopes.bind(local.name, local.binding);
  }
  builder.finish(parse_block_in_scope());
}

void Parser::parse_static_assert() {
  advance();
  expect(TokenKind::l_paren);
  const Location location = token_.location;
  const Expr* test = condition(context_, parse_conditional());
  const auto value = context_.require_integer(
      test->type->is_integer() ? test : convert(context_, test, context_.bool_type));
  const std::string_view message = accept(TokenKind::comma) ? parse_text() : "";
  expect(TokenKind::r_paren);
  if (value && *value == 0)
    context_.report(location, assertion_failed, message.empty() ? "" : format(": {}", message));
  expect_semicolon("static assertion");
}

}  // namespace osmia::syntax
