#include "assembler/streamer.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "assembler/branches.h"
#include "assembler/statement.h"
#include "assembler/text_assembler.h"
#include "isa/encoding.h"
#include "support/bits.h"
#include "support/fatal.h"

namespace osmia::assembler {
namespace {

using isa::slot_size;
using object::RelocationKind;
using object::SectionId;
using object::SymbolId;

constexpr Error<std::string_view> redefined_symbol{"symbol '{}' is already defined"};
constexpr Error<std::string_view> undefined_label{"jump to undefined label '{}'"};
constexpr Error<std::string_view> label_elsewhere{"jump to '{}', which is in another section"};
constexpr Error<std::string_view> label_misaligned{"jump to '{}', which is inside an instruction"};
constexpr Error<> jump_too_far{"jump is too far for 16 bits; 'gotol' reaches further"};
constexpr Error<> section_left_changed{"inline assembly must return to its function's section"};

// With one for the relocations of each, they fit ELF's 16-bit section numbers.
constexpr std::size_t max_sections = 32'000;
constexpr uint64_t max_data_bytes = uint64_t{1} << 28;
constexpr uint64_t max_section_size = UINT32_MAX;
constexpr uint32_t unbound = UINT32_MAX;

template <class Id>
using NameMap = boost::unordered_flat_map<std::string, Id, std::hash<std::string>>;

struct LabelJump {
  uint32_t offset;
  Label target;
};

struct SymbolJump {
  SectionId section;
  uint32_t offset;
  SymbolId target;
  Location location;
};

struct NamedLabel {
  Label label;
  SymbolId symbol;
};

// What is known about the function that is being emitted. Offsets are in its section.
struct OpenFunction {
  SymbolId symbol;
  SectionId section;
  Location location;
  uint32_t start = 0;
  std::size_t first_symbol_jump = 0;
  IdVector<Label, uint32_t> labels;
  std::vector<LabelJump> jumps;
  std::vector<NamedLabel> named_labels;
  std::vector<TextRange> texts;  // from the function's start
  std::vector<SymbolId> inner_symbols;
};

int64_t slots_between(int64_t jump, int64_t target) { return (target - jump) / slot_size - 1; }

bool has_prefix(std::string_view section, std::string_view prefix) {
  return section.starts_with(prefix) &&
         (section.size() == prefix.size() || section[prefix.size()] == '.');
}

// The records of a function are the last of their section.
template <class Records>
void displace(Records& records, uint32_t start, const Displacement& displacement) {
  for (auto record = records.rbegin(); record != records.rend(); ++record) {
    if (record->offset < start) break;
    record->offset = start + displacement(record->offset - start);
  }
}

}  // namespace

struct Streamer::State {
  object::Object& object;
  const target::Target target;
  Diagnostics& diagnostics;
  NameMap<SectionId> section_ids;
  NameMap<SymbolId> symbol_ids;
  SectionId current;
  Location location;
  OpenFunction function;
  std::vector<SymbolJump> symbol_jumps;
  uint64_t data_bytes = 0;
  uint32_t label_names = 0;
  std::unique_ptr<TextAssembler> text;

  object::Section& section() { return object.sections[current]; }
  uint32_t offset() { return section().bytes.size(); }

  void place(SymbolId id, SectionId section, uint64_t value) {
    object::Symbol& symbol = object.symbols[id];
    if (symbol.is_defined()) {
      diagnostics.report(location, redefined_symbol, symbol.name);
      return;
    }
    symbol.section = section;
    symbol.value = value;
    if (section == function.section && value >= function.start)
      function.inner_symbols.push_back(id);
  }

  std::vector<Jump> take_jumps();
  void resolve_jumps();
  void resolve(const SymbolJump& jump);
};

// Jumps of asm text to places outside the function stay open until the end.
std::vector<Jump> Streamer::State::take_jumps() {
  std::vector<Jump> jumps;
  jumps.reserve(function.jumps.size());
  const uint32_t start = function.start;
  for (const auto [offset, label] : function.jumps) {
    invariant(function.labels[label] != unbound, "every label that is jumped to is bound");
    jumps.push_back({offset - start, function.labels[label] - start});
  }
  const auto take = [&](const SymbolJump& jump) {
    const object::Symbol& label = object.symbols[jump.target];
    if (jump.section != function.section || label.section != function.section) return false;
    if (label.value < start || label.value > offset()) return false;
    if ((label.value - jump.offset) % slot_size != 0) return false;
    jumps.push_back({jump.offset - start, static_cast<uint32_t>(label.value - start), true});
    return true;
  };
  const auto first = symbol_jumps.begin() + function.first_symbol_jump;
  symbol_jumps.erase(std::remove_if(first, symbol_jumps.end(), take), symbol_jumps.end());
  return jumps;
}

void Streamer::State::resolve_jumps() {
  const std::vector<Jump> jumps = take_jumps();
  const uint32_t start = function.start;
  object::Section& code = section();
  if (offset() - start <= comfortable_reach * slot_size) {
    for (const Jump& jump : jumps) {
      patch_jump(&code.bytes[start + jump.offset], slots_between(jump.offset, jump.target),
                 object.order);
    }
    return;
  }

  std::string body = code.bytes.substr(start);
  const Displacement moved = route_jumps(body, jumps, function.texts, target, function.location);
  code.bytes.resize(start);
  code.bytes += body;
  displace(code.relocations, start, moved);
  displace(code.lines, start, moved);
  displace(code.core_records, start, moved);
  for (const SymbolId symbol : function.inner_symbols) {
    uint64_t& value = object.symbols[symbol].value;
    value = start + moved(value - start);
  }
  for (SymbolJump& jump : std::span(symbol_jumps).subspan(function.first_symbol_jump)) {
    if (jump.section == current) jump.offset = start + moved(jump.offset - start);
  }
}

void Streamer::State::resolve(const SymbolJump& jump) {
  const object::Symbol& label = object.symbols[jump.target];
  const int64_t distance =
      label.is_absolute ? label.value : slots_between(jump.offset, label.value);
  if (!label.is_defined()) {
    if (!label.name.empty()) diagnostics.report(jump.location, undefined_label, label.name);
  } else if (label.section && label.section != jump.section) {
    diagnostics.report(jump.location, label_elsewhere, label.name);
  } else if (label.section && (label.value - jump.offset) % slot_size != 0) {
    diagnostics.report(jump.location, label_misaligned, label.name);
  } else if (!patch_jump(&object.sections[jump.section].bytes[jump.offset], distance,
                         object.order)) {
    diagnostics.report(jump.location, jump_too_far);
  }
}

Streamer::Streamer(object::Object& object, const target::Target& target, Diagnostics& diagnostics)
    : state_(new State{object, target, diagnostics}) {
  object.order = {target.big_endian};
}

Streamer::~Streamer() = default;

void Streamer::begin_function(SymbolId function, SectionId section, Location location) {
  State& state = *state_;
  invariant(!state.function.symbol, "functions do not nest");
  state.location = location;
  switch_to(section);
  align(slot_size);
  define(function);
  state.object.symbols[function].kind = object::SymbolKind::function;
  state.function.symbol = function;
  state.function.section = section;
  state.function.location = location;
  state.function.start = state.offset();
  state.function.first_symbol_jump = state.symbol_jumps.size();
  state.section().lines.push_back({state.offset(), location});
}

void Streamer::end_function() {
  State& state = *state_;
  OpenFunction& function = state.function;
  for (const auto [label, symbol] : function.named_labels) {
    if (function.labels[label] != unbound)
      state.place(symbol, state.current, function.labels[label]);
  }
  state.resolve_jumps();

  object::Section& section = state.section();
  if (section.lines.back().offset == state.offset()) section.lines.pop_back();
  state.object.symbols[function.symbol].size = state.offset() - function.start;
  if (state.offset() > function.start) section.functions.push_back(function.symbol);
  function = {};
  state.current = {};
}

Label Streamer::new_label() { return state_->function.labels.add(unbound); }

void Streamer::bind(Label label) { state_->function.labels[label] = state_->offset(); }

void Streamer::set_location(Location location) {
  State& state = *state_;
  if (!location || location == state.location) return;
  state.location = location;
  if (!state.function.symbol) return;
  std::vector<object::LineRecord>& lines = state.section().lines;
  if (lines.back().offset == state.offset()) lines.pop_back();
  lines.push_back({state.offset(), location});
}

void Streamer::emit(const isa::Instruction& instruction) {
  isa::encode(instruction, state_->object.order, state_->section().bytes);
}

void Streamer::emit(const isa::Instruction& instruction, const types::CoreRelocation& relocation) {
  state_->section().core_records.push_back({state_->offset(), relocation});
  emit(instruction);
}

void Streamer::emit_jump(const isa::Instruction& instruction, Label target) {
  state_->function.jumps.push_back({state_->offset(), target});
  emit(instruction);
}

void Streamer::emit_jump(const isa::Instruction& instruction, SymbolId target, Location location) {
  state_->symbol_jumps.push_back({state_->current, state_->offset(), target, location});
  emit(instruction);
}

void Streamer::emit_call(SymbolId callee) {
  state_->section().relocations.push_back({state_->offset(), callee, RelocationKind::call});
  emit(isa::call_relative(0));
}

void Streamer::emit_address(isa::Reg dst, SymbolId symbol, int64_t offset) {
  state_->section().relocations.push_back(
      {state_->offset(), symbol, RelocationKind::ld_imm64, offset});
  emit(isa::ld_imm64(dst, 0));
}

bool Streamer::can_add_offset(SymbolId id) const {
  const object::Symbol& symbol = object().symbols[id];
  if (!symbol.section || !object::is_private(symbol)) return false;
  const object::Section& section = object().sections[symbol.section];
  return !section.is_code() && section.name != ".maps" && section.name != "maps";
}

object::Object& Streamer::object() const { return state_->object; }

SectionId Streamer::section(std::string_view name, object::SectionAttributes attributes) {
  auto& sections = object().sections;
  const auto [found, is_new] = state_->section_ids.try_emplace(std::string(name), sections.size());
  if (!is_new) {
    sections[found->second].attributes.flags |= attributes.flags;
    return found->second;
  }
  if (sections.size() >= max_sections) {
    throw Fatal(state_->location, format("an object has at most {} sections", max_sections));
  }
  return sections.add({std::string(name), attributes});
}

object::SectionAttributes Streamer::usual_attributes(std::string_view section_name) {
  using namespace object::section_flag;
  if (has_prefix(section_name, ".text")) return {allocate | execute};
  if (has_prefix(section_name, ".data")) return {allocate | write};
  if (has_prefix(section_name, ".rodata")) return {allocate};
  if (has_prefix(section_name, ".bss")) return {allocate | write, object::SectionType::zeros};
  if (has_prefix(section_name, ".note")) return {0, object::SectionType::note};
  return {};
}

SymbolId Streamer::symbol(std::string_view name) {
  auto& symbols = object().symbols;
  const auto [found, is_new] = state_->symbol_ids.try_emplace(std::string(name), symbols.size());
  if (is_new) symbols.add({std::string(name)});
  return found->second;
}

SymbolId Streamer::temporary_symbol() { return object().symbols.add({}); }

void Streamer::switch_to(SectionId section) { state_->current = section; }

SectionId Streamer::current_section() {
  if (!state_->current) switch_to(section(".text", usual_attributes(".text")));
  return state_->current;
}

SectionId Streamer::chosen_section() const { return state_->current; }

void Streamer::define(SymbolId symbol) {
  const SectionId section = current_section();
  state_->place(symbol, section, object().sections[section].size());
}

void Streamer::define_at(SymbolId symbol, SymbolId base, int64_t distance) {
  const object::Symbol& known = object().symbols[base];
  state_->place(symbol, known.section, known.value + distance);
}

void Streamer::align(uint64_t alignment, char fill) {
  object::Section& section = object().sections[current_section()];
  section.alignment = std::max(section.alignment, alignment);
  emit_bytes({&fill, 1}, align_up(section.size(), alignment) - section.size());
}

void Streamer::emit_bytes(std::string_view bytes, uint64_t copies) {
  State& state = *state_;
  object::Section& section = object().sections[current_section()];
  if (bytes.empty() || copies == 0) return;
  const uint64_t limit = section.has_contents() ? max_data_bytes : max_section_size;
  uint64_t& used = section.has_contents() ? state.data_bytes : section.zeros;
  if (copies > (limit - used) / bytes.size()) {
    throw Fatal(state.location,
                format("section '{}' is too large: the limit is {} bytes", section.name, limit));
  }
  used += copies * bytes.size();
  if (!section.has_contents()) {
    if (bytes.find_first_not_of('\0') == std::string_view::npos) return;
    throw Fatal(state.location, format("section '{}' can hold only zeros", section.name));
  }
  if (bytes.size() == 1) {
    section.bytes.append(copies, bytes[0]);
    return;
  }
  for (uint64_t i = 0; i < copies; ++i) section.bytes += bytes;
}

void Streamer::assemble(std::string_view text, Location location) {
  if (text.empty()) return;
  State& state = *state_;
  OpenFunction& function = state.function;
  set_location(location);
  const uint32_t start = function.symbol ? state.offset() : 0;
  if (!state.text) state.text = std::make_unique<TextAssembler>(*this, state.diagnostics);
  state.text->assemble({text, location, false});
  if (!function.symbol) return;

  if (state.current != function.section) {
    state.diagnostics.report(location, section_left_changed);
    switch_to(function.section);
  }
  if (state.offset() > start) {
    function.texts.push_back({start - function.start, state.offset() - function.start});
  }
}

void Streamer::assemble_file(std::string_view text, Location start) {
  State& state = *state_;
  if (!state.text) state.text = std::make_unique<TextAssembler>(*this, state.diagnostics);
  state.text->assemble({text, start, true});
}

std::string Streamer::text_of(Label label) {
  std::string name = format(".Lgoto.{}", state_->label_names++);
  state_->function.named_labels.push_back({label, symbol(name)});
  return name;
}

std::string Streamer::text_of(SymbolId symbol) const {
  return spell_symbol(object().symbols[symbol].name);
}

void Streamer::finish() {
  State& state = *state_;
  if (state.text) state.text->finish();
  for (const SymbolJump& jump : state.symbol_jumps) state.resolve(jump);
  const auto by_offset = [](const auto& a, const auto& b) { return a.offset < b.offset; };
  for (object::Section& section : object().sections) {
    auto& relocations = section.relocations;
    if (std::is_sorted(relocations.begin(), relocations.end(), by_offset)) continue;
    std::sort(relocations.begin(), relocations.end(), by_offset);
  }
}

}  // namespace osmia::assembler
