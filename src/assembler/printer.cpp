#include "assembler/printer.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>

#include "assembler/section_syntax.h"
#include "assembler/statement.h"
#include "isa/encoding.h"
#include "isa/forms.h"
#include "support/bits.h"
#include "support/btf_format.h"

namespace osmia::assembler {
namespace {

using object::Relocation;
using object::RelocationKind;
using object::SectionId;
using object::Symbol;
using object::SymbolId;

constexpr std::size_t bytes_per_line = 16;
constexpr std::size_t max_comment_length = 100;

bool is_printable(char c) { return (c >= ' ' && c <= '~') || c == '\n' || c == '\t'; }

// Source text, made safe for one line of comment.
std::string as_comment(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  std::string comment(text.substr(0, max_comment_length));
  std::replace_if(comment.begin(), comment.end(), [](char c) { return c < ' ' || c > '~'; }, ' ');
  return comment;
}

void print_attributes(const Symbol& symbol, std::string_view name, std::string& out) {
  constexpr std::string_view visibilities[] = {"", ".internal", ".hidden", ".protected"};
  if (!object::is_private(symbol)) {
    const bool is_weak = symbol.binding == object::Binding::weak;
    out += format("\t{}\t{}\n", is_weak ? ".weak" : ".globl", name);
  }
  if (symbol.visibility != object::Visibility::normal) {
    out += format("\t{}\t{}\n", visibilities[static_cast<int>(symbol.visibility)], name);
  }
  if (symbol.kind != object::SymbolKind::none) {
    const bool is_function = symbol.kind == object::SymbolKind::function;
    out += format("\t.type\t{},@{}\n", name, is_function ? "function" : "object");
  }
  if (symbol.size != 0) out += format("\t.size\t{}, {}\n", name, symbol.size);
}

// An instruction that text can spell, and the place that it jumps to.
struct Decoded {
  const isa::Form* form = nullptr;
  isa::Instruction instruction;
  std::optional<uint64_t> target;

  uint64_t size() const { return instruction.slots() * isa::slot_size; }
};

// The names of symbols and labels in the text. Temporary symbols get new ones, which cannot clash.
class Names {
 public:
  explicit Names(const object::Object& object) : object_(object) {}

  std::string of(SymbolId id) const {
    const Symbol& symbol = object_.symbols[id];
    return symbol.is_temporary() ? format(".Ltmp{}", id.index()) : spell_symbol(symbol.name);
  }

  std::string of(const Relocation& relocation) const {
    if (relocation.addend == 0) return of(relocation.symbol);
    return format("{}{:+}", of(relocation.symbol), relocation.addend);
  }

 private:
  const object::Object& object_;
};

class SectionPrinter {
 public:
  SectionPrinter(const object::Object& object, SectionId id, std::span<const SymbolId> symbols,
                 const Sources& sources, std::string& out)
      : object_(object),
        id_(id),
        section_(object.sections[id]),
        names_(object),
        sources_(sources),
        out_(out),
        symbols_(symbols),
        relocations_(section_.relocations),
        lines_(section_.lines) {}

  void print() {
    print_heading();
    if (id_ == object_.btf) {
      print_btf();
    } else if (id_ == object_.btf_ext) {
      print_btf_ext();
    } else {
      if (section_.is_code()) find_labels();
      while (at_ < section_.size()) {
        print_symbols();
        if (!section_.is_code() || !print_instruction()) print_data();
      }
    }
    print_symbols(UINT64_MAX);
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> text, Args&&... args) {
    fmt::format_to(std::back_inserter(out_), text, std::forward<Args>(args)...);
    out_ += '\n';
  }

  uint64_t load(uint64_t offset, unsigned size) const {
    return object_.order.load(&section_.bytes[offset], size);
  }

  void print_heading() {
    const auto [flags, type, entry_size] = section_.attributes;
    std::string attributes = "\"";
    for (const auto [letter, flag] : flag_letters) {
      if (flags & flag) attributes += letter;
    }
    for (const TypeName& known : section_type_names) {
      if (known.type == type) attributes += format("\",@{}", known.name);
    }
    if (entry_size != 0) attributes += format(",{}", entry_size);
    line("\n\t.section\t{},{}", spell_symbol(section_.name), attributes);
    if (section_.alignment > 1) line("\t.p2align\t{}", std::countr_zero(section_.alignment));
  }

  // Defines the symbols up to here, or up to `limit`.
  void print_symbols(uint64_t limit = 0) {
    for (; !symbols_.empty(); symbols_ = symbols_.subspan(1)) {
      const Symbol& symbol = object_.symbols[symbols_[0]];
      if (symbol.value > std::max(at_, limit)) break;
      const std::string name = names_.of(symbols_[0]);
      if (symbol.kind == object::SymbolKind::function) out_ += '\n';
      if (!symbol.is_temporary()) print_attributes(symbol, name, out_);
      if (symbol.value == at_) {
        line("{}:", name);
      } else {
        line("\t.set\t{}, .{:+}", name, static_cast<int64_t>(symbol.value - at_));
      }
    }
  }

  const Relocation* relocation_here() {
    if (relocations_.empty() || relocations_[0].offset != at_) return nullptr;
    const Relocation* relocation = relocations_.data();
    relocations_ = relocations_.subspan(1);
    return relocation;
  }

  // The first relocation at or after `offset`.
  const Relocation* relocation_from(uint64_t offset) const {
    const auto found = std::partition_point(relocations_.begin(), relocations_.end(),
                                            [&](const Relocation& r) { return r.offset < offset; });
    return found == relocations_.end() ? nullptr : &*found;
  }

  Decoded decode(uint64_t offset) const {
    const auto instruction =
        isa::decode(std::string_view(section_.bytes).substr(offset), object_.order);
    if (!instruction) return {};
    Decoded decoded{nullptr, *instruction};
    const Relocation* next = relocation_from(offset);
    if (next && next->offset < offset + decoded.size()) {
      const bool is_call = next->kind == RelocationKind::call;
      if (next->offset != offset || !(is_call || next->kind == RelocationKind::ld_imm64)) return {};
      if (is_call) decoded.instruction = isa::call_helper(0);
    } else if (offset % isa::slot_size != 0) {
      return {};
    }
    decoded.form = isa::find_form(decoded.instruction);
    if (!decoded.form) return {};
    for (const isa::Operand operand : {isa::Operand::target, isa::Operand::far_target}) {
      if (decoded.form->operands.view().ends_with(static_cast<char>(operand))) {
        decoded.target = offset + (isa::get_operand(*instruction, operand) + 1) * isa::slot_size;
      }
    }
    return decoded;
  }

  // A jump gets a label if it leads to a whole instruction.
  void find_labels() {
    std::vector<bool> is_start(section_.bytes.size() / isa::slot_size);
    std::vector<uint64_t> targets;
    for (uint64_t offset = 0; offset + isa::slot_size <= section_.bytes.size();) {
      const Decoded decoded = decode(offset);
      is_start[offset / isa::slot_size] = decoded.form != nullptr;
      if (decoded.target) targets.push_back(*decoded.target);
      offset += decoded.size();
    }
    const bool is_regular = std::all_of(relocations_.begin(), relocations_.end(),
                                        [](auto& r) { return r.offset % isa::slot_size == 0; });
    for (const uint64_t target : targets) {
      const uint64_t slot = target / isa::slot_size;
      if (is_regular && slot < is_start.size() && is_start[slot]) labels_[target];
    }
    uint32_t count = 0;
    for (auto& [offset, name] : labels_) name = format(".LBB{}_{}", id_.index(), count++);
  }

  void print_source_line() {
    Location location;
    for (; !lines_.empty() && lines_[0].offset <= at_; lines_ = lines_.subspan(1)) {
      location = lines_[0].location;
    }
    if (!location) return;
    const Position position = sources_.position(location);
    if (position.line == shown_.line && position.file == shown_.file) return;
    shown_ = position;
    const std::string_view file = position.file.substr(position.file.rfind('/') + 1);
    line("\t# {}:{}: {}", as_comment(file), position.line, as_comment(position.line_text));
  }

  bool print_instruction() {
    if (!section_.has_contents()) return false;
    const Decoded decoded = decode(at_);
    if (!decoded.form) return false;
    if (const auto label = labels_.find(at_); label != labels_.end()) line("{}:", label->second);
    print_source_line();
    std::string reference;
    if (const Relocation* relocation = relocation_here()) {
      reference = names_.of(*relocation);
    } else if (decoded.target && labels_.contains(*decoded.target)) {
      reference = labels_[*decoded.target];
    }
    out_ += '\t';
    isa::print(*decoded.form, decoded.instruction, reference, out_);
    out_ += '\n';
    at_ += decoded.size();
    return true;
  }

  void print_data() {
    if (const Relocation* relocation = relocation_here()) {
      const bool is_wide = relocation->kind == RelocationKind::data64;
      line("\t{}\t{}", is_wide ? ".quad" : ".long", names_.of(*relocation));
      at_ += is_wide ? 8 : 4;
      return;
    }
    uint64_t end = section_.size();
    if (!symbols_.empty()) end = std::min(end, object_.symbols[symbols_[0]].value);
    if (!relocations_.empty()) end = std::min(end, relocations_[0].offset);
    if (!section_.has_contents()) {
      line("\t.zero\t{}", end - at_);
      at_ = end;
      return;
    }
    if (section_.is_code()) end = std::min(end, align_up(at_ + 1, isa::slot_size));
    print_bytes(std::string_view(section_.bytes).substr(at_, end - at_));
  }

  // Prints one line's worth.
  void print_bytes(std::string_view bytes) {
    const std::size_t zeros = std::min(bytes.find_first_not_of('\0'), bytes.size());
    const std::size_t letters =
        std::find_if_not(bytes.begin(), bytes.end(), is_printable) - bytes.begin();
    if (zeros == bytes.size() || zeros >= bytes_per_line) {
      line("\t.zero\t{}", zeros);
      at_ += zeros;
    } else if (letters >= 2 && letters < bytes.size() && bytes[letters] == 0) {
      line("\t.asciz\t{}", quote(bytes.substr(0, letters)));
      at_ += letters + 1;
    } else if (letters >= bytes_per_line) {
      line("\t.ascii\t{}", quote(bytes.substr(0, letters)));
      at_ += letters;
    } else {
      std::string numbers;
      for (const char c : bytes.substr(0, bytes_per_line)) {
        numbers += format("{}{:#04x}", numbers.empty() ? "" : ", ", static_cast<uint8_t>(c));
        ++at_;
      }
      line("\t.byte\t{}", numbers);
    }
  }

  void print_words(unsigned count, std::string_view comment = {}) {
    out_ += "\t.long\t";
    for (unsigned i = 0; i < count; ++i, at_ += 4) {
      const Relocation* relocation = relocation_here();
      if (i > 0) out_ += ", ";
      out_ += relocation ? names_.of(*relocation) : std::to_string(load(at_, 4));
    }
    if (!comment.empty()) out_ += "\t# " + as_comment(comment);
    out_ += '\n';
  }

  void print_btf_header(unsigned size) {
    line("\t.short\t{:#x}\n\t.byte\t{}, 0", btf::magic, btf::version);
    at_ = 4;
    print_words(size / 4 - 1);
  }

  // The string whose offset is the next word.
  std::string_view btf_string() const {
    const std::string& bytes = object_.sections[object_.btf].bytes;
    return &bytes[btf::header_size + object_.order.load(&bytes[16], 4) + load(at_, 4)];
  }

  void print_btf() {
    print_btf_header(btf::header_size);
    const uint64_t types_end = btf::header_size + load(12, 4);
    for (uint32_t id = 1; at_ < types_end; ++id) {
      const btf::Info info = btf::Info::decode(load(at_ + 4, 4));
      const btf::KindLayout& layout = btf::kind_layouts[static_cast<int>(info.kind)];
      const std::string_view name = btf_string();
      print_words(3 + layout.fixed_words, format("BTF_KIND_{}(id = {}){}{}", layout.name, id,
                                                 name.empty() ? "" : " ", name));
      for (uint32_t item = 0; layout.item_words > 0 && item < info.count; ++item) {
        print_words(layout.item_words, info.kind == btf::Kind::data_section ? "" : btf_string());
      }
    }
    while (at_ < section_.size()) {
      const std::string_view text = &section_.bytes[at_];
      line("\t.asciz\t{}\t# {}", quote(text), at_ - types_end);
      at_ += text.size() + 1;
    }
  }

  void print_btf_ext() {
    print_btf_header(btf::ext_header_size);
    uint64_t length_field = 12;
    for (const std::string_view table : {"functions", "lines", "CO-RE relocations"}) {
      const uint64_t end = at_ + load(length_field, 4);
      length_field += 8;
      if (at_ == end) continue;
      const uint64_t record_words = load(at_, 4) / 4;
      print_words(1, table);
      while (at_ < end) {
        const uint64_t count = load(at_ + 4, 4);
        print_words(2, btf_string());
        for (uint64_t record = 0; record < count; ++record) print_words(record_words);
      }
    }
  }

  const object::Object& object_;
  const SectionId id_;
  const object::Section& section_;
  const Names names_;
  const Sources& sources_;
  std::string& out_;
  // What is still to come.
  std::span<const SymbolId> symbols_;
  std::span<const Relocation> relocations_;
  std::span<const object::LineRecord> lines_;
  std::map<uint64_t, std::string> labels_;
  uint64_t at_ = 0;
  Position shown_;
};

// For each section, the symbols that the text must define, in order of place.
IdVector<SectionId, std::vector<SymbolId>> symbols_by_section(const object::Object& object,
                                                              std::span<const SymbolId> listed) {
  IdVector<SymbolId, uint8_t> is_needed(object.symbols.size());
  for (const SymbolId symbol : listed) is_needed[symbol] = 1;
  for (const object::Section& section : object.sections) {
    for (const Relocation& relocation : section.relocations) is_needed[relocation.symbol] = 1;
  }
  IdVector<SectionId, std::vector<SymbolId>> result(object.sections.size());
  for (const SymbolId symbol : object.symbols.ids()) {
    const SectionId section = object.symbols[symbol].section;
    if (is_needed[symbol] && section) result[section].push_back(symbol);
  }
  for (std::vector<SymbolId>& symbols : result) {
    std::stable_sort(symbols.begin(), symbols.end(), [&](SymbolId a, SymbolId b) {
      const Symbol& x = object.symbols[a];
      const Symbol& y = object.symbols[b];
      return std::pair(x.value, !x.is_temporary()) < std::pair(y.value, !y.is_temporary());
    });
  }
  return result;
}

}  // namespace

std::string print(const object::Object& object, const Sources& sources) {
  std::string out;
  if (!object.source_name.empty()) out += format("\t.file\t{}\n", quote(object.source_name));
  const std::vector<SymbolId> listed = object::listed_symbols(object);
  for (const SymbolId id : listed) {
    const Symbol& symbol = object.symbols[id];
    if (symbol.section) continue;
    const std::string name = spell_symbol(symbol.name);
    print_attributes(symbol, name, out);
    if (symbol.is_absolute) out += format("\t.set\t{}, {}\n", name, symbol.value);
  }
  const auto symbols = symbols_by_section(object, listed);
  for (const SectionId section : object.sections.ids()) {
    SectionPrinter(object, section, symbols[section], sources, out).print();
  }
  return out;
}

}  // namespace osmia::assembler
