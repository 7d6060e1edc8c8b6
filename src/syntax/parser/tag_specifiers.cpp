// Struct, union and enum specifiers (C17 6.7.2.1 to 6.7.2.3).

#include "syntax/check/enums.h"
#include "syntax/check/records.h"
#include "syntax/parser/parser.h"

namespace osmia::syntax {
namespace {

constexpr Error<> fixed_type_in_reference{
    "an enum with an underlying type must be defined, or declared on its own"};
constexpr Warning<> declares_nothing{"missing-declarations",
                                     "declaration does not declare anything"};
constexpr Warning<> microsoft_member{"microsoft-anon-tag",
                                     "anonymous structs are a Microsoft extension"};
constexpr Warning<> missing_semicolon{"", "expected ';' at end of declaration list"};

}  // namespace

TagUse Parser::tag_use(Place place) {
  if (at(TokenKind::l_brace)) return TagUse::definition;
  return at(TokenKind::semicolon) && place == Place::declaration ? TagUse::declaration
                                                                 : TagUse::reference;
}

const Type* Parser::parse_record_specifier(Specifiers& specifiers, Place place) {
  const TagKind kind = at(Keyword::union_) ? TagKind::union_ : TagKind::struct_;
  Location location = advance();
  Attributes attributes = parse_attributes();
  while (at_attribute()) attributes = join(context_, attributes, parse_attributes());
  Name name;
  if (at_name()) {
    name = token_.name;
    location = advance();
  } else if (!at(TokenKind::l_brace)) {
    fail_expected("identifier or '{'");
  }

  const TagUse use = tag_use(place);
  const Tag tag = resolve_tag(context_, location, kind, name, use);
  auto& record = static_cast<types::RecordType&>(*tag.type);
  specifiers.names_tag = true;
  if (tag.is_new || use != TagUse::reference) {
    apply_record_attributes(
        context_, record,
        with_pushed_attributes({}, kind == TagKind::union_ ? subject::union_ : subject::struct_));
  }
  if (use != TagUse::definition) {
    if (!attributes.empty()) apply_to_mentioned_record(context_, record, attributes);
    return &record;
  }

  const Nesting nesting(*this);
  specifiers.defines_tag = true;
  record.location = location;
  RecordBuilder builder(context_, record, pack_);
  open_brace();
  while (!at(TokenKind::r_brace) && !at(TokenKind::end_of_file)) {
    with_recovery([&] {
      if (!parse_plain_members(builder)) parse_member_declaration(builder);
    });
  }
  close_brace();
  if (at(Keyword::attribute)) attributes = join(context_, attributes, parse_attributes());
  builder.finish(attributes);
  return finish_tag(context_, location, tag);
}

void Parser::parse_member_declaration(RecordBuilder& record) {
  if (!at_name()) {
    while (accept(Keyword::extension)) {
    }
    if (accept(TokenKind::semicolon)) return;
    if (at(Keyword::static_assert_)) return parse_static_assert();
  }
  const Specifiers specifiers = parse_specifiers(Place::member);
  if (accept(TokenKind::semicolon)) return add_unnamed_member(record, specifiers);

  Attributes before;
  for (;; before = parse_attributes()) {
    Declarator declarator =
        at(TokenKind::colon)
            ? Declarator{{}, token_.location, specifiers.type, specifiers.attributes}
            : parse_declarator(specifiers, Place::member);
    if (!before.empty()) add_declaration_attributes(declarator, before);
    if (pushed_subjects_ & subject::member)
      declarator.attributes = with_pushed_attributes(declarator.attributes, subject::member);
    if (accept(TokenKind::colon)) {
      const auto width = parse_integer_constant();
      add_declaration_attributes(declarator, parse_attributes());
      record.add_bit_field(declarator.location, declarator.name, declarator.type,
                           width ? width->value : 1, declarator.attributes);
    } else {
      record.add_member(declarator.location, declarator.name, declarator.type,
                        declarator.attributes);
    }
    if (accept(TokenKind::semicolon)) return;
    if (!accept(TokenKind::comma)) break;
  }
  if (at(TokenKind::r_brace)) return void(context_.report(end_of_previous(), missing_semicolon));
  report_missing_semicolon("member");
}

void Parser::add_unnamed_member(RecordBuilder& record, const Specifiers& specifiers) {
  const types::RecordType* inner = specifiers.type->record();
  const bool is_standard = inner && specifiers.defines_tag && !inner->name;
  if (is_standard || (inner && context_.language.anonymous_structs)) {
    if (!is_standard) context_.report(specifiers.location, microsoft_member);
    record.add_member(specifiers.location, {}, specifiers.type, specifiers.attributes);
  } else if (const types::EnumType* enumeration = specifiers.type->enumeration();
             enumeration && specifiers.defines_tag && !enumeration->name) {
    // It declares its enumerators.
  } else if (!specifiers.type->is_error()) {
    context_.report(specifiers.location, declares_nothing);
  }
}

const Type* Parser::parse_enum_specifier(Specifiers& specifiers, Place place) {
  const Nesting nesting(*this);
  Location location = advance();
  const Attributes attributes = parse_attributes();
  Name name;
  if (at_name()) {
    name = token_.name;
    location = advance();
  }
  const Type* underlying = nullptr;
  if (at(TokenKind::colon) && !is_in_association_ && is_type_start(peek())) {
    advance();
    underlying = parse_specifiers(Place::type_name).type;
  }
  if (!name && !at(TokenKind::l_brace)) fail_expected("identifier or '{'");

  const TagUse use = tag_use(place);
  const Tag tag = resolve_tag(context_, location, TagKind::enum_, name, use);
  auto& type = static_cast<types::EnumType&>(*tag.type);
  specifiers.names_tag = true;
  if (underlying && use == TagUse::reference) context_.report(location, fixed_type_in_reference);
  if (underlying) fix_underlying_type(context_, location, type, underlying);
  if (use != TagUse::definition) return &type;

  specifiers.defines_tag = true;
  type.location = location;
  parse_enumerators(tag, attributes);
  return finish_tag(context_, location, tag);
}

void Parser::parse_enumerators(const Tag& tag, Attributes attributes) {
  EnumBuilder builder(context_, static_cast<types::EnumType&>(*tag.type), tag.repeats != nullptr);
  open_brace();
  while (!at(TokenKind::r_brace)) {
    if (parse_plain_enumerators(builder)) continue;
    const Token name = expect_name();
    const Attributes own = parse_attributes();
    const bool has_value = accept(TokenKind::equal);
    if (uint32_t number = 0; has_value && accept_lone_number(number)) {
      builder.add(name.location, name.name, number, context_.int_type, own);
    } else if (const auto value = has_value ? parse_integer_constant() : std::nullopt) {
      builder.add(name.location, name.name, value->value, value->type, own);
    } else {
      builder.add_next(name.location, name.name, own);
    }
    if (!accept(TokenKind::comma)) break;
  }
  close_brace();
  if (at(Keyword::attribute)) attributes = join(context_, attributes, parse_attributes());
  builder.finish(with_pushed_attributes(attributes, subject::enumeration));
}

}  // namespace osmia::syntax
