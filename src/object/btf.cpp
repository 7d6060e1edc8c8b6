#include "object/btf.h"

#include <algorithm>
#include <map>

#include "object/btf_types.h"
#include "support/fatal.h"

namespace osmia::object {
namespace {

using btf::Kind;
using btf::Linkage;
using btf::Reach;

constexpr unsigned slot_size = 8;
constexpr unsigned imm_field = 4;
constexpr unsigned column_bits = 10;
constexpr uint32_t max_column = (1U << column_bits) - 1;
constexpr uint32_t max_line = UINT32_MAX >> column_bits;
// Generated code can have enormous lines, and the kernel takes at most 16 MiB of BTF.
constexpr std::size_t max_quoted_bytes = 1024;

std::string access_string(const types::CoreRelocation& relocation) {
  std::string text;
  for (const uint32_t index : relocation.access) {
    if (!text.empty()) text += ':';
    text += std::to_string(index);
  }
  return text;
}

// The last line record at or before `offset`.
Location location_at(const Section& section, uint32_t offset) {
  const auto after = std::partition_point(section.lines.begin(), section.lines.end(),
                                          [&](LineRecord line) { return line.offset <= offset; });
  return after == section.lines.begin() ? Location{} : after[-1].location;
}

class BtfBuilder {
 public:
  BtfBuilder(Object& object, const Sources& sources)
      : object_(object),
        sources_(sources),
        writer_(object.order),
        function_ids_(object.symbols.size()),
        section_starts_(object.sections.size()) {}

  void build() {
    mark_section_starts();
    choose_declarations();
    require_types();
    writer_.write_required();
    for (const Declaration* declaration : declarations_) add_declaration(*declaration);
    add_data_sections();
    if (writer_.types().empty()) return;

    const bool has_code = write_ext();
    write_btf();
    object_.btf = object_.sections.add(std::move(btf_));
    if (has_code) object_.btf_ext = object_.sections.add(std::move(ext_));
  }

 private:
  struct Placed {
    uint32_t id;
    const Declaration* declaration;
  };

  void mark_section_starts() {
    for (const SectionId section : object_.sections.ids()) {
      if (object_.sections[section].functions.empty()) continue;
      section_starts_[section] = object_.symbols.add({.section = section});
    }
  }

  // Only assembly can define a symbol that C declares as extern, and then it needs no entry.
  void choose_declarations() {
    IdVector<SymbolId, uint8_t> is_listed(object_.symbols.size());
    for (const SymbolId symbol : listed_symbols(object_)) is_listed[symbol] = 1;
    for (const Declaration& declaration : object_.declarations) {
      const bool is_defined = object_.symbols[declaration.symbol].is_defined();
      if (is_listed[declaration.symbol] && is_defined == declaration.is_definition) {
        declarations_.push_back(&declaration);
      }
    }
  }

  std::string_view section_name(const Declaration& declaration) const {
    const SectionId section = object_.symbols[declaration.symbol].section;
    return section ? object_.sections[section].name : declaration.section;
  }

  void require_types() {
    for (const Declaration* declaration : declarations_) {
      const bool is_map = section_name(*declaration).starts_with(".maps");
      writer_.require(declaration->type, is_map ? Reach::map_layout : Reach::complete,
                      declaration->location);
      for (const types::Type* type : declaration->parameter_types) {
        writer_.require(type, Reach::complete, declaration->location);
      }
    }
    for (const Section& section : object_.sections) {
      for (const CoreRecord& record : section.core_records) {
        writer_.require(record.relocation.root, Reach::complete,
                        location_at(section, record.offset));
      }
    }
  }

  void add_declaration(const Declaration& declaration) {
    const Symbol& symbol = object_.symbols[declaration.symbol];
    const Linkage defined = symbol.binding == Binding::local ? Linkage::internal : Linkage::global;
    const auto linkage = static_cast<uint32_t>(symbol.is_defined() ? defined : Linkage::external);
    uint32_t id = 0;
    if (declaration.is_function) {
      const uint32_t prototype =
          writer_.add_prototype(declaration.type, declaration.parameter_types,
                                declaration.is_variadic, declaration.parameter_names);
      id = writer_.add(symbol.name, {Kind::function, linkage}, prototype);
      function_ids_[declaration.symbol] = id;
    } else {
      id = writer_.add(symbol.name, {Kind::variable}, writer_.id_of(declaration.type));
      writer_.add_words({linkage});
    }
    writer_.add_decl_tags(id, declaration.tags);

    const std::string_view section = section_name(declaration);
    if (!section.empty() && !(declaration.is_function && symbol.is_defined())) {
      data_sections_[section].push_back({id, &declaration});
    }
  }

  // Loaders fill in the section's size and the offsets of global variables, but only while the
  // size is zero.
  void add_data_sections() {
    for (const auto& [name, entries] : data_sections_) {
      if (entries.size() > btf::max_items) {
        throw Fatal(entries[btf::max_items].declaration->location,
                    format("BTF cannot describe more than 65535 variables in section '{}'", name));
      }
      writer_.add(name, {Kind::data_section, static_cast<uint32_t>(entries.size())}, 0);
      for (const auto& [id, declaration] : entries) {
        const types::Type* type = declaration->type;
        const uint64_t extern_size = declaration->is_function || type->is_void() ? 0 : type->size();
        const uint64_t size =
            declaration->is_definition ? object_.symbols[declaration->symbol].size : extern_size;
        const uint64_t offset_field = btf::header_size + writer_.types().size() + 4;
        btf_.relocations.push_back({offset_field, declaration->symbol, RelocationKind::data32});
        writer_.add_words({id, 0, static_cast<uint32_t>(size)});
      }
    }
  }

  void put(Section& section, std::initializer_list<uint64_t> words) const {
    for (const uint64_t word : words) object_.order.append(section.bytes, word, 4);
  }

  void put_header(Section& section, unsigned size) const {
    object_.order.append(section.bytes, btf::magic, 2);
    section.bytes += {btf::version, 0};
    put(section, {size});
  }

  void write_btf() {
    const std::string& types = writer_.types();
    const std::string& strings = writer_.strings();
    btf_.bytes.reserve(btf::header_size + types.size() + strings.size());
    put_header(btf_, btf::header_size);
    put(btf_, {0, types.size(), types.size(), strings.size()});
    btf_.bytes += types;
    btf_.bytes += strings;
  }

  // Returns whether there are any records.
  bool write_ext() {
    put_header(ext_, btf::ext_header_size);
    ext_.bytes.resize(btf::ext_header_size);
    write_table(0, 8, &BtfBuilder::write_functions);
    write_table(1, 16, &BtfBuilder::write_lines);
    write_table(2, 16, &BtfBuilder::write_core_records);
    return !ext_.relocations.empty();
  }

  // A table is a record size, then a group of records for each section that has any.
  void write_table(unsigned position, unsigned record_size,
                   void (BtfBuilder::*write_records)(SectionId)) {
    const std::size_t start = ext_.size();
    put(ext_, {record_size});
    for (const SectionId section : object_.sections.ids()) {
      if (object_.sections[section].functions.empty()) continue;
      const std::size_t group = ext_.size();
      put(ext_, {writer_.string(object_.sections[section].name), 0});
      (this->*write_records)(section);
      const std::size_t count = (ext_.size() - group - 8) / record_size;
      object_.order.store(&ext_.bytes[group + 4], count, 4);
      if (count == 0) ext_.bytes.resize(group);
    }
    if (ext_.size() == start + 4) ext_.bytes.resize(start);
    char* header = &ext_.bytes[8 + 8 * position];
    object_.order.store(header, start - btf::ext_header_size, 4);
    object_.order.store(header + 4, ext_.size() - start, 4);
  }

  void put_code_offset(SectionId section, uint64_t offset) {
    ext_.relocations.push_back({ext_.size(), section_starts_[section], RelocationKind::data32,
                                static_cast<int64_t>(offset)});
    put(ext_, {0});
  }

  void write_functions(SectionId section) {
    for (const SymbolId function : object_.sections[section].functions) {
      invariant(function_ids_[function] != 0, "every compiled function has a declaration");
      put_code_offset(section, object_.symbols[function].value);
      put(ext_, {function_ids_[function]});
    }
  }

  uint32_t file_string(std::string_view file) {
    const auto [found, is_new] = files_.try_emplace(file);
    if (is_new) found->second = writer_.string(sources_.debug_path(file));
    return found->second;
  }

  // The kernel wants a record at each function's start, and none inside an instruction.
  void write_lines(SectionId id) {
    const Section& section = object_.sections[id];
    auto function = section.functions.begin();
    Position previous;
    uint32_t file = 0;
    uint32_t text = 0;
    for (const auto [offset, location] : section.lines) {
      const bool starts_function =
          function != section.functions.end() && object_.symbols[*function].value == offset;
      function += starts_function;
      if (!starts_function && (offset % slot_size != 0 || section.bytes[offset] == 0)) continue;

      const Position at = sources_.position(location);
      const bool is_same_line =
          text != 0 && at.line_text.data() == previous.line_text.data() && at.line == previous.line;
      if (is_same_line && at.column == previous.column && !starts_function) continue;
      if (!is_same_line) {
        const std::string_view quoted = at.line_text.substr(0, max_quoted_bytes);
        file = file_string(at.file);
        text = writer_.string(quoted.substr(0, quoted.find('\0')));
      }
      previous = at;
      put_code_offset(id, offset);
      put(ext_, {file, text,
                 std::min(at.line, max_line) << column_bits | std::min(at.column, max_column)});
    }
  }

  void write_core_records(SectionId id) {
    Section& section = object_.sections[id];
    for (const auto& [offset, relocation] : section.core_records) {
      const uint32_t root = writer_.id_of(relocation.root);
      if (relocation.kind == types::CoreKind::type_id_local ||
          relocation.kind == types::CoreKind::type_id_target) {
        object_.order.store(&section.bytes[offset + imm_field], root, 4);
      }
      put_code_offset(id, offset);
      put(ext_, {root, writer_.string(access_string(relocation)),
                 static_cast<uint32_t>(relocation.kind)});
    }
  }

  Object& object_;
  const Sources& sources_;
  btf::TypeWriter writer_;
  std::vector<const Declaration*> declarations_;
  std::map<std::string_view, std::vector<Placed>> data_sections_;
  std::map<std::string_view, uint32_t> files_;
  IdVector<SymbolId, uint32_t> function_ids_;
  IdVector<SectionId, SymbolId> section_starts_;
  Section btf_{.name = ".BTF", .alignment = 4};
  Section ext_{.name = ".BTF.ext", .alignment = 4};
};

}  // namespace

void add_btf(Object& object, const Sources& sources) {
  const bool has_own = std::any_of(object.sections.begin(), object.sections.end(),
                                   [](const Section& section) { return section.name == ".BTF"; });
  if (!has_own) BtfBuilder(object, sources).build();
}

}  // namespace osmia::object
