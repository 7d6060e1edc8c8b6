#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/memory.h"
#include "isa/instruction.h"

struct Elf;
struct Elf_Scn;

namespace osmia::harness {

// A section of instructions, by slot, or without any a function that the object does not define.
struct Code {
  std::string name;
  std::vector<isa::Instruction> slots;
  std::map<uint64_t, uint64_t> callees;  // the addresses of relocated calls, by slot
};

// An ELF object, laid out in memory and linked.
class Image {
 public:
  Image(std::string file, Memory& memory);

  uint64_t address_of(const std::string& symbol) const;
  // The first function outside .text.
  const std::string& first_program() const { return first_program_; }
  const Code& code_at(uint64_t address) const;
  // The function, and the instruction's number as llvm-objdump counts it.
  std::string describe(uint64_t address) const;
  // The size of the function's result according to BTF, in bits.
  unsigned result_bits(const std::string& function) const;

 private:
  uint64_t add_code(const std::string& name, std::string_view bytes);
  void place_section(Elf* elf, Elf_Scn* section);
  void read_symbols(Elf* elf, Elf_Scn* section);
  void relocate(Elf_Scn* section);

  Memory& memory_;
  std::string btf_;
  std::string first_program_;
  std::vector<uint64_t> sections_{0};  // addresses, by ELF index
  std::vector<uint64_t> symbols_;
  std::map<std::string, uint64_t> named_;
  std::map<uint64_t, std::string> functions_;
  std::map<uint64_t, Code> code_;  // by region
};

}  // namespace osmia::harness
