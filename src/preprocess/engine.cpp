#include "preprocess/engine.h"

#include "lex/scan.h"
#include "preprocess/predefined.h"
#include "support/fatal.h"
#include "support/file_io.h"
#include "support/text.h"

namespace osmia::preprocess {
namespace {

constexpr Error<char> unterminated_literal{"missing terminating {} character"};
constexpr Error<std::string_view> unexpected_character{"unexpected character '{}'"};
constexpr Error<> colour_code{"unexpected escape character; does the file hold terminal colours?"};
constexpr Error<uint32_t> unexpected_unicode{"unexpected character <U+{:04X}>"};
constexpr Error<uint8_t> invalid_utf8{"byte <{:02X}> is not UTF-8; save the file as UTF-8"};

constexpr std::size_t max_include_depth = 200;
constexpr std::size_t max_files_entered = 1'000'000;

using Cause = Sources::Segment::Cause;

}  // namespace

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    if (static_cast<unsigned char>(c) < ' ') {
      quoted += format("\\{:03o}", c);
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

Engine::Engine(const Context& context)
    : context_(context), macros_(context_), expander_(context_, macros_, *this), files_(context_) {}

void Engine::open(const FoundFile& main_file) {
  const Options& options = context_.options;
  if (!options.is_preprocessed) {
    define_builtin_macros();
    const std::span<char> text = copy_padded(predefined_macros(options), context_.arena);
    macros_.predefine({text.data(), text.size()});
  }
  add_dependency(main_file);
  enter_file(main_file, {});
  if (!options.is_preprocessed && !options.command_line.empty()) {
    enter_file(files_.add_text("<command line>", options.command_line), {});
  }
}

// A batch ends before a directive, so that errors come in the order of the source.
std::span<const Token> Engine::read_batch() {
  diagnostics().check_budget();
  Token* const first = batch_.data();
  Token* const limit = &batch_.back();
  Token* out = first;
  while (out != limit) {
    if (expander_.is_idle() && !held_) {
      const lex::Lexer::PlainRun run = lexer().read_plain({out, limit});
      out += run.count;
      if (!run.is_followed_by_special) break;
      held_ = *out;
      if (out != first && !out->is(TokenKind::identifier)) break;
    }
    *out = expander_.next();
    if (out->is(TokenKind::stray) && !context_.options.keeps_pragmas) {
      report_stray(*out);
    } else if (out++->is(TokenKind::end_of_file)) {
      break;
    }
  }
  *out = {};
  return {first, out};
}

void Engine::report_stray(const Token& token) {
  std::string_view text = token.name.text();
  if (const std::size_t quote = text.find_first_of("'\""); quote != std::string_view::npos) {
    diagnostics().report(token.location, unterminated_literal, text[quote]);
  } else if (text[0] == '\033') {
    diagnostics().report(token.location, colour_code);
  } else if (lex::is_ascii(text[0])) {
    diagnostics().report(token.location, unexpected_character, text);
  } else if (const std::optional<char32_t> character = consume_utf8(text)) {
    diagnostics().report(token.location, unexpected_unicode, *character);
  } else {
    diagnostics().report(token.location, invalid_utf8, token.name.text()[0]);
  }
}

Token Engine::read_from_file(bool is_within_arguments) {
  for (;;) {
    const Token token = held_ ? *held_ : lexer().next();
    held_.reset();
    if (token.is(TokenKind::hash) && token.has(Token::starts_line)) {
      handle_directive(token, is_within_arguments);
      if (!expander_.is_idle()) return expander_.next_unexpanded();
    } else if (!token.is(TokenKind::end_of_file) || is_within_arguments || !leave_file()) {
      return token;
    }
  }
}

// Starts a segment at the current place in the innermost file.
void Engine::begin_segment(Cause cause, Location previous_end) {
  Frame& frame = frames_.back();
  frame.segment.cause = cause;
  frame.segment.offset = frame.lexer.offset();
  frame.lexer.relocate(context_.sources.begin_segment(frame.segment, previous_end));
}

void Engine::enter_file(const FoundFile& found, Location directive) {
  if (frames_.size() >= max_include_depth) throw Fatal(directive, "#include nested too deeply");
  if (++files_entered_ > max_files_entered) throw Fatal(directive, "too many files are included");
  diagnostics().check_budget();
  files_.prepare(found, directive);
  const Location previous_end = frames_.empty() ? Location{} : file_location();
  const bool is_system = found.is_system || (directive && frames_.back().segment.is_system);
  frames_.push_back(
      {.lexer = lex::Lexer(found.file->text, {}, context_.names, context_.language, &diagnostics()),
       .found = found,
       .segment = {.file = found.file->id,
                   .name = found.path,
                   .included_from = directive,
                   .is_system = is_system},
       .first_conditional = conditionals_.size()});
  begin_segment(directive ? Cause::entered : Cause::renamed, previous_end);
  if (directive) frames_.back().first_token = lexer().peek_location();
}

// Returns false at the end of the main file.
bool Engine::leave_file() {
  close_conditionals();
  if (frames_.size() == 1) return false;
  const Location end = file_location();
  const bool was_included = static_cast<bool>(frames_.back().segment.included_from);
  frames_.pop_back();
  begin_segment(was_included ? Cause::returned : Cause::renamed, end);
  return true;
}

}  // namespace osmia::preprocess
