#include "assembler/directives.h"

#include <algorithm>
#include <bit>

#include "assembler/section_syntax.h"
#include "isa/encoding.h"

namespace osmia::assembler {
namespace {

using object::Binding;
using object::Symbol;
using object::SymbolId;
using object::Visibility;

constexpr Error<std::string_view> unknown_directive{"unknown or unsupported directive '{}'"};
constexpr Error<char> unknown_flag{"unknown or unsupported section flag '{}'"};
constexpr Error<std::string_view> unknown_type{"unknown or unsupported type '{}'"};
constexpr Error<std::string_view> nothing_to_return_to{"'{}' has no section to return to"};
constexpr Error<> expected_section_name{"expected a section name"};
constexpr Error<std::string_view> only_zeros{"section '{}' can hold only zeros"};
constexpr Error<std::string_view> already_defined{"symbol '{}' is already defined"};
constexpr Error<int64_t> out_of_range{"value {} is out of range"};
constexpr Error<> bad_alignment{"alignment must be a power of two, at most 2^28"};
constexpr Error<> bad_origin{"'.org' needs a later place in the current section"};
constexpr Error<std::string> user_error{"{}"};
constexpr Warning<std::string> user_warning{"inline-asm", "{}"};

constexpr int64_t max_alignment_log2 = 28;

template <class Parse>
void for_each_item(Statement& statement, Parse parse) {
  if (statement.at_end()) return;
  do parse();
  while (statement.accept(','));
}

// A type is written as @name, %name, "name" or name.
std::string take_type_name(Statement& statement) {
  if (!statement.accept('@')) statement.accept('%');
  return statement.take_name();
}

uint32_t take_section_flags(Statement& statement) {
  const Token& token = statement.peek();
  uint32_t flags = 0;
  for (const char letter : statement.take_string()) {
    const auto* found = std::find_if(std::begin(flag_letters), std::end(flag_letters),
                                     [&](FlagLetter known) { return known.letter == letter; });
    if (found == std::end(flag_letters)) fail(token, unknown_flag, letter);
    flags |= found->flag;
  }
  return flags;
}

object::SectionType take_section_type(Statement& statement) {
  const Token& token = statement.peek();
  const std::string name = take_type_name(statement);
  for (const TypeName& known : section_type_names) {
    if (known.name == name) return known.type;
  }
  fail(token, unknown_type, name);
}

}  // namespace

void Directives::run(std::string_view name, Statement& statement) {
  const Token& directive = statement.take();
  if (!run_data(name, statement) && !run_symbol(name, statement) && !run_section(name, statement) &&
      !run_other(name, statement)) {
    fail(directive, unknown_directive, directive.text);
  }
  statement.expect_end();
}

object::Section& Directives::section() {
  const object::SectionId current = streamer_.current_section();
  return streamer_.object().sections[current];
}

void Directives::require_contents(const Token& at) {
  if (!section().has_contents()) fail(at, only_zeros, section().name);
}

bool Directives::run_section(std::string_view name, Statement& statement) {
  if (name == ".text" || name == ".data" || name == ".bss" || name == ".rodata") {
    enter(streamer_.section(name, Streamer::usual_attributes(name)));
  } else if (name == ".section") {
    enter(parse_section(statement));
  } else if (name == ".pushsection") {
    pushed_.emplace_back(streamer_.chosen_section(), previous_);
    enter(parse_section(statement));
  } else if (name == ".popsection") {
    if (pushed_.empty()) fail(statement.peek(), nothing_to_return_to, name);
    streamer_.switch_to(pushed_.back().first);
    previous_ = pushed_.back().second;
    pushed_.pop_back();
  } else if (name == ".previous") {
    enter(previous_);
  } else {
    return false;
  }
  return true;
}

void Directives::enter(object::SectionId section) {
  previous_ = streamer_.chosen_section();
  streamer_.switch_to(section);
}

object::SectionId Directives::parse_section(Statement& statement) {
  const Token& first = statement.peek();
  const std::string name = first.kind == Token::Kind::string
                               ? statement.take_name()
                               : std::string(statement.take_text(','));
  if (name.empty()) fail(first, expected_section_name);
  object::SectionAttributes attributes = Streamer::usual_attributes(name);
  if (statement.accept(',')) attributes.flags = take_section_flags(statement);
  if (statement.accept(',')) attributes.type = take_section_type(statement);
  if (statement.accept(',')) attributes.entry_size = parse_count(statement);
  return streamer_.section(name, attributes);
}

SymbolId Directives::parse_symbol(Statement& statement) {
  return streamer_.symbol(statement.take_name());
}

template <class Change>
void Directives::change_symbols(Statement& statement, Change change) {
  for_each_item(statement, [&] {
    const SymbolId symbol = parse_symbol(statement);
    change(streamer_.object().symbols[symbol]);
  });
}

bool Directives::run_symbol(std::string_view name, Statement& statement) {
  const auto export_as = [&](Binding binding) {
    change_symbols(statement, [&](Symbol& symbol) {
      symbol.binding = std::max(symbol.binding, binding);
      symbol.is_listed = true;
    });
  };
  const auto show_as = [&](Visibility visibility) {
    change_symbols(statement, [&](Symbol& symbol) { symbol.visibility = visibility; });
  };
  if (name == ".globl" || name == ".global") {
    export_as(Binding::global);
  } else if (name == ".weak") {
    export_as(Binding::weak);
  } else if (name == ".local") {
    for_each_item(statement, [&] { declared_local_.insert(parse_symbol(statement)); });
  } else if (name == ".hidden") {
    show_as(Visibility::hidden);
  } else if (name == ".internal") {
    show_as(Visibility::internal);
  } else if (name == ".protected") {
    show_as(Visibility::protect);
  } else if (name == ".type") {
    set_kind(statement);
  } else if (name == ".size") {
    const SymbolId symbol = parse_symbol(statement);
    statement.expect(',');
    operands_.defer(Field::size, operands_.parse(statement), symbol);
  } else if (name == ".set" || name == ".equ" || name == ".equiv") {
    assign(statement, name == ".equiv");
  } else if (name == ".comm" || name == ".lcomm") {
    reserve_common(statement, name == ".lcomm");
  } else {
    return false;
  }
  return true;
}

void Directives::set_kind(Statement& statement) {
  const SymbolId symbol = parse_symbol(statement);
  statement.accept(',');
  const Token& token = statement.peek();
  const std::string name = take_type_name(statement);
  object::SymbolKind& kind = streamer_.object().symbols[symbol].kind;
  if (name == "function" || name == "STT_FUNC") {
    kind = object::SymbolKind::function;
  } else if (name == "object" || name == "STT_OBJECT") {
    kind = object::SymbolKind::variable;
  } else if (name != "notype" && name != "STT_NOTYPE") {
    fail(token, unknown_type, name);
  }
}

void Directives::assign(Statement& statement, bool must_be_new) {
  const Token& name = statement.peek();
  const SymbolId symbol = parse_symbol(statement);
  if (must_be_new && operands_.object().symbols[symbol].is_defined()) {
    fail(name, already_defined, name.text);
  }
  statement.expect(',');
  operands_.assign(name, symbol, operands_.parse(statement));
}

// Loaders know no COMMON symbols, so these go into .bss.
void Directives::reserve_common(Statement& statement, bool is_local) {
  const SymbolId id = parse_symbol(statement);
  statement.expect(',');
  const uint64_t size = parse_count(statement);
  const uint64_t alignment = statement.accept(',') ? parse_alignment(statement, false) : 1;
  const object::SectionId outer = streamer_.chosen_section();
  streamer_.switch_to(streamer_.section(".bss", Streamer::usual_attributes(".bss")));
  streamer_.align(alignment);
  streamer_.define(id);
  streamer_.emit_zeros(size);
  streamer_.switch_to(outer);
  Symbol& symbol = streamer_.object().symbols[id];
  symbol.kind = object::SymbolKind::variable;
  symbol.size = size;
  if (!is_local && !declared_local_.contains(id)) symbol.binding = Binding::global;
}

bool Directives::run_data(std::string_view name, Statement& statement) {
  if (name == ".long" || name == ".4byte" || name == ".int") {
    emit_numbers(statement, Field::data32, 4);
  } else if (name == ".byte") {
    emit_numbers(statement, Field::data8, 1);
  } else if (name == ".short" || name == ".2byte" || name == ".hword" || name == ".value") {
    emit_numbers(statement, Field::data16, 2);
  } else if (name == ".quad" || name == ".8byte") {
    emit_numbers(statement, Field::data64, 8);
  } else if (name == ".ascii" || name == ".asciz" || name == ".string") {
    emit_strings(statement, name != ".ascii");
  } else if (name == ".uleb128" || name == ".sleb128") {
    emit_leb128(statement, name == ".sleb128");
  } else if (name == ".zero" || name == ".space" || name == ".skip") {
    skip(statement, parse_count(statement));
  } else if (name == ".fill") {
    fill(statement);
  } else if (name == ".org") {
    advance_to(statement);
  } else if (name == ".align" || name == ".balign" || name == ".p2align") {
    align(statement, name == ".p2align");
  } else {
    return false;
  }
  return true;
}

uint64_t Directives::parse_count(Statement& statement) {
  const Token& token = statement.peek();
  const int64_t count = operands_.parse_constant(statement);
  if (count < 0) fail(token, out_of_range, count);
  return count;
}

uint64_t Directives::parse_alignment(Statement& statement, bool is_exponent) {
  const Token& token = statement.peek();
  const uint64_t value = parse_count(statement);
  const uint64_t exponent = is_exponent ? value : std::bit_width(value >> 1);
  if (exponent > max_alignment_log2 || (!is_exponent && (value & (value - 1)) != 0)) {
    fail(token, bad_alignment);
  }
  return uint64_t{1} << exponent;
}

void Directives::emit_numbers(Statement& statement, Field field, unsigned size) {
  for_each_item(statement, [&] {
    const Token& token = statement.peek();
    Expression value = operands_.parse(statement);
    const std::optional<int64_t> number = value.constant();
    if (!number) {
      require_contents(token);
      operands_.defer(field, std::move(value));
    } else if (!fits(field, *number)) {
      fail(token, out_of_range, *number);
    }
    char bytes[8];
    streamer_.object().order.store(bytes, number.value_or(0), size);
    streamer_.emit_bytes({bytes, size});
  });
}

void Directives::emit_strings(Statement& statement, bool is_terminated) {
  for_each_item(statement, [&] {
    do streamer_.emit_bytes(statement.take_string());
    while (statement.peek().kind == Token::Kind::string);
    streamer_.emit_zeros(is_terminated);
  });
}

void Directives::emit_leb128(Statement& statement, bool is_signed) {
  for_each_item(statement, [&] {
    int64_t rest = operands_.parse_constant(statement);
    for (bool has_more = true; has_more;) {
      const int64_t low = rest & 0x7f;
      rest = is_signed ? rest >> 7 : static_cast<int64_t>(static_cast<uint64_t>(rest) >> 7);
      has_more = rest != (is_signed && (low & 0x40) ? -1 : 0);
      const auto byte = static_cast<char>(low | has_more << 7);
      streamer_.emit_bytes({&byte, 1});
    }
  });
}

// As in GNU as, only the first four bytes of an item hold its value.
void Directives::fill(Statement& statement) {
  const uint64_t count = parse_count(statement);
  const uint64_t size = statement.accept(',') ? std::min<uint64_t>(parse_count(statement), 8) : 1;
  const int64_t value = statement.accept(',') ? operands_.parse_constant(statement) : 0;
  char item[8] = {};
  if (size > 0) streamer_.object().order.store(item, value, std::min<uint64_t>(size, 4));
  streamer_.emit_bytes({item, size}, count);
}

void Directives::skip(Statement& statement, uint64_t count) {
  const auto fill =
      static_cast<char>(statement.accept(',') ? operands_.parse_constant(statement) : 0);
  streamer_.emit_bytes({&fill, 1}, count);
}

void Directives::advance_to(Statement& statement) {
  const Token& token = statement.peek();
  const std::optional<Value> value = operands_.parse(statement).evaluate(operands_.object());
  if (!value) fail(token, bad_origin);
  uint64_t offset = value->number;
  if (value->symbol) {
    const Symbol& base = operands_.object().symbols[value->symbol];
    if (base.section != streamer_.current_section()) fail(token, bad_origin);
    offset += base.value;
  }
  if (offset < section().size()) fail(token, bad_origin);
  skip(statement, offset - section().size());
}

// Code is padded with jumps to the next instruction.
void Directives::align(Statement& statement, bool is_exponent) {
  const uint64_t alignment = parse_alignment(statement, is_exponent);
  std::optional<char> fill;
  if (statement.accept(',') && !statement.peek().is(','))
    fill = operands_.parse_constant(statement);
  const uint64_t limit = statement.accept(',') ? parse_count(statement) : alignment;
  const uint64_t padding = -section().size() & (alignment - 1);
  if (padding > limit) return;
  if (!fill && section().is_code() && padding % isa::slot_size == 0) {
    std::string no_operation;
    isa::encode(isa::jump(), streamer_.object().order, no_operation);
    streamer_.emit_bytes(no_operation, padding / isa::slot_size);
  }
  streamer_.align(alignment, fill.value_or(0));
}

bool Directives::run_other(std::string_view name, Statement& statement) {
  const auto message = [&] {
    return statement.at_end() ? format("{} directive", name) : statement.take_string();
  };
  if (name == ".error" || name == ".err") {
    const Token& at = statement.peek();
    fail(at, user_error, message());
  } else if (name == ".warning") {
    diagnostics_.report(operands_.location(), user_warning, message());
  } else if (name == ".file" && statement.peek().kind == Token::Kind::string) {
    streamer_.object().source_name = statement.take_string();
  } else if (name == ".file" || name == ".loc" || name == ".ident" || name.starts_with(".cfi_") ||
             name.starts_with(".addrsig")) {
    statement.take_text();  // DWARF's line and frame tables, and hints for a native linker
  } else {
    return false;
  }
  return true;
}

}  // namespace osmia::assembler
