#include "kernel/btf_reader.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <optional>

#include "support/byte_order.h"
#include "support/fatal.h"
#include "support/format.h"

namespace osmia::kernel {
namespace {

constexpr std::size_t word_size = 4;
constexpr std::size_t type_header_size = 3 * word_size;

// Nothing if the range does not lie within `bytes`.
std::optional<std::span<char>> slice(std::span<char> bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) return {};
  return bytes.subspan(offset, size);
}

std::optional<std::span<char>> find_elf_section(std::span<char> file, std::string_view name) {
  if (file.size() < sizeof(Elf64_Ehdr) || file[EI_CLASS] != ELFCLASS64) return {};
  const ByteOrder order{file[EI_DATA] == ELFDATA2MSB};
  const uint64_t count = order.load(&file[offsetof(Elf64_Ehdr, e_shnum)], 2);
  const uint64_t names_index = order.load(&file[offsetof(Elf64_Ehdr, e_shstrndx)], 2);
  const auto headers =
      slice(file, order.load(&file[offsetof(Elf64_Ehdr, e_shoff)], 8), count * sizeof(Elf64_Shdr));
  if (!headers || names_index >= count) return {};

  const auto field = [&](uint64_t index, std::size_t offset, unsigned size) {
    return order.load(&(*headers)[index * sizeof(Elf64_Shdr) + offset], size);
  };
  const auto contents = [&](uint64_t index) {
    return slice(file, field(index, offsetof(Elf64_Shdr, sh_offset), 8),
                 field(index, offsetof(Elf64_Shdr, sh_size), 8));
  };
  const auto names = contents(names_index);
  for (uint64_t index = 0; names && index < count; ++index) {
    const auto text =
        slice(*names, field(index, offsetof(Elf64_Shdr, sh_name), 4), name.size() + 1);
    if (text && text->back() == '\0' && std::equal(name.begin(), name.end(), text->begin()))
      return contents(index);
  }
  return {};
}

// Gives the types and the strings, with the words of the types in this machine's byte order.
template <class Unit>
void read_sections(Unit& unit, std::span<char> bytes) {
  if (std::string_view(bytes.data(), bytes.size()).starts_with(ELFMAG)) {
    if (find_elf_section(bytes, ".BTF.base")) {
      unit.refuse(
          "it has a distilled base (.BTF.base); use the loaded module's file in /sys/kernel/btf");
    }
    const auto section = find_elf_section(bytes, ".BTF");
    if (!section) unit.refuse("it is not a 64-bit ELF file with a .BTF section");
    bytes = *section;
  }
  if (bytes.size() < btf::header_size) unit.refuse("it is too short for a BTF header");
  const ByteOrder order{static_cast<uint8_t>(bytes[0]) == btf::magic >> 8};
  if (order.load(bytes.data(), 2) != btf::magic)
    unit.refuse("it is neither BTF nor ELF (is it compressed?)");
  if (bytes[2] != btf::version)
    unit.refuse(format("it has BTF version {}", static_cast<uint8_t>(bytes[2])));

  const auto header = [&](std::size_t index) {
    return order.load(&bytes[index * word_size], word_size);
  };
  const auto types = slice(bytes, header(1) + header(2), header(3));
  const auto strings = slice(bytes, header(1) + header(4), header(5));
  if (!types || !strings) unit.refuse("it is shorter than its header says");
  if (types->size() % word_size != 0) unit.refuse("its types are not whole words");
  if (order.big_endian != (std::endian::native == std::endian::big)) {
    for (auto word = types->begin(); word != types->end(); word += word_size)
      std::reverse(word, word + word_size);
  }
  if (!strings->empty() && strings->back() != '\0') unit.refuse("its last string has no end");
  if (!unit.base && (strings->empty() || strings->front() != '\0')) {
    unit.refuse("it is a module's BTF, which needs the kernel's; name it with --module-btf");
  }
  unit.types = *types;
  unit.strings = {strings->data(), strings->size()};
}

template <class T>
T* allocate_array(Arena& arena, std::size_t count) {
  return static_cast<T*>(arena.allocate(count * sizeof(T), alignof(T)));
}

// For each kind of type: how many names a C header would declare for it, and for each of its items.
struct NameCounts {
  uint8_t own = 0;
  uint8_t per_item = 0;
};

constexpr auto name_counts = [] {
  using enum btf::Kind;
  std::array<NameCounts, std::size(btf::kind_layouts)> counts{};
  for (const btf::Kind kind : {struct_, union_, forward, typedef_, decl_tag})
    counts[static_cast<int>(kind)] = {1, 0};
  for (const btf::Kind kind : {enumeration, enumeration64}) counts[static_cast<int>(kind)] = {1, 1};
  return counts;
}();

// Two bits for each kind. Finding a type waits for the size of the one before, and a shift is
// quicker than a load.
consteval uint64_t pack(uint8_t btf::KindLayout::* words) {
  uint64_t packed = 0;
  for (std::size_t kind = 0; kind < std::size(btf::kind_layouts); ++kind) {
    packed |= uint64_t{btf::kind_layouts[kind].*words} << 2 * kind;
  }
  return packed;
}
constexpr uint64_t fixed_words = pack(&btf::KindLayout::fixed_words);
constexpr uint64_t item_words = pack(&btf::KindLayout::item_words);

}  // namespace

void BtfType::Unit::refuse(std::string_view why) const {
  throw Fatal(location, format("cannot take kernel types from '{}': {}", path, why));
}

void BtfType::refuse(std::string_view why) const {
  const TypeId own_id = id_ - unit_->first + (unit_->base ? unit_->base->end : 1);
  unit_->refuse(format("the BTF is damaged{}: type {} {}",
                       unit_->base ? ", or is for another kernel" : "", own_id, why));
}

TypeId BtfType::type_at(uint32_t index) const {
  uint64_t id = word(index);
  if (unit_->base && id >= unit_->base->end) id += unit_->first - unit_->base->end;
  if (id >= unit_->end) refuse("refers to a type that does not exist");
  return id;
}

BtfReader::BtfReader(std::span<const BtfFile> files, Location location, Arena& arena)
    : units_(allocate_array<BtfType::Unit>(arena, files.size()), files.size()) {
  std::size_t most_types = 1;
  for (std::size_t i = 0; i < files.size(); ++i) {
    auto* unit = new (&units_[i]) BtfType::Unit{files[i].path, location};
    if (i != 0) unit->base = units_.data();
    read_sections(*unit, files[i].bytes);
    most_types += unit->types.size() / type_header_size;
  }
  offsets_ = allocate_array<uint32_t>(arena, most_types);
  auto* naming_types = allocate_array<TypeId>(arena, most_types);
  for (BtfType::Unit& unit : units_) find_types(unit, naming_types);
}

void BtfReader::find_types(BtfType::Unit& unit, TypeId* naming_types) {
  unit.first = end_;
  TypeId id = end_;
  std::size_t naming_count = naming_types_.size();
  std::size_t name_count = name_count_;
  const std::size_t size = unit.types.size();
  const char* const types = unit.types.data();
  uint32_t* const offsets = offsets_;
  // Kinds come in no order that a processor could predict, so this loop does not branch on them.
  // Errors take a copy of the type, so that it can stay in registers.
  for (std::size_t offset = 0; offset != size; ++id) {
    if (size - offset < type_header_size)
      unit.refuse("the BTF is damaged: its last type is cut short");
    const BtfType type(unit, id, types + offset);
    const auto kind = static_cast<std::size_t>(type.kind());
    if (kind - 1 >= std::size(btf::kind_layouts) - 1)
      BtfType(type).refuse(format("is of unknown kind {}", +kind));
    offsets[id] = offset;
    offset += type_header_size + word_size * (fixed_words >> 2 * kind & 3) +
              word_size * type.count() * (item_words >> 2 * kind & 3);
    if (offset > size) BtfType(type).refuse("is cut short");
    naming_types[naming_count] = id;
    naming_count += name_counts[kind].own;
    name_count += name_counts[kind].own + name_counts[kind].per_item * type.count();
  }
  unit.end = end_ = id;
  name_count_ = name_count;
  naming_types_ = {naming_types, naming_count};
}

}  // namespace osmia::kernel
