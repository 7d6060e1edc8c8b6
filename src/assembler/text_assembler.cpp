#include "assembler/text_assembler.h"

#include <functional>

#include "assembler/instruction_parser.h"
#include "isa/forms.h"

namespace osmia::assembler {
namespace {

constexpr Error<std::string_view> statement_error{"{}"};
constexpr Error<std::string_view> invalid_label{"invalid label '{}'"};
constexpr Note<std::string_view> in_statement{"in the assembly statement '{}'"};

constexpr std::size_t max_quoted_length = 120;

bool contains(std::string_view text, const char* at) {
  return std::less_equal()(text.begin(), at) && std::less_equal()(at, text.end());
}

}  // namespace

void TextAssembler::assemble(const SourceText& source) {
  source_ = source;
  expander_.start(source.text);
  for (;;) {
    bool has_statement = false;
    try {
      has_statement = expander_.next(statement_);
      if (!has_statement) return;
      run_statement();
    } catch (const StatementError& error) {
      const Location location = locate(error.at);
      auto report = diagnostics_.report(location, statement_error, error.message);
      if (has_statement && !(source_.is_file && contains(source_.text, error.at))) {
        report.note(location, in_statement, statement_.whole_text().substr(0, max_quoted_length));
      }
      expander_.abandon_expansions();
    }
  }
}

Location TextAssembler::locate(const char* at) const {
  if (!source_.is_file) return source_.location;
  if (!contains(source_.text, at)) at = expander_.origin();
  return {source_.location.raw + static_cast<uint32_t>(at - source_.text.data())};
}

bool TextAssembler::define_label() {
  if (!statement_.peek(1).is(':')) return false;
  if (const Token& token = statement_.peek(); token.kind == Token::Kind::number) {
    const std::optional<uint64_t> number = parse_number(statement_.take().text);
    if (!number) fail(token, invalid_label, token.text);
    operands_.define_numbered(*number);
  } else {
    streamer_.define(streamer_.symbol(statement_.take_name()));
  }
  statement_.take();
  return true;
}

void TextAssembler::run_statement() {
  const Location location = locate(statement_.peek().text.data());
  operands_.set_location(location);
  streamer_.set_location(location);
  while (define_label()) continue;
  if (statement_.at_end()) return;

  const Token& first = statement_.peek();
  if (!isa::parse_register(first.text)) {
    if (statement_.peek(1).is('=') && first.kind != Token::Kind::punctuation) {
      const object::SymbolId symbol = streamer_.symbol(statement_.take_name());
      statement_.take();
      operands_.assign(first, symbol, operands_.parse(statement_));
      return statement_.expect_end();
    }
    const std::string name = to_lowercase(first.text);
    if (first.is_word() && expander_.expand(name, statement_)) return;
    if (name.starts_with('.')) return directives_.run(name, statement_);
  }
  directives_.require_contents(first);
  assemble_instruction(statement_, operands_, streamer_, diagnostics_);
}

}  // namespace osmia::assembler
