#include "object/elf_writer.h"

#include <elf.h>

#include <algorithm>

#include "support/bits.h"
#include "support/fatal.h"

namespace osmia::object {
namespace {

// <elf.h> lacks most of these.
enum class ElfRelocation : uint32_t { imm64 = 1, abs64 = 2, abs32 = 3, nodyld32 = 4, call = 10 };

constexpr unsigned slot_size = 8;
constexpr unsigned imm_field = 4;

// Section headers come in this order: none, strings, symbols, the object's, their relocations.
constexpr unsigned strings_index = 1;
constexpr unsigned symbols_index = 2;
constexpr unsigned index_of(SectionId section) { return section.index() + 3; }

class ElfWriter {
 public:
  explicit ElfWriter(const Object& object)
      : object_(object),
        section_symbols_(object.sections.size()),
        symbol_indexes_(object.symbols.size()) {}

  std::string write() {
    reserve();
    out_.resize(sizeof(Elf64_Ehdr));
    headers_.resize(index_of(SectionId(0)));
    for (const Section& section : object_.sections) write_contents(section);
    write_symbols();
    for (const SectionId section : object_.sections.ids()) write_relocations(section);
    write_strings();
    write_headers();
    return std::move(out_);
  }

 private:
  void put(uint64_t value, unsigned size) { object_.order.append(out_, value, size); }
  void pad() { out_.resize(align_up(out_.size(), 8)); }

  void reserve() {
    std::size_t size = 1024 + object_.symbols.size() * 64;
    for (const Section& section : object_.sections) {
      size += 256 + section.bytes.size() + section.relocations.size() * sizeof(Elf64_Rel);
    }
    out_.reserve(size);
  }

  uint32_t add_string(std::string_view text) {
    const uint32_t offset = strings_.size();
    strings_ += text;
    strings_ += '\0';
    return offset;
  }

  void write_contents(const Section& section) {
    pad();
    headers_.push_back({.sh_name = add_string(section.name),
                        .sh_type = static_cast<uint32_t>(section.attributes.type),
                        .sh_flags = section.attributes.flags,
                        .sh_offset = out_.size(),
                        .sh_size = section.size(),
                        .sh_addralign = section.alignment,
                        .sh_entsize = section.attributes.entry_size});
    out_ += section.bytes;
  }

  // A call to a private function of the same section is simply relative.
  bool needs_record(SectionId section, const Relocation& relocation) const {
    const Symbol& symbol = object_.symbols[relocation.symbol];
    return relocation.kind != RelocationKind::call || !is_private(symbol) ||
           symbol.section != section;
  }

  uint32_t write_symbol(const Elf64_Sym& symbol) {
    put(symbol.st_name, 4);
    put(symbol.st_info, 1);
    put(symbol.st_other, 1);
    put(symbol.st_shndx, 2);
    put(symbol.st_value, 8);
    put(symbol.st_size, 8);
    return symbol_count_++;
  }

  void write_section_symbols() {
    IdVector<SectionId, uint8_t> is_needed(object_.sections.size());
    for (const SectionId section : object_.sections.ids()) {
      for (const Relocation& relocation : object_.sections[section].relocations) {
        const Symbol& symbol = object_.symbols[relocation.symbol];
        if (is_private(symbol) && needs_record(section, relocation)) is_needed[symbol.section] = 1;
      }
    }
    for (const SectionId section : object_.sections.ids()) {
      if (!is_needed[section]) continue;
      section_symbols_[section] = write_symbol(
          {.st_info = STT_SECTION, .st_shndx = static_cast<uint16_t>(index_of(section))});
    }
  }

  Elf64_Sym convert(const Symbol& symbol) {
    const bool is_implicit = !symbol.is_defined() && symbol.binding == Binding::local;
    const auto binding = static_cast<unsigned>(is_implicit ? Binding::global : symbol.binding);
    const unsigned no_section = symbol.is_absolute ? SHN_ABS : SHN_UNDEF;
    const unsigned section = symbol.section ? index_of(symbol.section) : no_section;
    return {add_string(symbol.name),
            static_cast<uint8_t>(ELF64_ST_INFO(binding, static_cast<unsigned>(symbol.kind))),
            static_cast<uint8_t>(symbol.visibility),
            static_cast<uint16_t>(section),
            symbol.value,
            symbol.size};
  }

  void write_symbols() {
    pad();
    const uint64_t start = out_.size();
    write_symbol({});
    if (!object_.source_name.empty()) {
      write_symbol(
          {.st_name = add_string(object_.source_name), .st_info = STT_FILE, .st_shndx = SHN_ABS});
    }
    write_section_symbols();
    uint32_t first_global = symbol_count_;
    for (const SymbolId id : listed_symbols(object_)) {
      symbol_indexes_[id] = write_symbol(convert(object_.symbols[id]));
      if (is_private(object_.symbols[id])) first_global = symbol_count_;
    }
    headers_[symbols_index] = {.sh_name = add_string(".symtab"),
                               .sh_type = SHT_SYMTAB,
                               .sh_offset = start,
                               .sh_size = out_.size() - start,
                               .sh_link = strings_index,
                               .sh_info = first_global,
                               .sh_addralign = 8,
                               .sh_entsize = sizeof(Elf64_Sym)};
  }

  // BTF's offsets into code and writable data must stay offsets when the object is loaded.
  ElfRelocation type_of(const Relocation& relocation) const {
    switch (relocation.kind) {
      case RelocationKind::ld_imm64: return ElfRelocation::imm64;
      case RelocationKind::call: return ElfRelocation::call;
      case RelocationKind::data64: return ElfRelocation::abs64;
      case RelocationKind::data32: break;
    }
    const Symbol& symbol = object_.symbols[relocation.symbol];
    const uint32_t flag = symbol.is_temporary() ? section_flag::execute : section_flag::write;
    return symbol.section && (object_.sections[symbol.section].attributes.flags & flag)
               ? ElfRelocation::nodyld32
               : ElfRelocation::abs32;
  }

  // There are no addends in the records: each is stored in the field that it applies to.
  void store_addend(SectionId section, const Relocation& relocation) {
    const Symbol& symbol = object_.symbols[relocation.symbol];
    char* place = out_.data() + headers_[index_of(section)].sh_offset + relocation.offset;
    uint64_t value = relocation.addend + (is_private(symbol) ? symbol.value : 0);
    if (!needs_record(section, relocation)) value -= relocation.offset;
    const ByteOrder order = object_.order;
    switch (relocation.kind) {
      case RelocationKind::ld_imm64: order.store(place + imm_field, value, 4); break;
      case RelocationKind::call:
        order.store(place + imm_field, static_cast<int64_t>(value) / slot_size - 1, 4);
        break;
      case RelocationKind::data64: order.store(place, value, 8); break;
      case RelocationKind::data32: order.store(place, value, 4); break;
    }
  }

  void write_relocations(SectionId id) {
    const Section& section = object_.sections[id];
    const uint64_t start = out_.size();
    for (const Relocation& relocation : section.relocations) {
      store_addend(id, relocation);
      if (!needs_record(id, relocation)) continue;
      const Symbol& symbol = object_.symbols[relocation.symbol];
      const uint64_t index = is_private(symbol) ? section_symbols_[symbol.section]
                                                : symbol_indexes_[relocation.symbol];
      put(relocation.offset, 8);
      put(ELF64_R_INFO(index, static_cast<uint32_t>(type_of(relocation))), 8);
    }
    if (out_.size() == start) return;
    headers_.push_back({.sh_name = add_string(".rel" + section.name),
                        .sh_type = SHT_REL,
                        .sh_flags = SHF_INFO_LINK,
                        .sh_offset = start,
                        .sh_size = out_.size() - start,
                        .sh_link = symbols_index,
                        .sh_info = index_of(id),
                        .sh_addralign = 8,
                        .sh_entsize = sizeof(Elf64_Rel)});
  }

  void write_strings() {
    const uint32_t name = add_string(".strtab");
    headers_[strings_index] = {.sh_name = name,
                               .sh_type = SHT_STRTAB,
                               .sh_offset = out_.size(),
                               .sh_size = strings_.size(),
                               .sh_addralign = 1};
    out_ += strings_;
  }

  void write_headers() {
    invariant(headers_.size() < SHN_LORESERVE, "the streamer limits the number of sections");
    pad();
    const uint64_t start = out_.size();
    for (const Elf64_Shdr& header : headers_) {
      put(header.sh_name, 4);
      put(header.sh_type, 4);
      for (const uint64_t field : {header.sh_flags, header.sh_addr, header.sh_offset})
        put(field, 8);
      put(header.sh_size, 8);
      put(header.sh_link, 4);
      put(header.sh_info, 4);
      put(header.sh_addralign, 8);
      put(header.sh_entsize, 8);
    }
    char* file = out_.data();
    std::copy_n(ELFMAG, SELFMAG, file);
    file[EI_CLASS] = ELFCLASS64;
    file[EI_DATA] = object_.order.big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    file[EI_VERSION] = EV_CURRENT;
    const ByteOrder order = object_.order;
    order.store(file + offsetof(Elf64_Ehdr, e_type), ET_REL, 2);
    order.store(file + offsetof(Elf64_Ehdr, e_machine), EM_BPF, 2);
    order.store(file + offsetof(Elf64_Ehdr, e_version), EV_CURRENT, 4);
    order.store(file + offsetof(Elf64_Ehdr, e_shoff), start, 8);
    order.store(file + offsetof(Elf64_Ehdr, e_ehsize), sizeof(Elf64_Ehdr), 2);
    order.store(file + offsetof(Elf64_Ehdr, e_shentsize), sizeof(Elf64_Shdr), 2);
    order.store(file + offsetof(Elf64_Ehdr, e_shnum), headers_.size(), 2);
    order.store(file + offsetof(Elf64_Ehdr, e_shstrndx), strings_index, 2);
  }

  const Object& object_;
  std::string out_;
  std::string strings_ = std::string(1, '\0');
  std::vector<Elf64_Shdr> headers_;
  IdVector<SectionId, uint32_t> section_symbols_;
  IdVector<SymbolId, uint32_t> symbol_indexes_;
  uint32_t symbol_count_ = 0;
};

}  // namespace

std::string write_elf(const Object& object) { return ElfWriter(object).write(); }

}  // namespace osmia::object
