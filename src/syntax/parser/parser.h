#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "preprocess/preprocessor.h"
#include "syntax/check/declarations.h"
#include "syntax/check/derived_types.h"
#include "syntax/check/scratch.h"
#include "syntax/check/tags.h"
#include "syntax/parser/keywords.h"

namespace osmia::syntax {

class AsmBuilder;
class InitializerBuilder;
class EnumBuilder;
class RecordBuilder;
struct SpecifierState;

// The value of a number that has only a few decimal digits, and so is an int.
std::optional<uint32_t> small_decimal(const lex::Token& token);

// A recursive-descent parser that is shaped like the grammar of C17. It knows the order of
// tokens; what they mean is decided in check/.
class Parser {
 public:
  Parser(preprocess::Preprocessor& preprocessor, Context& context)
      : preprocessor_(preprocessor), context_(context) {}

  void parse_translation_unit();

 private:
  using Token = lex::Token;
  using TokenKind = lex::TokenKind;

  // Thrown after a syntax error is reported, and caught where parsing can go on.
  struct Abandoned {};

  // Counts a level of recursion.
  class Nesting {
   public:
    explicit Nesting(Parser& parser) : depth_(parser.nesting_, parser.nesting_ + 1) {
      if (parser.nesting_ > max_nesting) [[unlikely]]
        parser.refuse_nesting();
    }

   private:
    ScopedValue<unsigned> depth_;
  };

  // parser.cpp: tokens and recovery
  bool at(TokenKind kind) const { return token_.kind == kind; }
  bool at(Keyword keyword) const { return keyword_of(token_) == keyword; }
  bool at_name() const { return at(TokenKind::identifier) && at(Keyword::none); }
  // Moves on, and gives the location of the token that it left.
  Location advance() {
    previous_ = token_;
    fetch();
    if (at(TokenKind::pragma_begin)) [[unlikely]]
      parse_pragmas();
    return previous_.location;
  }
  void fetch() {
    token_ = peek();
    preprocessor_.skip();
  }
  const Token& peek() { return preprocessor_.peek(); }
  template <class Kind>
  bool accept(Kind kind) {
    if (!at(kind)) return false;
    advance();
    return true;
  }
  Location expect(TokenKind kind) {
    if (!at(kind)) [[unlikely]]
      fail_expected(kind);
    return advance();
  }
  void expect_semicolon(std::string_view after) {
    if (!accept(TokenKind::semicolon)) [[unlikely]]
      report_missing_semicolon(after);
  }
  const Token& expect_name() {
    if (!at_name()) [[unlikely]]
      fail_expected("identifier");
    advance();
    return previous_;
  }
  Location open_brace();
  Location close_brace();
  [[noreturn]] void fail_expected(TokenKind kind);
  [[noreturn]] void fail_expected(std::string_view what);
  template <class... Args>
  [[noreturn]] void fail(Location location, Error<Args...> error,
                         const std::type_identity_t<Args>&... args) {
    context_.report(location, error, args...);
    throw Abandoned{};
  }
  [[noreturn]] void refuse_nesting() const;
  void report_missing_semicolon(std::string_view after);
  Location end_of_previous() const;
  // Runs `parse`. If it is abandoned, skips the rest of the declaration or statement.
  template <class Parse>
  void with_recovery(Parse parse) {
    const unsigned braces = open_braces_;
    try {
      parse();
    } catch (Abandoned) {
      skip_to_next_item(braces);
    }
  }
  void skip_to_next_item(unsigned braces);
  void skip_to_closing_parenthesis();

  // declarations.cpp
  void parse_external_declaration();
  bool at_declaration();
  void parse_declaration(Attributes leading);
  void finish_empty_declaration(const Specifiers& specifiers);
  void parse_declarator_tail(Declarator& declarator);
  void finish_declarator(const Specifiers& specifiers, Declarator& declarator);
  void parse_variable(const Specifiers& specifiers, Declarator& declarator);
  bool at_function_body(const Declarator& declarator);
  void parse_function_definition(const Specifiers& specifiers, Declarator& declarator);
  void parse_old_style_parameters(Declarator& declarator, std::span<Variable*> parameters);
  void parse_static_assert();

  // specifiers.cpp
  enum class Place : uint8_t { declaration, parameter, member, type_name };
  bool is_typedef_name(const Token& token) {
    const Binding* binding =
        token.is(TokenKind::identifier) ? context_.scopes.find(token.name) : nullptr;
    return binding && binding->kind == Binding::Kind::typedef_;
  }
  bool is_type_start(const Token& token) {
    const Keyword keyword = keyword_of(token);
    return keyword == Keyword::none ? is_typedef_name(token) : starts_type_name(keyword);
  }
  Specifiers parse_specifiers(Place place, Attributes leading = {});
  bool parse_named_specifier(SpecifierState& state, Place place);
  bool parse_rare_specifier(SpecifierState& state, Place place);
  void set_type(SpecifierState& state, Location location, const Type* type);
  void set_storage(SpecifierState& state, StorageClass storage);
  const Type* specified_type(SpecifierState& state, Place place);
  bool parse_qualifier(types::Qualifiers& qualifiers);
  const Type* parse_parenthesized_specifier();
  const Type* parse_type_name();

  // tag_specifiers.cpp
  const Type* parse_record_specifier(Specifiers& specifiers, Place place);
  TagUse tag_use(Place place);
  void parse_member_declaration(RecordBuilder& record);
  void add_unnamed_member(RecordBuilder& record, const Specifiers& specifiers);
  const Type* parse_enum_specifier(Specifiers& specifiers, Place place);
  void parse_enumerators(const Tag& tag, Attributes attributes);

  // plain_declarations.cpp
  void advance_to(const Token* next);
  bool parse_plain_members(RecordBuilder& record);
  bool parse_plain_enumerators(EnumBuilder& enumeration);
  bool parse_unnamed_parameters(ScratchList<Variable*>& variables);

  // declarators.cpp
  // One step from a declarator's name towards its specifiers.
  struct Derivation {
    enum class Kind : uint8_t { pointer, array, function, qualifiers };
    Kind kind;
    Location location;
    types::Qualifiers qualifiers;
    types::FunctionFlags flags;
    uint32_t first_parameter = 0;  // in `type_stack_`
    uint32_t parameter_count = 0;
    Attributes attributes;
    ArrayLength length;
  };
  Declarator parse_declarator(const Specifiers& specifiers, Place place);
  void add_declaration_attributes(Declarator& declarator, Attributes attributes);
  void parse_qualifier_list(Derivation& derivation);
  const Type* parse_pointer_qualifiers(const Type* pointer, Declarator& declarator);
  const Type* parse_derived_type(const Type* type, Declarator& declarator, Place place);
  const Type* derive(const Type* type, Derivation& derivation, Declarator& declarator);
  void parse_direct_declarator(Declarator& declarator, Place place,
                               ScratchList<Derivation>& derivations);
  void parse_nested_declarator(Declarator& declarator, Place place,
                               ScratchList<Derivation>& derivations);
  bool at_nested_declarator(Place place);
  Derivation parse_array_suffix(bool is_parameter);
  Derivation parse_function_suffix(const ParameterList** kept);
  void parse_parameters(Derivation& derivation, ScratchList<Variable*>& variables);

  // attribute_specifiers.cpp
  bool at_bracketed_attribute() {
    return at(TokenKind::l_square) && peek().is(TokenKind::l_square);
  }
  bool at_attribute() { return at(Keyword::attribute) || at_bracketed_attribute(); }
  Attributes parse_attributes() {
    return at_attribute() ? parse_attribute_specifiers() : Attributes();
  }
  Attributes parse_attribute_specifiers();
  void parse_attribute(bool is_bracketed, ScratchList<Attribute>& list);
  bool parse_attribute_arguments(Attribute& attribute);
  bool check_alignment(const Attribute& attribute);
  Attributes parse_alignas();
  Attributes make_attribute(const Attribute& attribute);

  // pragmas.cpp
  void parse_pragmas();
  void parse_pack_pragma();
  void parse_attribute_pragma();
  Subjects parse_subject_rule();
  void parse_unroll_pragma(Location location);
  void parse_loop_pragma(Location location);
  void begin_unroll_request(Location location);
  void set_unroll_count(const Expr* count);
  void parse_visibility_pragma();
  void parse_weak_pragma();
  void parse_kernel_types_pragma(Location location, bool has_kfuncs);
  bool accept_word(std::string_view word);
  // Adds those that `#pragma clang attribute` gives to this kind of declaration.
  Attributes with_pushed_attributes(Attributes attributes, Subjects subject);

  // initializers.cpp
  void parse_initializer(InitializerBuilder& builder);
  void parse_designation(InitializerBuilder& builder);
  const Expr* parse_compound_literal(Location location, const Type* type);

  // statements.cpp
  const Block* parse_block_in_scope();
  void parse_block_items();
  void parse_block_item(bool allows_declaration);
  bool at_label();
  bool parse_label(Attributes attributes);
  void parse_attributed_statement(Attributes attributes);
  void parse_statement();
  const Stmt* parse_substatement();
  const Expr* parse_parenthesized(bool is_condition);
  void parse_if();
  void parse_switch();
  void parse_loop();
  void parse_first_clause();
  void parse_other_clauses(Loop& loop);
  void parse_jump();
  const Expr* parse_statement_expression(Location location);

  // asm_statements.cpp
  void parse_asm_statement();
  bool accept_asm_colon(bool& has_pending_colon);
  void parse_asm_operands(AsmBuilder& builder, bool are_outputs);
  void parse_file_scope_asm();

  // expressions.cpp
  const Expr* parse_expression();
  const Expr* parse_assignment();
  const Expr* parse_conditional();
  const Expr* parse_binary(const Expr* left, int lowest_precedence);
  const Expr* parse_cast();
  const Expr* parse_unary();
  const Expr* parse_measure();
  const Expr* parse_postfix(const Expr* operand);
  const Expr* parse_primary();
  const Expr* parse_name();
  Location parse_arguments(ScratchList<const Expr*>& arguments);
  const Expr* parse_string();
  std::string_view parse_text();
  struct IntegerValue {
    UInt128 value;
    const Type* type;
  };
  std::optional<IntegerValue> parse_integer_constant();
  bool accept_lone_number(uint32_t& value);

  // special_forms.cpp: expressions that take types
  const Expr* parse_keyword_expression();
  const Expr* parse_generic_selection();
  const Expr* parse_choose_expr();
  const Expr* parse_bit_cast();
  const Expr* parse_offsetof();
  const Expr* parse_types_compatible();
  const Expr* parse_va_arg();
  const Expr* parse_unevaluated_if(bool is_unevaluated);

  preprocess::Preprocessor& preprocessor_;
  Context& context_;
  Token token_;
  Token previous_;

  bool has_reported_end_ = false;
  bool is_in_association_ = false;  // where a colon ends a type name, in _Generic
  Location last_else_;              // of the `if` statement that ended last
  unsigned nesting_ = 0;
  unsigned open_braces_ = 0;

  std::vector<Derivation> derivation_stack_;
  std::vector<Attribute> attribute_stack_;
  std::vector<const Type*> type_stack_;
  std::vector<Variable*> parameter_stack_;
  std::vector<const Expr*> argument_stack_;
  std::vector<If::Arm> arm_stack_;
  std::vector<Token> string_tokens_;

  struct PushedPack {
    Name label;
    uint32_t alignment;
  };
  struct AttributeGroup {
    Name space;
    Location location;
    std::vector<std::pair<Attributes, Subjects>> entries;
  };
  uint32_t pack_ = 0;
  std::vector<PushedPack> pushed_packs_;
  std::vector<AttributeGroup> pushed_attributes_;
  Subjects pushed_subjects_ = 0;  // of all attributes that were ever pushed
  Unroll pending_unroll_;
};

}  // namespace osmia::syntax
