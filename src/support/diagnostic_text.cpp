#include "support/diagnostic_text.h"

#include <algorithm>
#include <vector>

#include "support/sources.h"
#include "support/text.h"

namespace osmia {
namespace {

constexpr std::string_view bold = "\033[1m";
constexpr std::string_view green = "\033[1;32m";
constexpr std::size_t tab_width = 8;
// Bytes of a very long line that are shown on each side of the caret.
constexpr std::size_t excerpt_reach = 160;

std::string_view colour_of(Severity severity) {
  switch (severity) {
    case Severity::note: return "\033[1;36m";
    case Severity::remark: return "\033[1;34m";
    case Severity::warning: return "\033[1;35m";
    default: return "\033[1;31m";
  }
}

// Controls, and marks that are invisible or reorder text, would mislead on a terminal.
bool is_printable(char32_t c) {
  return c >= ' ' && !(c >= 0x7f && c <= 0xa0) && !(c >= 0x200b && c <= 0x200f) &&
         !(c >= 0x2028 && c <= 0x202e) && !(c >= 0x2060 && c <= 0x2069) && c != 0xfeff;
}

bool is_double_width(char32_t c) {
  return (c >= 0x2e80 && c <= 0xa4cf) || (c >= 0xac00 && c <= 0xd7a3) ||
         (c >= 0xff00 && c <= 0xff60) || (c >= 0x1f300 && c <= 0x3fffd);
}

// Appends `text` as a terminal should show it from `column` on, and returns the column after it.
std::size_t append_visible(std::string& out, std::string_view text, std::size_t column = 0) {
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const std::optional<char32_t> character = consume_utf8(text);
    if (character && is_printable(*character)) {
      append_utf8(out, *character);
      column += is_double_width(*character) ? 2 : 1;
      continue;
    }
    const std::string shown = byte == '\t' ? std::string(tab_width - column % tab_width, ' ')
                              : character  ? format("<U+{:04X}>", uint32_t{*character})
                                           : format("<{:02X}>", byte);
    out += shown;
    column += shown.size();
  }
  return column;
}

class Renderer {
 public:
  Renderer(const Sources& sources, const DiagnosticStyle& style)
      : sources_(sources), style_(style) {}

  void add(const Diagnostic& diagnostic) {
    std::string message = diagnostic.message;
    if (style_.options && !diagnostic.option.empty()) {
      message += format(" [{}{}]", diagnostic.is_promoted ? "-Werror," : "", diagnostic.option);
    }
    if (diagnostic.severity != Severity::note) add_include_stack(diagnostic.location);
    add_message(diagnostic.severity, diagnostic.location, message);
    add_macro_notes(diagnostic.location);
    if (diagnostic.location) has_located_ = true;
    if (diagnostic.severity == Severity::warning) ++warnings_;
    if (diagnostic.severity >= Severity::error) ++errors_;
  }

  std::string finish() {
    if (style_.carets && has_located_ && warnings_ + errors_ != 0) {
      if (warnings_ != 0) out_ += format("{} warning{}", warnings_, warnings_ == 1 ? "" : "s");
      if (warnings_ != 0 && errors_ != 0) out_ += " and ";
      if (errors_ != 0) out_ += format("{} error{}", errors_, errors_ == 1 ? "" : "s");
      out_ += " generated.\n";
    }
    return std::move(out_);
  }

 private:
  void add_coloured(std::string_view colour, std::string_view text) {
    if (style_.colour) out_ += colour;
    out_ += text;
    if (style_.colour) out_ += "\033[0m";
  }

  void add_include_stack(Location at) {
    if (sources_.position(at).column == 0) return;
    const Location innermost = sources_.segment(at).included_from;
    if (innermost == last_include_) return;
    last_include_ = innermost;
    std::vector<Position> includes;
    for (at = innermost; at; at = sources_.segment(at).included_from) {
      includes.push_back(sources_.position(at));
    }
    for (auto each = includes.rbegin(); each != includes.rend(); ++each) {
      constexpr std::ptrdiff_t shown_at_each_end = 12;
      const std::ptrdiff_t surplus = includes.rend() - each - shown_at_each_end;
      if (each - includes.rbegin() == shown_at_each_end && surplus > 1) {
        out_ += format("(skipping {} includes)\n", surplus);
        each += surplus;
      }
      out_ += format("In file included from {}:{}:\n", each->file, each->line);
    }
  }

  void add_message(Severity severity, Location at, std::string_view message) {
    const Position position = sources_.position(at);
    if (position.column == 0) {
      out_ += "osmia: ";
    } else if (style_.columns) {
      add_coloured(bold, format("{}:{}:{}: ", position.file, position.line, position.column));
    } else {
      add_coloured(bold, format("{}:{}: ", position.file, position.line));
    }
    add_coloured(colour_of(severity), format("{}: ", severity_name(severity)));
    std::string visible;
    append_visible(visible, message);
    add_coloured(severity == Severity::note ? "" : bold, visible);
    out_ += '\n';
    if (style_.carets && !position.line_text.empty()) add_excerpt(position);
  }

  void add_excerpt(const Position& position) {
    const std::size_t caret = position.column - 1;
    const std::size_t first = caret > 2 * excerpt_reach ? caret - excerpt_reach : 0;
    const std::string_view rest = position.line_text.substr(caret);
    const std::string gutter = format("{:5}", position.line);
    out_ += gutter + " | ";
    std::size_t column = append_visible(out_, first != 0 ? "..." : "");
    column = append_visible(out_, position.line_text.substr(first, caret - first), column);
    append_visible(out_, rest.substr(0, excerpt_reach), column);
    if (rest.size() > excerpt_reach) out_ += "...";
    out_ += '\n' + std::string(gutter.size(), ' ') + " | " + std::string(column, ' ');
    add_coloured(green, "^");
    out_ += '\n';
  }

  void add_macro_notes(Location at) {
    std::vector<Sources::MacroUse> uses;
    for (auto use = sources_.macro_use(at); use; use = sources_.macro_use(use->use)) {
      uses.push_back(*use);
    }
    std::reverse(uses.begin(), uses.end());
    const std::size_t limit = style_.macro_note_limit;
    for (std::size_t index = 0; index < uses.size(); ++index) {
      if (limit != 0 && uses.size() > limit && index == limit / 2) {
        const std::size_t skipped = uses.size() - limit;
        add_message(
            Severity::note, {},
            format("(skipping {} expansions; use -fmacro-backtrace-limit=0 to see all)", skipped));
        index += skipped;
      }
      add_message(Severity::note, uses[index].spelling,
                  format("expanded from macro '{}'", uses[index].macro));
    }
  }

  const Sources& sources_;
  const DiagnosticStyle& style_;
  std::string out_;
  Location last_include_;
  unsigned warnings_ = 0;
  unsigned errors_ = 0;
  bool has_located_ = false;
};

}  // namespace

std::string_view severity_name(Severity severity) {
  constexpr std::string_view names[] = {"ignored", "note",  "remark",
                                        "warning", "error", "fatal error"};
  return names[static_cast<std::size_t>(severity)];
}

std::string render(const Diagnostics& diagnostics, const DiagnosticStyle& style) {
  Renderer renderer(diagnostics.sources(), style);
  for (const Diagnostic& diagnostic : diagnostics.all()) renderer.add(diagnostic);
  return renderer.finish();
}

}  // namespace osmia
