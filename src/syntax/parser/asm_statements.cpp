// GNU inline assembly.

#include "syntax/check/function_builder.h"
#include "syntax/check/inline_asm.h"
#include "syntax/parser/parser.h"

namespace osmia::syntax {

// `::` is one token, which opens two sections.
bool Parser::accept_asm_colon(bool& has_pending_colon) {
  if (std::exchange(has_pending_colon, false)) return true;
  has_pending_colon = accept(TokenKind::colon_colon);
  return has_pending_colon || accept(TokenKind::colon);
}

void Parser::parse_asm_operands(AsmBuilder& builder, bool are_outputs) {
  if (!at(TokenKind::string) && !at(TokenKind::l_square)) return;
  do {
    Name name;
    if (accept(TokenKind::l_square)) {
      name = expect_name().name;
      expect(TokenKind::r_square);
    }
    const Location location = token_.location;
    const std::string_view constraint = parse_text();
    const Expr* value = parse_parenthesized(false);
    are_outputs ? builder.add_output(location, name, constraint, value)
                : builder.add_input(location, name, constraint, value);
  } while (accept(TokenKind::comma));
}

void Parser::parse_asm_statement() {
  const Location location = advance();
  bool is_volatile = false;
  bool is_goto = false;
  for (; at(Keyword::volatile_) || at(Keyword::goto_) || at(Keyword::inline_); advance()) {
    is_volatile |= at(Keyword::volatile_);
    is_goto |= at(Keyword::goto_);
  }
  AsmBuilder builder(context_, location, is_volatile);
  expect(TokenKind::l_paren);
  const Location text_location = token_.location;
  const std::string_view text = parse_text();
  const bool is_extended = !at(TokenKind::r_paren);

  bool is_empty = false;  // the section between the halves of `::`
  if (accept_asm_colon(is_empty) && !is_empty) parse_asm_operands(builder, true);
  if (accept_asm_colon(is_empty) && !is_empty) parse_asm_operands(builder, false);
  if (accept_asm_colon(is_empty) && !is_empty && at(TokenKind::string)) {
    do {
      const Location clobber_location = token_.location;
      builder.add_clobber(clobber_location, parse_text());
    } while (accept(TokenKind::comma));
  }
  if (is_goto) {
    if (!accept_asm_colon(is_empty)) fail_expected(TokenKind::colon);
    do {
      const Token name = expect_name();
      builder.add_label(name.location, name.name,
                        context_.function->jumps().use_from_asm(name.location, name.name));
    } while (accept(TokenKind::comma));
  }
  expect(TokenKind::r_paren);
  context_.function->add(builder.finish(text_location, text, is_extended));
  expect_semicolon("asm statement");
}

void Parser::parse_file_scope_asm() {
  advance();
  expect(TokenKind::l_paren);
  const Location location = token_.location;
  context_.assembly.push_back({parse_text(), location});
  expect(TokenKind::r_paren);
  expect_semicolon("top-level asm");
}

}  // namespace osmia::syntax
