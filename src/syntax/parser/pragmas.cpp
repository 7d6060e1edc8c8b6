// The pragmas that concern declarations and loops. They may come between any two tokens.

#include <algorithm>
#include <bit>

#include "support/sources.h"
#include "syntax/check/conversions.h"
#include "syntax/check/kernel_declarations.h"
#include "syntax/parser/parser.h"

namespace osmia::syntax {
namespace {

constexpr Warning<> bad_pack{"ignored-pragmas",
                             "expected #pragma pack parameter to be '1', '2', '4', '8', or '16'"};
constexpr Warning<> empty_pack_stack{"ignored-pragmas",
                                     "#pragma pack(pop, ...) failed: stack empty"};
constexpr Warning<> extra_tokens{"ignored-pragmas", "extra tokens at end of pragma are ignored"};
constexpr Error<std::string_view> unmatched_pop{"'#pragma {} pop' with no matching push"};
constexpr Error<> attribute_without_push{
    "'#pragma clang attribute' attribute with no matching push"};
constexpr Error<std::string_view> unknown_rule{
    "unknown or unsupported attribute subject rule '{}'"};
constexpr Error<std::string_view> inapplicable_rule{
    "attribute '{}' cannot be applied to these subjects"};
constexpr Error<Name> unknown_loop_option{"invalid loop option '{}'"};
constexpr Error<> bad_unroll_count{"the unroll count must be a constant from 0 to 2147483647"};
constexpr Error<> second_unroll_request{
    "an earlier pragma has already said how to unroll this loop"};
constexpr Error<> no_loop{"expected a for, while, or do-while loop to follow this pragma"};
constexpr Error<> no_kernel_btf{"this file takes kernel types from BTF, so it needs --vmlinux-btf"};
constexpr Error<> weak_alias{
    "'#pragma weak name = target' is not supported; use the 'alias' attribute"};

struct SubjectRule {
  std::string_view name;
  Subjects subjects;
};
constexpr SubjectRule subject_rules[] = {
    {"record", subject::record},
    {"record(unless(is_union))", subject::struct_},
    {"function", subject::function},
    {"variable", subject::variable},
    {"variable(is_global)", subject::static_variable},
    {"variable(is_local)", subject::automatic_variable},
    {"variable(unless(is_parameter))", subject::static_variable | subject::automatic_variable},
    {"variable(is_parameter)", subject::parameter},
    {"field", subject::member},
    {"enum", subject::enumeration},
    {"type_alias", subject::typedef_},
};

constexpr std::string_view other_loop_options[] = {"vectorize",
                                                   "vectorize_width",
                                                   "vectorize_predicate",
                                                   "interleave",
                                                   "interleave_count",
                                                   "distribute",
                                                   "pipeline",
                                                   "pipeline_initiation_interval"};

}  // namespace

void Parser::parse_pragmas() {
  const Token before = previous_;
  while (at(TokenKind::pragma_begin)) {
    const Token begin = token_;
    fetch();
    try {
      switch (begin.pragma()) {
        case lex::Pragma::pack: parse_pack_pragma(); break;
        case lex::Pragma::attribute: parse_attribute_pragma(); break;
        case lex::Pragma::unroll: parse_unroll_pragma(begin.location); break;
        case lex::Pragma::nounroll:
          begin_unroll_request(begin.location);
          pending_unroll_.kind = Unroll::Kind::disable;
          break;
        case lex::Pragma::loop: parse_loop_pragma(begin.location); break;
        case lex::Pragma::visibility: parse_visibility_pragma(); break;
        case lex::Pragma::weak: parse_weak_pragma(); break;
        case lex::Pragma::kernel_types: parse_kernel_types_pragma(begin.location, false); break;
        case lex::Pragma::kernel_types_and_kfuncs:
          parse_kernel_types_pragma(begin.location, true);
          break;
        case lex::Pragma::other: throw Abandoned{};
      }
      if (!at(TokenKind::pragma_end)) context_.report(token_.location, extra_tokens);
    } catch (Abandoned) {  // NOLINT: the rest of the pragma is skipped either way
    }
    while (!at(TokenKind::pragma_end) && !at(TokenKind::end_of_file)) fetch();
    fetch();
  }
  previous_ = before;
  if (pending_unroll_.location && !at(Keyword::for_) && !at(Keyword::while_) && !at(Keyword::do_) &&
      !at_attribute()) {
    context_.report(std::exchange(pending_unroll_, {}).location, no_loop);
  }
}

bool Parser::accept_word(std::string_view word) {
  if (!at(TokenKind::identifier) || token_.name.text() != word) return false;
  advance();
  return true;
}

// pack(), pack(N), pack(push[, label][, N]) and pack(pop[, label][, N]).
void Parser::parse_pack_pragma() {
  const Location location = expect(TokenKind::l_paren);
  if (accept_word("show")) return void(expect(TokenKind::r_paren));
  const bool is_push = accept_word("push");
  const bool is_pop = !is_push && accept_word("pop");
  bool has_more = is_push || is_pop ? accept(TokenKind::comma) : !at(TokenKind::r_paren);
  Name label;
  if (has_more && (is_push || is_pop) && at_name()) {
    label = expect_name().name;
    has_more = accept(TokenKind::comma);
  }
  const UInt128 alignment = has_more ? parse_integer_constant().value_or(IntegerValue{}).value : 0;
  expect(TokenKind::r_paren);
  if (alignment > 16 || std::popcount(alignment) > 1) {
    return void(context_.report(location, bad_pack));
  }

  if (is_push) {
    pushed_packs_.push_back({label, pack_});
  } else if (is_pop) {
    const auto found =
        std::find_if(pushed_packs_.rbegin(), pushed_packs_.rend(),
                     [&](const PushedPack& each) { return !label || each.label == label; });
    if (pushed_packs_.empty()) context_.report(location, empty_pack_stack);
    if (found != pushed_packs_.rend()) {
      pack_ = found->alignment;
      pushed_packs_.erase(std::prev(found.base()), pushed_packs_.end());
    }
  } else {
    pack_ = 0;
  }
  if (has_more) pack_ = alignment;
}

void Parser::parse_attribute_pragma() {
  const Location location = token_.location;
  Name space;
  if (at(TokenKind::identifier) && peek().is(TokenKind::period)) {
    space = expect_name().name;
    advance();
  }
  if (accept_word("pop")) {
    const auto found =
        std::find_if(pushed_attributes_.rbegin(), pushed_attributes_.rend(),
                     [&](const AttributeGroup& each) { return each.space == space; });
    if (found == pushed_attributes_.rend()) fail(location, unmatched_pop, "clang attribute");
    pushed_attributes_.erase(std::prev(found.base()));
    return;
  }
  if (accept_word("push")) {
    pushed_attributes_.push_back({space, location});
    if (at(TokenKind::pragma_end)) return;
  }
  if (pushed_attributes_.empty()) fail(location, attribute_without_push);

  expect(TokenKind::l_paren);
  if (!at_attribute()) fail_expected("an attribute");
  const Attributes attributes = parse_attributes();
  expect(TokenKind::comma);
  if (!accept_word("apply_to")) fail_expected("'apply_to'");
  expect(TokenKind::equal);
  Subjects subjects = 0;
  if (accept_word("any")) {
    expect(TokenKind::l_paren);
    do subjects |= parse_subject_rule();
    while (accept(TokenKind::comma));
    expect(TokenKind::r_paren);
  } else {
    subjects = parse_subject_rule();
  }
  expect(TokenKind::r_paren);
  pushed_subjects_ |= subjects;
  for (const Attribute& attribute : attributes) {
    if (!(subjects & attribute.info->subjects))
      fail(attribute.location, inapplicable_rule, attribute.info->name);
    pushed_attributes_.back().entries.push_back(
        {{&attribute, 1}, static_cast<Subjects>(subjects & attribute.info->subjects)});
  }
}

Subjects Parser::parse_subject_rule() {
  const Location location = token_.location;
  std::string text;
  for (unsigned depth = 0; !at(TokenKind::pragma_end) && !at(TokenKind::end_of_file); advance()) {
    if (depth == 0 && (at(TokenKind::comma) || at(TokenKind::r_paren))) break;
    if (at(TokenKind::l_paren)) ++depth;
    if (at(TokenKind::r_paren)) --depth;
    text += token_.spelling();
  }
  for (const SubjectRule& rule : subject_rules) {
    if (rule.name == text) return rule.subjects;
  }
  fail(location, unknown_rule, text);
}

Attributes Parser::with_pushed_attributes(Attributes attributes, Subjects subject) {
  for (const AttributeGroup& group : pushed_attributes_) {
    for (const auto& [attribute, subjects] : group.entries) {
      if (subjects & subject) attributes = join(context_, attributes, attribute);
    }
  }
  return attributes;
}

void Parser::begin_unroll_request(Location location) {
  if (pending_unroll_.kind != Unroll::Kind::unspecified) fail(location, second_unroll_request);
  pending_unroll_.location = location;
}

void Parser::set_unroll_count(const Expr* count) {
  const auto value = context_.require_integer(value_of(context_, count));
  if (!value) return;
  if (*value > INT32_MAX) fail(count->location, bad_unroll_count);
  pending_unroll_.kind = *value <= 1 ? Unroll::Kind::disable : Unroll::Kind::count;
  pending_unroll_.count = *value;
}

void Parser::parse_unroll_pragma(Location location) {
  begin_unroll_request(location);
  pending_unroll_.kind = Unroll::Kind::enable;
  if (!at(TokenKind::pragma_end)) set_unroll_count(parse_conditional());
}

void Parser::parse_loop_pragma(Location location) {
  pending_unroll_.location = location;
  do {
    const Token option = expect_name();
    const std::string_view name = option.name.text();
    expect(TokenKind::l_paren);
    if (name == "unroll" || name == "unroll_count") begin_unroll_request(location);
    if (name == "unroll_count") {
      set_unroll_count(parse_conditional());
    } else if (name == "unroll") {
      pending_unroll_.kind = accept_word("full")      ? Unroll::Kind::full
                             : accept_word("enable")  ? Unroll::Kind::enable
                             : accept_word("disable") ? Unroll::Kind::disable
                                                      : Unroll::Kind::unspecified;
      if (pending_unroll_.kind == Unroll::Kind::unspecified)
        fail_expected("'enable', 'full' or 'disable'");
    } else if (std::count(std::begin(other_loop_options), std::end(other_loop_options), name)) {
      skip_to_closing_parenthesis();
    } else {
      fail(option.location, unknown_loop_option, option.name);
    }
    expect(TokenKind::r_paren);
  } while (!at(TokenKind::pragma_end));
}

void Parser::parse_visibility_pragma() {
  if (accept_word("pop")) {
    if (context_.pushed_visibilities.empty())
      fail(previous_.location, unmatched_pop, "GCC visibility");
    return context_.pushed_visibilities.pop_back();
  }
  if (!accept_word("push")) fail_expected("'push' or 'pop'");
  expect(TokenKind::l_paren);
  const auto visibility =
      at(TokenKind::identifier) ? parse_visibility(token_.name.text()) : std::nullopt;
  if (!visibility) fail_expected("'default', 'hidden', 'internal' or 'protected'");
  advance();
  expect(TokenKind::r_paren);
  context_.pushed_visibilities.push_back(*visibility);
}

void Parser::parse_kernel_types_pragma(Location location, bool has_kfuncs) {
  std::vector<kernel::Renaming> renamings;
  for (; at(TokenKind::identifier) && peek().is(TokenKind::identifier); advance()) {
    if (token_.name != peek().name) renamings.push_back({token_.name, peek().name});
    advance();
  }
  // Messages point at the #include, since the header that stands in tells a reader nothing.
  if (const Location include = context_.diagnostics.sources().segment(location).included_from)
    location = include;

  std::vector<kernel::BtfFile> files;
  for (const auto& [path, bytes] : preprocessor_.read_kernel_btf(location))
    files.push_back({path, bytes});
  if (files.empty()) fail(location, no_kernel_btf);
  const bool is_relocated =
      find(with_pushed_attributes({}, subject::record), AttributeKind::preserve_access_index);
  import_kernel_declarations(
      context_, location, files,
      {is_relocated, has_kfuncs, context_.char_type, context_.arena.copy(renamings)});
}

void Parser::parse_weak_pragma() {
  const Name name = expect_name().name;
  if (at(TokenKind::equal)) fail(token_.location, weak_alias);
  context_.weak_names.insert(name);
  if (Declaration* declaration = find_linked(context_, name))
    declaration->is_weak = declaration->linkage == Linkage::external;
}

}  // namespace osmia::syntax
