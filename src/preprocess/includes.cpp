// #include, #embed, and the queries that go with them.
#include <algorithm>

#include "preprocess/condition.h"
#include "preprocess/engine.h"
#include "support/fatal.h"

namespace osmia::preprocess {
namespace {

constexpr Error<> expected_header{"expected \"FILENAME\" or <FILENAME>"};
constexpr Error<> empty_header{"empty filename"};
constexpr Error<std::string_view> unknown_embed_parameter{"unknown #embed parameter '{}'"};
constexpr Error<> malformed_embed_parameter{"expected a parenthesized #embed parameter"};
constexpr Error<> negative_embed_parameter{"an #embed parameter must not be negative"};
constexpr Warning<> next_in_main_file{"include-next-outside-header",
                                      "#include_next in primary source file"};

constexpr std::size_t max_embedded_bytes = std::size_t{16} << 20;

std::string_view without_underscores(std::string_view word) {
  const bool has_them = word.size() > 4 && word.starts_with("__") && word.ends_with("__");
  return has_them ? word.substr(2, word.size() - 4) : word;
}

}  // namespace

struct Engine::Embedding {
  std::size_t offset = 0;
  std::size_t limit = SIZE_MAX;
  Line prefix, suffix, if_empty;

  std::span<const char> slice(std::span<const char> bytes) const {
    bytes = bytes.subspan(std::min(offset, bytes.size()));
    return bytes.first(std::min(limit, bytes.size()));
  }
};

// Removes "name", or the tokens from < to >, from the start of `line`.
std::optional<HeaderName> Engine::take_header_name(Line& line, Location at) {
  HeaderName name{.location = line.empty() ? at : line[0].location};
  const std::string_view first = line.empty() ? "" : line[0].spelling();
  name.is_angled = first.starts_with('<');
  std::size_t length = 0;
  if (!line.empty() && line[0].is(TokenKind::string) && (name.is_angled || first[0] == '"')) {
    name.text = first.substr(1, first.size() - 2);
    length = 1;
  } else if (first == "<") {
    for (std::size_t index = 1; index < line.size() && length == 0; ++index) {
      if (line[index].is(TokenKind::greater)) {
        length = index + 1;
      } else {
        if (has_space_before(line[index])) name.text += ' ';
        name.text += line[index].spelling();
      }
    }
  }
  if (length == 0 || name.text.empty()) {
    diagnostics().report(name.location, length == 0 ? expected_header : empty_header);
    return std::nullopt;
  }
  line = line.subspan(length);
  return name;
}

std::vector<Token> Engine::read_include_line() {
  line_.clear();
  if (const std::optional<Token> name = lexer().read_header_name()) line_.push_back(*name);
  lexer().read_line(line_);
  return expanded(line_);
}

void Engine::add_dependency(const FoundFile& found) {
  if (!found.file->identity) return;
  const bool is_system = found.is_system || (!frames_.empty() && frames_.back().segment.is_system);
  dependencies_.push_back({found.path, is_system, found.file->identity});
}

void Engine::handle_include(const Token& directive) {
  const std::vector<Token> tokens = read_include_line();
  Line line = tokens;
  std::optional<HeaderName> name = take_header_name(line, directive.location);
  if (!name) return;
  expect_end_of_line(directive, line);

  const std::vector<std::string>& btf_paths = context_.options.kernel_btf_paths;
  if (!btf_paths.empty() && (name->text == "vmlinux.h" || name->text.ends_with("/vmlinux.h"))) {
    name->text = format("{}/osmia_kernel_types.h", builtin_directory);
    for (const std::string& path : btf_paths) {
      if (const auto identity = identify_regular_file(path))
        dependencies_.push_back({path, false, identity});
    }
  }

  bool is_next = is_word(directive, "include_next");
  if (is_next && frames_.size() == 1) {
    diagnostics().report(directive.location, next_in_main_file);
    is_next = false;
  }
  const std::optional<FoundFile> found = files_.find_header(*name, frames_.back().found, is_next);
  if (!found && context_.options.allows_missing_headers) {
    dependencies_.push_back({context_.arena.copy_text(name->text), false});
    return;
  }
  if (!found) throw Fatal(name->location, format("'{}' file not found", name->text));

  add_dependency(*found);
  SourceFile& file = *found->file;
  if (is_word(directive, "import")) file.is_once = true;
  if ((file.is_once && file.id) || (file.guard && macros_.is_defined(file.guard))) return;
  enter_file(*found, directive.location);
}

int Engine::has_include(Line operand, Location at, bool is_next) {
  const bool is_literal = !operand.empty() && operand[0].is(TokenKind::less) &&
                          !Sources::is_from_macro(operand[0].location);
  const std::vector<Token> tokens = is_literal ? std::vector<Token>() : expanded(operand);
  Line line = is_literal ? operand : tokens;
  const std::optional<HeaderName> name = take_header_name(line, at);
  return name && files_.find_header(*name, frames_.back().found, is_next) ? 1 : 0;
}

bool Engine::read_embed_parameters(Line line, Embedding& embedding, bool reports_unknown) {
  while (!line.empty()) {
    const Location at = line[0].location;
    std::string word(without_underscores(line[0].spelling()));
    std::size_t open = 1;
    if (line.size() > 2 && line[1].is(TokenKind::colon_colon)) {
      word += format("::{}", without_underscores(line[2].spelling()));
      open = 3;
    }
    Line* const tokens = word == "prefix"     ? &embedding.prefix
                         : word == "suffix"   ? &embedding.suffix
                         : word == "if_empty" ? &embedding.if_empty
                                              : nullptr;
    if (!tokens && word != "limit" && word != "clang::offset" && word != "gnu::offset") {
      if (reports_unknown) diagnostics().report(at, unknown_embed_parameter, word);
      return false;
    }
    const std::size_t close = find_closing_paren(line, open);
    if (close == line.size()) {
      diagnostics().report(at, malformed_embed_parameter);
      return false;
    }
    const Line operand = line.subspan(open + 1, close - open - 1);
    line = line.subspan(close + 1);
    if (tokens) {
      *tokens = operand;
      continue;
    }
    const int64_t value = evaluate_condition(operand, at, expander_, macros_, context_);
    if (value < 0) diagnostics().report(at, negative_embed_parameter);
    (word == "limit" ? embedding.limit : embedding.offset) = std::max<int64_t>(value, 0);
  }
  return true;
}

void Engine::handle_embed(const Token& directive) {
  const std::vector<Token> tokens = read_include_line();
  Line line = tokens;
  const std::optional<HeaderName> name = take_header_name(line, directive.location);
  Embedding embedding;
  if (!name || !read_embed_parameters(line, embedding, true)) return;
  const std::optional<FoundFile> found = files_.find_resource(*name, frames_.back().found);
  if (!found) throw Fatal(name->location, format("'{}' file not found", name->text));
  add_dependency(*found);

  const std::span<const char> bytes = embedding.slice(found->file->bytes);
  if (bytes.size() > max_embedded_bytes) throw Fatal(name->location, "#embed is limited to 16 MiB");
  const Line first = bytes.empty() ? embedding.if_empty : embedding.prefix;
  std::vector<Token> list(first.begin(), first.end());
  for (const char& byte : bytes) {
    if (&byte != bytes.data())
      list.push_back({.kind = TokenKind::comma, .location = name->location});
    list.push_back({.kind = TokenKind::number,
                    .location = name->location,
                    .name = context_.names.intern(std::to_string(static_cast<uint8_t>(byte)))});
  }
  if (!bytes.empty()) list.insert(list.end(), embedding.suffix.begin(), embedding.suffix.end());
  if (!list.empty()) list[0].flags |= Token::starts_line;
  expander_.push(list);
}

// __STDC_EMBED_NOT_FOUND__, __STDC_EMBED_FOUND__ or __STDC_EMBED_EMPTY__.
int Engine::has_embed(Line operand, Location at) {
  const std::vector<Token> tokens = expanded(operand);
  Line line = tokens;
  const std::optional<HeaderName> name = take_header_name(line, at);
  Embedding embedding;
  if (!name || !read_embed_parameters(line, embedding, false)) return 0;
  const std::optional<FoundFile> found = files_.find_resource(*name, frames_.back().found);
  if (!found) return 0;
  return embedding.slice(found->file->bytes).empty() ? 2 : 1;
}

}  // namespace osmia::preprocess
