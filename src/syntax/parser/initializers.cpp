// Initializers and compound literals (C17 6.7.9 and 6.5.2.5).

#include "syntax/check/initializer.h"
#include "syntax/parser/parser.h"

namespace osmia::syntax {

void Parser::parse_initializer(InitializerBuilder& builder) {
  if (!at(TokenKind::l_brace)) return builder.add(parse_assignment());
  const Nesting nesting(*this);
  builder.open_brace(open_brace());
  while (!at(TokenKind::r_brace)) {
    parse_designation(builder);
    parse_initializer(builder);
    if (!accept(TokenKind::comma)) break;
  }
  builder.close_brace(close_brace());
}

void Parser::parse_designation(InitializerBuilder& builder) {
  // The old GNU form, `member: value`.
  if (at_name() && peek().is(TokenKind::colon)) {
    const Token name = expect_name();
    advance();
    builder.begin_designation();
    return builder.designate_member(name.location, name.name);
  }
  if (!at(TokenKind::period) && !at(TokenKind::l_square)) return;

  builder.begin_designation();
  do {
    if (accept(TokenKind::period)) {
      const Token name = expect_name();
      builder.designate_member(name.location, name.name);
      continue;
    }
    const Location location = advance();
    const auto first = parse_integer_constant();
    const auto last = accept(TokenKind::ellipsis) ? parse_integer_constant() : first;
    expect(TokenKind::r_square);
    if (!first || !last) throw Abandoned{};
    builder.designate_elements(location, first->value, last->value);
  } while (at(TokenKind::period) || at(TokenKind::l_square));
  // GNU C once had no `=` after an index.
  if (previous_.is(TokenKind::r_square) && !at(TokenKind::equal)) return;
  expect(TokenKind::equal);
}

const Expr* Parser::parse_compound_literal(Location location, const Type* type) {
  InitializerBuilder builder(context_, location, type);
  parse_initializer(builder);
  const Initializer initializer = builder.finish();
  return make_compound_literal(context_, location, builder.type(), initializer, builder.size());
}

}  // namespace osmia::syntax
