// --vmlinux-btf. The reference is the header that libbpf makes of the same BTF.
#include <bpf/btf.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdarg>
#include <cstdio>
#include <map>
#include <memory>
#include <random>

#include "harness/compile.h"
#include "support/format.h"

namespace osmia {
namespace {

using testing::HasSubstr;
using testing::Not;
using Btf = std::unique_ptr<btf, void (*)(btf*)>;
using Files = std::map<std::string, std::string>;

constexpr const char* kernel_source = R"(
  typedef unsigned int u32;
  enum state { IDLE, BUSY = -1 };
  enum wide { FAR = 1ULL << 40 };
  struct opaque;
  struct list { struct list *next, *prev; };
  struct __attribute__((packed)) wire { char kind; u32 length; };
  struct task {
    u32 pid;
    unsigned frozen : 1, level : 5;
    enum state state;
    union { long word; struct { short low, high; }; };
    const char name[16];
    struct list children[2];
    struct wire wire;
    struct opaque *secret;
    int (*run)(struct task *, enum wide, ...);
  };
  __attribute__((btf_decl_tag("bpf_kfunc"))) int wake(struct task *task) { return 0; }
  int internal(void) { return 0; })";

constexpr const char* program = R"(
  #include "vmlinux.h"
  struct task copy;
  long f(struct task *t) {
    return t->pid + t->level + (t->state == BUSY) + t->high + t->name[3] + t->wire.length + FAR +
           (long)t->children[1].prev->next + !t->secret + sizeof(struct task);
  })";

// The output, or else the messages.
std::string compile(std::string_view source, Files files, std::vector<const char*> flags) {
  flags.insert(flags.end(), {"-O2", nullptr});
  const auto read_file = [](void* context, const char* path, std::size_t* size) -> const char* {
    const Files& given = *static_cast<Files*>(context);
    const auto file = given.find(path);
    if (file == given.end()) return nullptr;
    *size = file->second.size();
    return file->second.data();
  };
  const osmia_request request{.size = sizeof request,
                              .arguments = flags.data(),
                              .source = source.data(),
                              .source_size = source.size(),
                              .read_file = read_file,
                              .context = &files};
  const std::unique_ptr<const osmia_result, void (*)(const osmia_result*)> result(
      osmia_compile(&request), osmia_free);
  return result->status == OSMIA_OK ? std::string(result->output, result->output_size)
                                    : result->messages;
}

std::string with_btf(std::string_view source, const std::string& bytes) {
  return compile(source, {{"k.btf", bytes}}, {"-S", "--vmlinux-btf=k.btf"});
}

std::string with_header(std::string_view source, const Btf& types) {
  std::string header =
      "#pragma clang attribute push (__attribute__((preserve_access_index)), apply_to = record)\n";
  const auto print = [](void* text, const char* pattern, va_list arguments) {
    char piece[1024];
    std::vsnprintf(piece, sizeof piece, pattern, arguments);
    *static_cast<std::string*>(text) += piece;
  };
  btf_dump* dump = btf_dump__new(types.get(), print, &header, nullptr);
  for (uint32_t id = 1; id < btf__type_cnt(types.get()); ++id) btf_dump__dump_type(dump, id);
  btf_dump__free(dump);
  return compile(source, {{"./vmlinux.h", header + "#pragma clang attribute pop\n"}}, {"-S"});
}

std::string bytes_of(const Btf& types) {
  uint32_t size = 0;
  const void* bytes = btf__raw_data(types.get(), &size);
  return {static_cast<const char*>(bytes), size};
}

class KernelTypes : public testing::Test {
 protected:
  const std::string elf_ = harness::compile(kernel_source);
  const std::size_t start_ = elf_.find("\x9f\xeb\x01\x00\x18\x00\x00\x00", 0, 8);
  const Btf types_{btf__new(&elf_[start_], elf_.size() - start_), btf__free};
  const std::string raw_ = bytes_of(types_);
};

TEST_F(KernelTypes, GiveTheCodeAndRelocationsOfTheHeader) {
  const std::string expected = with_header(program, types_);
  ASSERT_THAT(expected, HasSubstr("exit"));
  EXPECT_EQ(with_btf(program, raw_), expected);
  EXPECT_EQ(with_btf(program, elf_), expected);
  btf__set_endianness(types_.get(), BTF_BIG_ENDIAN);
  EXPECT_EQ(with_btf(program, bytes_of(types_)), expected);
}

TEST_F(KernelTypes, DeclareKfuncsAndNoOtherFunctions) {
  const std::string call = "#include \"vmlinux.h\"\nint f(struct task *t) { return wake(t); }";
  EXPECT_THAT(with_btf(call, raw_), HasSubstr("call wake"));
  EXPECT_THAT(with_btf("#define BPF_NO_KFUNC_PROTOTYPES\n" + call, raw_),
              HasSubstr("undeclared function 'wake'"));
  EXPECT_THAT(with_btf("#include \"vmlinux.h\"\nint f(void) { return internal(); }", raw_),
              HasSubstr("undeclared function 'internal'"));
}

TEST_F(KernelTypes, ClashWithTheProgramsOwn) {
  EXPECT_THAT(with_btf("#include \"vmlinux.h\"\nstruct list { int a; };", raw_),
              HasSubstr("redefinition"));
}

TEST_F(KernelTypes, IncludeThoseOfModules) {
  const int task = btf__find_by_name(types_.get(), "task");
  Files files{{"k.btf", raw_}};
  for (const std::string name : {"first", "second"}) {
    const Btf module(btf__new_empty_split(types_.get()), btf__free);
    const int pointer = btf__add_ptr(module.get(), task);
    btf__add_struct(module.get(), name.c_str(), 16);
    btf__add_field(module.get(), ("owner_of_" + name).c_str(), pointer, 64, 0);
    files[name + ".btf"] = bytes_of(module);
  }
  const char* source = R"(
    #include "vmlinux.h"
    _Static_assert(__builtin_offsetof(struct second, owner_of_second) == 8, "");
    int f(struct first *a, struct second *b) {
      return a->owner_of_first->pid + b->owner_of_second->pid;
    })";
  EXPECT_THAT(
      compile(source, files,
              {"-S", "--vmlinux-btf=k.btf", "--module-btf=first.btf", "--module-btf=second.btf"}),
      HasSubstr("exit"));
  EXPECT_THAT(with_btf(source, files["first.btf"]), HasSubstr("it is a module's BTF"));
}

TEST_F(KernelTypes, NameTheFileThatIsDamaged) {
  EXPECT_THAT(with_btf(program, raw_.substr(0, raw_.size() / 2)),
              HasSubstr("'k.btf': it is shorter than its header says"));
  EXPECT_THAT(with_btf(program, "\x1f\x8b" + raw_), HasSubstr("is it compressed?"));
  std::mt19937 random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = raw_;
    bytes[random() % bytes.size()] = static_cast<char>(random() % (trial % 2 == 0 ? 256 : 32));
    EXPECT_THAT(with_btf(program, bytes), Not(HasSubstr("internal compiler error"))) << trial;
  }
}

TEST(RunningKernel, HasTheLayoutsThatItsBtfStates) {
  const Btf types(btf__parse_raw("/sys/kernel/btf/vmlinux"), btf__free);
  if (!types) GTEST_SKIP() << "this kernel has no BTF";
  std::string source = "#include \"vmlinux.h\"\n";
  std::map<std::string, int> counts;
  for (uint32_t id = 1; id < btf__type_cnt(types.get()); ++id) {
    const btf_type* type = btf__type_by_id(types.get(), id);
    std::string name = btf__name_by_offset(types.get(), type->name_off);
    if (name.empty() || !(btf_is_composite(type) || (btf_is_any_enum(type) && btf_vlen(type) != 0)))
      continue;
    if (const int count = ++counts[name]; count > 1) name += format("___{}", count);
    if (!btf_is_struct(type)) continue;
    source += format("_Static_assert(sizeof(struct {}) == {}, \"\");\n", name, type->size);
    for (uint32_t index = 0; index < btf_vlen(type); ++index) {
      const char* member = btf__name_by_offset(types.get(), btf_members(type)[index].name_off);
      if (*member == '\0' || btf_member_bitfield_size(type, index) != 0) continue;
      source += format("_Static_assert(__builtin_offsetof(struct {}, {}) == {}, \"\");\n", name,
                       member, btf_member_bit_offset(type, index) / 8);
    }
  }
  EXPECT_EQ(compile(source, {}, {"--vmlinux-btf", "-fsyntax-only"}), "");
}

}  // namespace
}  // namespace osmia
