#include "harness/image.h"

#include <bpf/btf.h>
#include <gelf.h>

#include <memory>

#include "harness/runner.h"
#include "isa/encoding.h"
#include "support/format.h"

namespace osmia::harness {
namespace {

constexpr unsigned abs64_relocation = 2;

GElf_Shdr header_of(Elf_Scn* section) {
  GElf_Shdr header;
  if (!gelf_getshdr(section, &header)) throw Fault(elf_errmsg(-1));
  return header;
}

}  // namespace

Image::Image(std::string file, Memory& memory) : memory_(memory) {
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(file.data(), file.size()), elf_end);
  GElf_Ehdr header;
  if (!elf || !gelf_getehdr(elf.get(), &header) || header.e_machine != EM_BPF) {
    throw Fault("not a BPF object");
  }
  std::vector<Elf_Scn*> sections;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section));) {
    sections.push_back(section);
    place_section(elf.get(), section);
  }
  for (Elf_Scn* section : sections) {
    if (header_of(section).sh_type == SHT_SYMTAB) read_symbols(elf.get(), section);
  }
  for (Elf_Scn* section : sections) {
    if (header_of(section).sh_type == SHT_REL) relocate(section);
  }
}

uint64_t Image::add_code(const std::string& name, std::string_view bytes) {
  const uint64_t address = memory_.add(name, {}, Access::none);
  Code& code = code_[Memory::region_of(address)] = {name};
  for (std::size_t at = 0; at < bytes.size(); at += isa::slot_size) {
    code.slots.push_back(
        isa::decode(bytes.substr(at), memory_.order()).value_or(isa::Instruction{}));
  }
  return address;
}

void Image::place_section(Elf* elf, Elf_Scn* section) {
  const GElf_Shdr header = header_of(section);
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  const std::string name = elf_strptr(elf, names, header.sh_name);
  std::string bytes(header.sh_size, '\0');
  if (const Elf_Data* data = elf_rawdata(section, nullptr); data && data->d_buf) {
    bytes.assign(static_cast<const char*>(data->d_buf), data->d_size);
  }
  if (name == ".BTF") btf_ = bytes;
  if (header.sh_flags & SHF_EXECINSTR) {
    sections_.push_back(add_code(name, bytes));
  } else if (header.sh_flags & SHF_ALLOC) {
    const Access access = header.sh_flags & SHF_WRITE ? Access::write : Access::read;
    sections_.push_back(memory_.add(name, std::move(bytes), access));
  } else {
    sections_.push_back(0);
  }
}

void Image::read_symbols(Elf* elf, Elf_Scn* section) {
  GElf_Sym symbol;
  for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &symbol); ++index) {
    const std::string name = elf_strptr(elf, header_of(section).sh_link, symbol.st_name);
    uint64_t address = symbol.st_value;
    if (symbol.st_shndx == SHN_UNDEF) {
      address = GELF_ST_BIND(symbol.st_info) == STB_WEAK ? 0 : add_code(name, {});
    } else if (symbol.st_shndx != SHN_ABS) {
      address += sections_.at(symbol.st_shndx);
    }
    symbols_.push_back(address);
    named_[name] = address;
    if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
    functions_[address] = name;
    if (first_program_.empty() && code_at(address).name != ".text") first_program_ = name;
  }
}

void Image::relocate(Elf_Scn* section) {
  const uint64_t base = sections_.at(header_of(section).sh_info);
  const auto code = code_.find(Memory::region_of(base));
  GElf_Rel entry;
  for (int i = 0; base && gelf_getrel(elf_getdata(section, nullptr), i, &entry); ++i) {
    const uint64_t symbol = symbols_.at(GELF_R_SYM(entry.r_info));
    const uint64_t type = GELF_R_TYPE(entry.r_info);
    const uint64_t slot = entry.r_offset / isa::slot_size;
    if (code == code_.end() && type == abs64_relocation) {
      char* place = memory_.at(base + entry.r_offset, 8, Access::none);
      memory_.order().store(place, symbol + memory_.order().load(place, 8), 8);
    } else if (code != code_.end() && type == R_BPF_64_64) {
      int64_t& imm = code->second.slots.at(slot).imm;
      imm = symbol + static_cast<int32_t>(imm);  // libbpf too ignores the upper half
    } else if (code != code_.end() && type == R_BPF_64_32) {
      code->second.callees[slot] = symbol + (code->second.slots.at(slot).imm + 1) * isa::slot_size;
    } else {
      throw Fault(format("unexpected relocation of type {}", type));
    }
  }
}

uint64_t Image::address_of(const std::string& symbol) const {
  const auto found = named_.find(symbol);
  if (symbol.empty() || found == named_.end()) throw Fault("no symbol '" + symbol + "'");
  return found->second;
}

const Code& Image::code_at(uint64_t address) const {
  const auto found = code_.find(Memory::region_of(address));
  if (found == code_.end() || address % isa::slot_size != 0) {
    throw Fault(format("{:#x} is not code", address));
  }
  return found->second;
}

std::string Image::describe(uint64_t address) const {
  auto next = functions_.upper_bound(address);
  return format("{}, instruction {}", next == functions_.begin() ? "?" : (--next)->second,
                Memory::offset_of(address) / isa::slot_size);
}

unsigned Image::result_bits(const std::string& function) const {
  const std::unique_ptr<btf, void (*)(btf*)> types(btf__new(btf_.data(), btf_.size()), btf__free);
  const int id = types ? btf__find_by_name_kind(types.get(), function.c_str(), BTF_KIND_FUNC) : -1;
  if (id < 0) return 64;
  const btf_type* prototype = btf__type_by_id(types.get(), btf__type_by_id(types.get(), id)->type);
  btf__set_pointer_size(types.get(), 8);
  return 8 * std::max<int64_t>(btf__resolve_size(types.get(), prototype->type), 0);
}

}  // namespace osmia::harness
