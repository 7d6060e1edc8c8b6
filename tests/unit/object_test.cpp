// The compiler's ELF files, as libelf reads them.
#include <gelf.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "harness/compile.h"
#include "support/byte_order.h"
#include "support/format.h"

namespace osmia::object {
namespace {

using harness::compile;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class ElfFile {
 public:
  explicit ElfFile(std::string bytes) : bytes_(std::move(bytes)) {
    elf_version(EV_CURRENT);
    elf_.reset(elf_memory(bytes_.data(), bytes_.size()));
  }

  // Each as "type symbol stored-value". The value is the 32-bit word at `field` of the place.
  std::vector<std::string> relocations(const std::string& name, unsigned field) const {
    std::vector<std::string> found;
    Elf_Scn* table = section(".rel" + name);
    GElf_Rel entry;
    for (int i = 0; table && gelf_getrel(elf_getdata(table, nullptr), i, &entry); ++i) {
      const char* place = &bytes_[header(section(name)).sh_offset + entry.r_offset + field];
      found.push_back(format("{} {} {}", GELF_R_TYPE(entry.r_info),
                             symbol_name(GELF_R_SYM(entry.r_info)),
                             static_cast<int32_t>(ByteOrder{}.load(place, 4))));
    }
    return found;
  }

 private:
  static GElf_Shdr header(Elf_Scn* section) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    return header;
  }

  std::string name_of(Elf_Scn* section) const {
    std::size_t names = 0;
    elf_getshdrstrndx(elf_.get(), &names);
    return elf_strptr(elf_.get(), names, header(section).sh_name);
  }

  Elf_Scn* section(const std::string& name) const {
    Elf_Scn* section = nullptr;
    while ((section = elf_nextscn(elf_.get(), section)) && name_of(section) != name) continue;
    return section;
  }

  std::string symbol_name(int index) const {
    GElf_Sym symbol{};
    gelf_getsym(elf_getdata(section(".symtab"), nullptr), index, &symbol);
    if (GELF_ST_TYPE(symbol.st_info) == STT_SECTION)
      return name_of(elf_getscn(elf_.get(), symbol.st_shndx));
    return elf_strptr(elf_.get(), header(section(".symtab")).sh_link, symbol.st_name);
  }

  std::string bytes_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
};

constexpr unsigned immediate = 4;

TEST(Relocations, NameAGlobalItselfAndAStaticByItsSection) {
  const ElfFile file(compile(R"(
    .data
    .globl visible
    .quad 0
    visible: .quad 0
    private: .quad visible + 1, private + 2
    .text
    r1 = visible ll; r2 = private + 4 ll; r3 = external ll)",
                             {}, "test.s"));
  EXPECT_THAT(file.relocations(".text", immediate),
              ElementsAre("1 visible 0", "1 .data 20", "1 external 0"));
  EXPECT_THAT(file.relocations(".data", 0), ElementsAre("2 visible 1", "2 .data 18"));
}

TEST(Relocations, AreNeededForCallsThatLeaveTheSection) {
  const ElfFile file(compile(R"(
    .globl visible
    visible: call private; exit
    private: exit
    .section xdp, "ax"
    call visible; call private; call external)",
                             {}, "test.s"));
  EXPECT_THAT(file.relocations(".text", immediate), IsEmpty());
  EXPECT_THAT(file.relocations("xdp", immediate),
              ElementsAre("10 visible -1", "10 .text 1", "10 external -1"));
}

TEST(Relocations, NeverAddAFieldOffsetToAGlobal) {
  const ElfFile file(compile("struct { int a, b; } pair; int *second(void) { return &pair.b; }"));
  EXPECT_THAT(file.relocations(".text", immediate), ElementsAre("1 pair 0"));
}

TEST(Relocations, GiveBtfTheOffsetsOfVariables) {
  const ElfFile file(compile(R"(
    int first = 1;
    __attribute__((used)) static int second = 2;
    const int fixed = 3;)"));
  EXPECT_THAT(file.relocations(".BTF", 0),
              UnorderedElementsAre("4 first 0", "4 .data 4", "3 fixed 0"));
}

TEST(AssemblyOutput, AssemblesToTheSameObject) {
  const std::string folder = OSMIA_SOURCE_DIR "/tests/files/run/";
  for (const char* area : {"object", "core", "asm"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder + area)) {
      const std::string source =
          (std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str();
      for (const char* target : {"--target=bpfel", "--target=bpfeb"}) {
        const std::string text = compile(source, {target, "-S"}, entry.path().c_str());
        EXPECT_TRUE(compile(text, {target}, "test.s") ==
                    compile(source, {target}, entry.path().c_str()))
            << entry.path() << ' ' << target;
      }
    }
  }
}

}  // namespace
}  // namespace osmia::object
