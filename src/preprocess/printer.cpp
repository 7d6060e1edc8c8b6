#include "preprocess/printer.h"

#include <algorithm>

#include "lex/scan.h"
#include "preprocess/engine.h"

namespace osmia::preprocess {
namespace {

// A longer gap between lines gets a line marker.
constexpr uint32_t max_blank_lines = 8;

// Whether `next` would run into `previous` if nothing stood between them.
bool would_join(const Token& previous, std::string_view next) {
  const auto starts_with_any = [&](std::string_view bytes) {
    return bytes.find(next[0]) != std::string_view::npos;
  };
  const auto continues_word = [&] {
    return lex::is_name_byte(next[0]) || !lex::is_ascii(next[0]) || starts_with_any("$'\"");
  };
  using enum TokenKind;
  switch (previous.kind) {
    case identifier: return continues_word();
    case number:
      return continues_word() || next[0] == '.' ||
             (starts_with_any("+-") && lex::is_letter(previous.spelling().back()));
    case period: return next[0] == '.' || lex::is_digit(next[0]);
    case plus: return starts_with_any("+=");
    case minus: return starts_with_any("-=>");
    case slash: return starts_with_any("/*=");
    case percent: return starts_with_any(":>=");
    case amp: return starts_with_any("&=");
    case pipe: return starts_with_any("|=");
    case less: return starts_with_any("<=:%");
    case greater: return starts_with_any(">=");
    case colon: return starts_with_any(":>");
    case hash: return starts_with_any("#%");
    case star:
    case caret:
    case exclaim:
    case equal:
    case less_less:
    case greater_greater: return next[0] == '=';
    default: return false;
  }
}

class Printer {
 public:
  // From `offset` in the output on, the text comes from `line` of the file `name`.
  struct Mark {
    std::size_t offset;
    std::string_view name;
    uint32_t line;
  };

  Printer(Preprocessor& preprocessor, bool has_line_markers)
      : preprocessor_(preprocessor),
        sources_(preprocessor.engine().context().sources),
        has_line_markers_(has_line_markers) {}

  std::string print() {
    for (Token token = preprocessor_.next(); !token.is(TokenKind::end_of_file);
         token = preprocessor_.next()) {
      add(token);
    }
    end_line();
    mark_segments_up_to(sources_.segments().size());
    return std::move(out_);
  }

  const std::vector<Mark>& marks() const { return marks_; }

 private:
  void add(const Token& token) {
    if (token.is(TokenKind::pragma_end)) return end_line();
    const bool is_directive = token.is(TokenKind::pragma_begin);
    if (is_directive) end_line();
    if (token.has(Token::starts_line) || !is_line_open_) move_to(token.location);

    const std::string_view text = is_directive ? "#" : token.spelling();
    const bool needs_space = is_line_open_ ? has_space_before(token) || would_join(previous_, text)
                                           : token.is(TokenKind::hash);
    if (needs_space && !previous_.is(TokenKind::pragma_begin)) out_ += ' ';
    out_ += text;
    previous_ = token;
    is_line_open_ = true;
  }

  void end_line() {
    if (!is_line_open_) return;
    out_ += '\n';
    ++line_;
    is_line_open_ = false;
  }

  void mark(const Sources::Segment& segment, uint32_t line, std::string_view flag) {
    line_ = line;
    if (!has_line_markers_) return;
    out_ += format("# {} {}{}{}\n", line, quote(segment.name), flag, segment.is_system ? " 3" : "");
    marks_.push_back({out_.size(), segment.name, line});
  }

  // Files that give no tokens are marked too: ccache learns from the markers what was read.
  void mark_segments_up_to(std::size_t end) {
    constexpr std::string_view flags[] = {" 1", " 2", ""};
    for (; next_segment_ < end; ++next_segment_) {
      const Sources::Segment& segment = sources_.segments()[next_segment_];
      if (next_segment_ == 0 && segment.name == "<built-in>") continue;
      mark(segment, sources_.start_of(segment).line,
           flags[static_cast<std::size_t>(segment.cause)]);
    }
  }

  void move_to(Location at) {
    end_line();
    const Sources::Segment& segment = sources_.segment(at);
    mark_segments_up_to(&segment - sources_.segments().data() + 1);
    const Position position = sources_.position(at);
    if (position.line - line_ > max_blank_lines) mark(segment, position.line, "");
    if (has_line_markers_) out_.append(position.line - line_, '\n');
    line_ = position.line;
    const std::string_view text = position.line_text;
    out_.append(std::min<std::size_t>(text.find_first_not_of(" \t"), position.column - 1), ' ');
  }

  Preprocessor& preprocessor_;
  const Sources& sources_;
  std::vector<Mark> marks_;
  bool has_line_markers_;
  std::string out_;
  Token previous_;
  std::size_t next_segment_ = 0;
  uint32_t line_ = 1;
  bool is_line_open_ = false;
};

void append_definition(std::string& out, const Macro& macro) {
  out += format("#define {}", macro.name);
  if (macro.is_function) {
    out += '(';
    for (const Name parameter : macro.parameters) {
      if (out.back() != '(') out += ',';
      if (parameter.text() != "__VA_ARGS__") out += parameter.text();
    }
    out += macro.is_variadic ? "...)" : ")";
  }
  out += ' ';
  for (const Token& token : macro.body) {
    if (has_space_before(token)) out += ' ';
    out += token.spelling();
  }
  out += '\n';
}

}  // namespace

std::string print_tokens(Preprocessor& preprocessor, bool has_line_markers) {
  return Printer(preprocessor, has_line_markers).print();
}

LocatedText print_for_assembler(Preprocessor& preprocessor) {
  const Context& context = preprocessor.engine().context();
  Printer printer(preprocessor, true);
  const std::string_view text = context.arena.copy_text(printer.print());
  const Location start = context.sources.add_text(printer.marks().front().name, text);
  Sources::Segment segment = context.sources.segments().back();
  int64_t line = 1;
  for (const Printer::Mark& mark : printer.marks()) {
    line += std::count(text.begin() + segment.offset, text.begin() + mark.offset, '\n');
    segment.offset = mark.offset;
    segment.name = mark.name;
    segment.line_shift = mark.line - line;
    context.sources.begin_segment(segment, {start.raw + segment.offset - 1});
  }
  return {text, start};
}

std::string print_macros(Preprocessor& preprocessor) {
  while (!preprocessor.next().is(TokenKind::end_of_file)) continue;
  std::vector<const Macro*> macros = preprocessor.engine().macros().all();
  std::sort(macros.begin(), macros.end(),
            [](const Macro* a, const Macro* b) { return a->name.text() < b->name.text(); });
  std::string out;
  for (const Macro* macro : macros) append_definition(out, *macro);
  return out;
}

}  // namespace osmia::preprocess
