#include "assembler/operands.h"

#include "isa/encoding.h"
#include "support/bits.h"

namespace osmia::assembler {
namespace {

using object::RelocationKind;
using object::SymbolId;

constexpr Error<> not_constant{"expected a constant"};
constexpr Error<uint64_t> no_earlier_label{"no earlier label '{}'"};
constexpr Error<uint64_t> no_later_label{"no later label '{}'"};
constexpr Error<std::string_view> already_a_label{"symbol '{}' is already defined"};
constexpr Error<> unresolved{
    "expression is neither a constant nor a distance from one symbol that a relocation can give"};
constexpr Error<> unresolved_assignment{"assigned value is undefined, or depends on itself"};
constexpr Error<std::string_view> undefined_temporary{"undefined temporary symbol '{}'"};
constexpr Error<std::string_view> address_does_not_fit{
    "the address of '{}' does not fit here; load it with 'rN = symbol ll'"};
constexpr Error<int64_t> out_of_range{"value {} is out of range"};

// How long a chain of assignments may be if each names the following one.
constexpr unsigned max_assignment_passes = 100;

struct FieldLayout {
  unsigned offset;
  unsigned size;
};

FieldLayout layout_of(Field field) {
  switch (field) {
    case Field::data8: return {0, 1};
    case Field::data16: return {0, 2};
    case Field::data32: return {0, 4};
    case Field::offset: return {isa::offset_field, 2};
    case Field::imm32:
    case Field::callee: return {isa::imm_field, 4};
    case Field::data64:
    case Field::imm64:
    case Field::size: break;
  }
  return {0, 8};
}

std::optional<RelocationKind> relocation_for(Field field) {
  switch (field) {
    case Field::data32: return RelocationKind::data32;
    case Field::data64: return RelocationKind::data64;
    case Field::imm64: return RelocationKind::ld_imm64;
    case Field::callee: return RelocationKind::call;
    default: return std::nullopt;
  }
}

}  // namespace

bool fits(Field field, int64_t number) {
  const unsigned bits = 8 * layout_of(field).size;
  const bool fits_unsigned = static_cast<uint64_t>(number) <= low_bits(bits);
  return fits_signed(number, bits) || (fits_unsigned && field != Field::offset);
}

int64_t Operands::parse_constant(Statement& statement) {
  const Token& start = statement.peek();
  const std::optional<Value> value = parse(statement).evaluate(object());
  if (!value || value->symbol) fail(start, not_constant);
  return value->number;
}

SymbolId Operands::here() {
  const SymbolId symbol = streamer_.temporary_symbol();
  streamer_.define(symbol);
  return symbol;
}

SymbolId Operands::numbered(const Token& reference, uint64_t number, bool is_forward) {
  NumberedLabel& label = numbered_[number];
  if (!is_forward) {
    if (!label.previous) fail(reference, no_earlier_label, number);
    return label.previous;
  }
  if (!label.next) label = {label.previous, streamer_.temporary_symbol(), location_};
  return label.next;
}

void Operands::define_numbered(uint64_t number) {
  NumberedLabel& label = numbered_[number];
  label = {label.next ? label.next : streamer_.temporary_symbol()};
  streamer_.define(label.previous);
}

bool Operands::try_assign(SymbolId id, const Expression& expression) {
  const std::optional<Value> value = expression.evaluate(object());
  if (!value || (value->symbol && !object().symbols[value->symbol].section)) return false;
  object::Symbol& symbol = streamer_.object().symbols[id];
  if (!value->symbol) {
    symbol.is_absolute = !symbol.section;
    if (symbol.is_absolute) symbol.value = value->number;
    return symbol.is_absolute;
  }
  streamer_.define_at(id, value->symbol, value->number);
  if (const object::Symbol& base = object().symbols[value->symbol]; expression.plain_symbol()) {
    if (symbol.kind == object::SymbolKind::none) symbol.kind = base.kind;
    if (symbol.size == 0) symbol.size = base.size;
  }
  return true;
}

void Operands::assign(const Token& at, SymbolId id, Expression value) {
  object::Symbol& symbol = streamer_.object().symbols[id];
  if (symbol.section) fail(at, already_a_label, symbol.name);
  symbol.is_absolute = false;
  if (!try_assign(id, value)) assignments_.push_back({id, std::move(value), location_});
}

SymbolId Operands::symbol_for(const Token& at, Expression value) {
  if (const SymbolId symbol = value.plain_symbol()) return symbol;
  const SymbolId symbol = streamer_.temporary_symbol();
  assign(at, symbol, std::move(value));
  return symbol;
}

void Operands::defer(Field field, Expression value, SymbolId owner) {
  fields_.push_back({owner ? owner : here(), std::move(value), location_, field});
}

// The name of a section stands for its start, unless it was declared as a symbol.
void Operands::bind_section_names() {
  for (const object::SectionId section : object().sections.ids()) {
    const SymbolId id = streamer_.symbol(object().sections[section].name);
    object::Symbol& symbol = streamer_.object().symbols[id];
    const bool is_declared = symbol.is_listed || symbol.binding != object::Binding::local ||
                             !symbol.name.starts_with('.');
    if (!symbol.is_defined() && !is_declared) symbol = {.section = section};
  }
}

void Operands::finish_assignments() {
  for (unsigned pass = 0; pass < max_assignment_passes; ++pass) {
    const auto is_done = [&](const Deferred& assignment) {
      streamer_.set_location(assignment.location);
      return try_assign(assignment.symbol, assignment.value);
    };
    if (std::erase_if(assignments_, is_done) == 0) break;
  }
  for (const Deferred& left : assignments_)
    diagnostics_.report(left.location, unresolved_assignment);
}

void Operands::relocate(const Deferred& deferred, Value value) {
  const object::Symbol& target = object().symbols[value.symbol];
  const std::optional<RelocationKind> kind = relocation_for(deferred.field);
  if (target.is_temporary() && !target.is_defined()) {
    if (!target.name.empty())
      diagnostics_.report(deferred.location, undefined_temporary, target.name);
    return;
  }
  if (!kind) {
    diagnostics_.report(deferred.location, address_does_not_fit, target.name);
    return;
  }
  const object::Symbol& place = object().symbols[deferred.symbol];
  object::Section& section = streamer_.object().sections[place.section];
  section.relocations.push_back({place.value, value.symbol, *kind, value.number});
  if (*kind == RelocationKind::call) {
    std::string call;
    isa::encode(isa::call_relative(0), object().order, call);
    section.bytes.replace(place.value, call.size(), call);
  }
}

void Operands::fill(const Deferred& deferred) {
  const std::optional<Value> value = deferred.value.evaluate(object());
  if (!value) {
    diagnostics_.report(deferred.location, unresolved);
    return;
  }
  if (value->symbol) return relocate(deferred, *value);
  const int64_t number = value->number;
  if (!fits(deferred.field, number)) diagnostics_.report(deferred.location, out_of_range, number);

  object::Symbol& place = streamer_.object().symbols[deferred.symbol];
  if (deferred.field == Field::size) {
    place.size = number;
    return;
  }
  char* start = &streamer_.object().sections[place.section].bytes[place.value];
  const ByteOrder order = object().order;
  if (deferred.field == Field::imm64) {
    order.store(start + isa::imm_field, number, 4);
    order.store(start + isa::slot_size + isa::imm_field, number >> 32, 4);
  } else {
    const auto [offset, size] = layout_of(deferred.field);
    order.store(start + offset, number, size);
  }
}

void Operands::finish() {
  for (const auto& [number, label] : numbered_) {
    if (label.next) diagnostics_.report(label.first_use_of_next, no_later_label, number);
  }
  bind_section_names();
  finish_assignments();
  for (const Deferred& field : fields_) fill(field);
}

}  // namespace osmia::assembler
