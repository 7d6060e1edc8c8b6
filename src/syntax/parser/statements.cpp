// Statements (C17 6.8). Each is added to the function's builder.

#include "support/sources.h"
#include "syntax/check/conversions.h"
#include "syntax/check/expression_warnings.h"
#include "syntax/check/flow.h"
#include "syntax/check/function_builder.h"
#include "syntax/parser/parser.h"

namespace osmia::syntax {
namespace {

constexpr Error<std::string_view> not_in_switch{"'{}' statement not in switch statement"};
constexpr Error<> stray_break{"'break' statement not in loop or switch statement"};
constexpr Error<> stray_continue{"'continue' statement not in loop statement"};
constexpr Error<> stray_fallthrough{
    "'fallthrough' must be an empty statement of its own, inside a switch"};
constexpr Error<> idle_fallthrough{"'fallthrough' does not directly precede a switch label"};
constexpr Error<> expression_outside_function{"statement expression not allowed at file scope"};
constexpr Warning<std::string_view> no_call{
    "ignored-attributes",
    "'{}' attribute is ignored because there exists no call expression inside the statement"};
constexpr Warning<> dangling_else{"dangling-else", "add explicit braces to avoid dangling else"};
constexpr Warning<> empty_body{"empty-body", "if statement has empty body"};

}  // namespace

const Block* Parser::parse_block_in_scope() {
  FunctionBuilder& function = *context_.function;
  const FunctionBuilder::Mark mark = function.begin_block();
  const Location begin = open_brace();
  parse_block_items();
  const Block* block = function.end_block(mark, begin, token_.location);
  if (at(TokenKind::r_brace)) function.warn_about_unused(context_.scopes.current());
  close_brace();
  return block;
}

void Parser::parse_block_items() {
  while (accept(Keyword::label)) {
    do {
      const Token name = expect_name();
      context_.function->jumps().declare_local_label(name.location, name.name);
    } while (accept(TokenKind::comma));
    expect_semicolon("label declaration");
  }
  bool follows_jump = false;
  while (!at(TokenKind::r_brace) && !at(TokenKind::end_of_file)) {
    if (follows_jump && at_label()) follows_jump = false;
    const ScopedValue may_be_dead(context_.conditional_depth,
                                  context_.conditional_depth + follows_jump);
    const Stmt* before = context_.function->last_statement();
    with_recovery([this] { parse_block_item(true); });
    const Stmt* last = context_.function->last_statement();
    follows_jump |= last != before && !at(TokenKind::r_brace) && never_completes(*last);
  }
}

void Parser::parse_block_item(bool allows_declaration) {
  Attributes attributes;
  bool has_label = false;
  for (;; has_label = true) {
    while (at(Keyword::extension) && keyword_of(peek()) != Keyword::none) advance();
    for (attributes = {}; at_attribute();)
      attributes = join(context_, attributes, parse_attributes());
    if (!parse_label(attributes)) break;
  }
  if (has_label && at(TokenKind::r_brace)) return;
  if (at(Keyword::extension) && is_typedef_name(peek())) advance();
  if (at_declaration()) {
    if (!allows_declaration && !has_label) fail_expected("expression");
    return parse_declaration(attributes);
  }
  attributes.empty() ? parse_statement() : parse_attributed_statement(attributes);
}

bool Parser::at_label() {
  return at(Keyword::case_) || at(Keyword::default_) || (at_name() && peek().is(TokenKind::colon));
}

bool Parser::parse_label(Attributes attributes) {
  if (!at_label()) return false;
  FunctionBuilder& function = *context_.function;
  if (at_name()) {
    const Token name = expect_name();
    advance();
    if (at(Keyword::attribute)) attributes = join(context_, attributes, parse_attributes());
    // What follows a label may also be meant for the statement, as `fallthrough` is.
    attributes = applicable(context_, attributes,
                            subject::label | (at(TokenKind::semicolon) ? subject::statement : 0));
    function.add(function.jumps().define_label(name.location, name.name,
                                               find(attributes, AttributeKind::unused)));
    return true;
  }

  SwitchBuilder* open_switch = function.jumps().open_switch;
  if (!open_switch) fail(token_.location, not_in_switch, token_.spelling());
  const bool is_default = at(Keyword::default_);
  const Location location = advance();
  if (is_default) {
    function.add(open_switch->add_default(location));
  } else {
    const Expr* low = parse_conditional();
    function.add(open_switch->add_case(
        location, low, accept(TokenKind::ellipsis) ? parse_conditional() : nullptr));
  }
  expect(TokenKind::colon);
  return true;
}

void Parser::parse_attributed_statement(Attributes attributes) {
  attributes = applicable(context_, attributes, subject::statement);
  if (const Attribute* attribute = find(attributes, AttributeKind::fallthrough)) {
    if (!at(TokenKind::semicolon) || !context_.function->jumps().open_switch) {
      context_.report(attribute->location, stray_fallthrough);
    } else {
      parse_statement();
      // After any other token, a label may still be the next thing that runs.
      const bool is_before_code = at(Keyword::return_) || at(Keyword::if_) ||
                                  (at_name() && !at_label() && !at_declaration());
      if (is_before_code && context_.may_run())
        context_.report(attribute->location, idle_fallthrough);
      return;
    }
  }
  CallRequests requests = context_.call_requests;
  const Attribute* about_calls = nullptr;
  const auto request = [&](bool& flag, AttributeKind kind) {
    if (const Attribute* attribute = find(attributes, kind)) flag = (about_calls = attribute);
  };
  request(requests.nomerge, AttributeKind::nomerge);
  request(requests.noinline, AttributeKind::noinline);
  request(requests.always_inline, AttributeKind::always_inline);

  const ScopedValue in_force(context_.call_requests, requests);
  const unsigned calls_before = context_.call_count;
  const bool is_asm = at(Keyword::asm_);
  parse_statement();
  if (about_calls && context_.call_count == calls_before && !is_asm) {
    context_.report(about_calls->location, no_call, about_calls->info->name);
  }
}

void Parser::parse_statement() {
  const Nesting nesting(*this);
  FunctionBuilder& function = *context_.function;
  if (at(TokenKind::l_brace)) {
    const Scopes::Guard scope(context_.scopes);
    return function.add(parse_block_in_scope());
  }
  if (at(TokenKind::semicolon)) return function.add(context_.make_node<Block>(advance()));
  switch (keyword_of(token_)) {
    case Keyword::if_: return parse_if();
    case Keyword::switch_: return parse_switch();
    case Keyword::while_:
    case Keyword::do_:
    case Keyword::for_: return parse_loop();
    case Keyword::goto_:
    case Keyword::continue_:
    case Keyword::break_:
    case Keyword::return_: return parse_jump();
    case Keyword::asm_: return parse_asm_statement();
    default: function.add_expression(parse_expression()); return expect_semicolon("expression");
  }
}

const Stmt* Parser::parse_substatement() {
  FunctionBuilder& function = *context_.function;
  const Scopes::Guard scope(context_.scopes);
  const FunctionBuilder::Mark mark = function.begin_block();
  const Location location = token_.location;
  with_recovery([this] { parse_block_item(false); });
  return function.end_substatement(mark, location);
}

const Expr* Parser::parse_parenthesized(bool is_condition) {
  expect(TokenKind::l_paren);
  const Expr* value = parse_expression();
  expect(TokenKind::r_paren);
  if (!is_condition) return value;
  warn_about_condition(context_, value);
  return condition(context_, value);
}

void Parser::parse_if() {
  const Scopes::Guard scope(context_.scopes);
  const ScopedValue conditional_depth(context_.conditional_depth, context_.conditional_depth);
  auto* statement = context_.make_node<If>(token_.location);
  ScratchList<If::Arm> arms(arm_stack_);
  Location first_else;
  for (;;) {
    advance();
    const Expr* test = parse_parenthesized(true);
    if (may_be_constant(context_, test)) ++context_.conditional_depth;
    if (at(TokenKind::semicolon) && token_.location.raw == previous_.location.raw + 1 &&
        !Sources::is_from_macro(token_.location) && keyword_of(peek()) != Keyword::else_) {
      context_.report(token_.location, empty_body);
    }
    const bool is_nested_if = at(Keyword::if_);
    const Stmt* body = parse_substatement();
    arms.add({test, body});
    if (!accept(Keyword::else_)) {
      if (is_nested_if && last_else_) context_.report(last_else_, dangling_else);
      break;
    }
    if (arms.size() == 1) first_else = previous_.location;
    if (!at(Keyword::if_)) {
      statement->otherwise = parse_substatement();
      break;
    }
  }
  last_else_ = first_else;
  statement->arms = context_.arena.copy(arms.items());
  context_.function->add(statement);
}

void Parser::parse_switch() {
  const Scopes::Guard scope(context_.scopes);
  const Location location = advance();
  const Expr* value = parse_parenthesized(false);
  const ScopedValue conditional_depth(
      context_.conditional_depth, context_.conditional_depth + may_be_constant(context_, value));
  SwitchBuilder builder(context_, context_.function->jumps(), location, value);
  context_.function->add(builder.finish(parse_substatement()));
}

void Parser::parse_loop() {
  FunctionBuilder& function = *context_.function;
  Jumps& jumps = function.jumps();
  const Scopes::Guard scope(context_.scopes);
  const FunctionBuilder::Mark mark = function.begin_block();
  const Keyword keyword = keyword_of(token_);
  auto* loop = context_.make_node<Loop>(token_.location);
  loop->unroll = std::exchange(pending_unroll_, {});
  loop->tests_first = keyword != Keyword::do_;
  advance();

  const bool is_for = keyword == Keyword::for_;
  if (is_for) parse_first_clause();
  const Jumps::Target end = jumps.make_target(loop->location);
  const Jumps::Target next = jumps.make_target(loop->location);
  loop->break_label = end.label;
  loop->continue_label = next.label;
  {
    // As in clang, a jump in a statement expression in the loop's head belongs to this loop.
    const ScopedValue is_break_target(jumps.break_target, end);
    const ScopedValue is_continue_target(jumps.continue_target, next);
    if (is_for) parse_other_clauses(*loop);
    if (keyword == Keyword::while_) loop->condition = parse_parenthesized(true);
    next.label->is_target_of_backward_jump = next.label->is_used;
    {
      const auto* constant = loop->condition ? loop->condition->as<IntegerConstant>() : nullptr;
      const ScopedValue may_be_dead(context_.conditional_depth,
                                    context_.conditional_depth + (constant && !constant->value));
      loop->body = parse_substatement();
    }
    if (keyword == Keyword::do_) {
      if (!accept(Keyword::while_)) fail_expected("'while'");
      const bool is_used_in_body = std::exchange(next.label->is_used, false);
      loop->condition = parse_parenthesized(true);
      next.label->is_target_of_backward_jump = next.label->is_used;
      next.label->is_used |= is_used_in_body;
    }
  }
  function.add(loop);
  function.add(function.end_substatement(mark, loop->location));
  function.warn_about_unused(context_.scopes.current());
  if (keyword == Keyword::do_) expect_semicolon("do/while statement");
}

void Parser::parse_first_clause() {
  expect(TokenKind::l_paren);
  with_recovery([this] {
    if (at(Keyword::extension) && is_type_start(peek())) advance();
    if (at_declaration() || at_attribute()) return parse_declaration({});
    if (!at(TokenKind::semicolon)) context_.function->add_expression(parse_expression());
    expect(TokenKind::semicolon);
  });
}

void Parser::parse_other_clauses(Loop& loop) {
  with_recovery([&] {
    if (!at(TokenKind::semicolon)) {
      const Expr* test = parse_expression();
      warn_about_condition(context_, test);
      loop.condition = condition(context_, test);
    }
    expect(TokenKind::semicolon);
  });
  if (!at(TokenKind::r_paren)) {
    const Expr* step = parse_expression();
    note_discarded(context_, step);
    loop.step = discard(context_, step);
  }
  expect(TokenKind::r_paren);
}

void Parser::parse_jump() {
  FunctionBuilder& function = *context_.function;
  Jumps& jumps = function.jumps();
  const Keyword keyword = keyword_of(token_);
  const Location location = advance();
  if (keyword == Keyword::return_) {
    function.add_return(location, at(TokenKind::semicolon) ? nullptr : parse_expression());
  } else if (keyword == Keyword::goto_ && accept(TokenKind::star)) {
    function.add(jumps.make_computed_goto(location, parse_expression()));
  } else if (keyword == Keyword::goto_) {
    const Token name = expect_name();
    function.add(jumps.make_goto(location, name.location, name.name));
  } else {
    const Jumps::Target& target =
        keyword == Keyword::break_ ? jumps.break_target : jumps.continue_target;
    if (!target.label) fail(location, keyword == Keyword::break_ ? stray_break : stray_continue);
    function.add(jumps.make_jump(location, target));
  }
  expect_semicolon("statement");
}

const Expr* Parser::parse_statement_expression(Location location) {
  if (!context_.function) fail(location, expression_outside_function);
  FunctionBuilder& function = *context_.function;
  const Scopes::Guard scope(context_.scopes);
  const ScopedValue is_in_prototype(context_.is_in_prototype, false);
  const ScopedValue is_in_association(is_in_association_, false);
  const unsigned deepest_outside = std::exchange(context_.deepest_expression, 0);
  const FunctionBuilder::Mark mark = function.begin_block();
  function.jumps().enter_statement_expression(location);
  open_brace();
  parse_block_items();
  const Expr* result = function.end_statement_expression(mark, location, token_.location);
  if (at(TokenKind::r_brace)) function.warn_about_unused(context_.scopes.current());
  close_brace();
  context_.deepest_expression = std::max(context_.deepest_expression, deepest_outside);
  return result;
}

}  // namespace osmia::syntax
