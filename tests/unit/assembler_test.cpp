#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <fstream>
#include <random>
#include <sstream>

#include "assembler/printer.h"
#include "assembler/streamer.h"
#include "harness/runner.h"
#include "isa/encoding.h"
#include "isa/forms.h"
#include "object/elf_writer.h"
#include "support/fatal.h"

namespace osmia::assembler {
namespace {

using isa::Reg;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

struct Assembly {
  explicit Assembly(target::Target target = {}) : streamer(object, target, diagnostics) {}
  explicit Assembly(std::string source, target::Target target = {}) : Assembly(target) {
    text = std::move(source);
    try {
      streamer.assemble_file(text, sources.add_text("test.s", text));
      streamer.finish();
    } catch (const Fatal& fatal) {
      diagnostics.add_fatal(fatal.location(), fatal.what());
    }
  }

  // Each as "line:column: message".
  std::string errors() const {
    std::string all;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
      const Position at = sources.position(diagnostic.location);
      all += format("{}:{}: {}\n", at.line, at.column, diagnostic.message);
    }
    return all;
  }

  std::string bytes() const {
    EXPECT_EQ(errors(), "");
    return object.sections.begin()->bytes;
  }

  std::vector<std::string> instructions() const {
    std::vector<std::string> texts;
    const std::string code = bytes();
    for (std::size_t at = 0; at < code.size();) {
      const isa::Instruction instruction = isa::decode(code.substr(at), object.order).value();
      texts.push_back(isa::to_string(instruction));
      at += instruction.slots() * isa::slot_size;
    }
    return texts;
  }

  std::string text;
  Sources sources;
  Diagnostics diagnostics{sources};
  object::Object object;
  Streamer streamer;
};

int64_t value_of(const std::string& expression) {
  return ByteOrder{}.load(Assembly(".quad " + expression).bytes().data(), 8);
}

// Each form of the table several times, with random operands.
std::string random_instructions() {
  std::mt19937_64 random(1);
  std::string text;
  for (const isa::Form& form : isa::forms()) {
    // LLVM prints this form, but cannot read it.
    if (form.pattern.view() == "r$d = w$s") continue;
    for (int copy = 0; copy < 8; ++copy) {
      isa::Instruction instruction = form.fixed;
      for (const char letter : form.operands.view()) {
        const bool is_small = letter == 'd' || letter == 's' || letter == 'k';
        const int64_t number = static_cast<int64_t>(random()) >> random() % 64;
        // LLVM takes only part of the range of these two.
        const bool is_limited = letter == 'J' || form.shape.view().starts_with("ld_pseudo");
        const int64_t wide = is_limited ? number & INT16_MAX : number;
        isa::set_operand(instruction, static_cast<isa::Operand>(letter),
                         is_small ? random() % 11 : wide);
      }
      isa::print(form, instruction, {}, text);
      text += '\n';
    }
  }
  return text;
}

TEST(Instructions, AreEncodedAsLlvmEncodesThem) {
  if (std::system("llvm-mc-22 --version >/dev/null 2>&1") != 0) GTEST_SKIP() << "no llvm-mc-22";
  const std::string text = random_instructions();
  const std::string path = testing::TempDir() + format("osmia-instructions-{}", getpid());
  for (const bool big_endian : {false, true}) {
    std::ofstream(path + ".s") << text;
    const std::string command =
        format("llvm-mc-22 -triple={} -mcpu=v4 -filetype=obj '{}.s' -o '{}.o'",
               big_endian ? "bpfeb" : "bpfel", path, path);
    ASSERT_EQ(std::system(command.c_str()), 0);
    const std::string theirs = (std::ostringstream() << std::ifstream(path + ".o").rdbuf()).str();
    const Assembly ours(text, {.big_endian = big_endian});
    constexpr std::size_t elf_header_size = 64;
    EXPECT_TRUE(theirs.substr(elf_header_size).starts_with(ours.bytes()));
  }
  std::remove((path + ".s").c_str());
  std::remove((path + ".o").c_str());
}

TEST(Instructions, TakeAnySpacingCaseAndComments) {
  EXPECT_THAT(
      Assembly("R1=*(U8*)(r2-4+1);/* a\n b */w1 s>>= 2 // c; r0 = 1\r\nEXIT # d").instructions(),
      ElementsAre("w1 = *(u8 *)(r2 - 3)", "w1 s>>= 2", "exit"));
}

TEST(Instructions, TakeExpressionsAsOperands) {
  EXPECT_THAT(Assembly("size = 4; r1 += -(size * 2); r2 = ~0; r3 = 1ULL << 40 ll").instructions(),
              ElementsAre("r1 += -8", "r2 = -1", "r3 = 1099511627776 ll"));
}

TEST(Expressions, HaveThePrecedenceOfGnuAs) {
  EXPECT_EQ(value_of("1 + 2 << 3"), 17);
  EXPECT_EQ(value_of("1 | 2 + 3"), 6);
  EXPECT_EQ(value_of("1 < 2"), -1);
  EXPECT_EQ(value_of("-8 >> 60"), 15);
  EXPECT_EQ(value_of("010 + 0b11 + 0x10u + 'a'"), 8 + 3 + 16 + 97);
  EXPECT_EQ(value_of("(1 << 63) / -1"), INT64_MIN);
}

TEST(Expressions, MayMeasureLabelsThatComeLater) {
  EXPECT_THAT(Assembly("a: r0 = (b - a) / 8; r1 = later ll; b: .set later, 1 << 32").instructions(),
              ElementsAre("r0 = 3", "r1 = 4294967296 ll"));
}

TEST(Labels, WithNumbersAreTheNearestInTheirDirection) {
  EXPECT_THAT(Assembly("1: goto 1f; goto 1b; 1: gotol 1b; may_goto 1f; exit; 1:").instructions(),
              ElementsAre("goto +1", "goto -2", "gotol -1", "may_goto +1", "exit"));
}

TEST(Data, IsStoredInTheTargetsByteOrder) {
  const std::string source =
      R"(.short 0x102; .ascii "a\n\101"; .uleb128 300; .sleb128 -2; .fill 2, 1, 7)";
  EXPECT_EQ(Assembly(source).bytes(), "\2\1a\nA\xac\2\x7e\7\7");
  EXPECT_EQ(Assembly(source, {.big_endian = true}).bytes(), "\1\2a\nA\xac\2\x7e\7\7");
}

TEST(Macros, TakePositionalNamedAndDefaultArguments) {
  const Assembly assembly(R"(
    .macro add register, amount=1
      \register += \amount
    .endm
    add r1
    add r2 3 + 4
    add amount=5, register=w3)");
  EXPECT_THAT(assembly.instructions(), ElementsAre("r1 += 1", "r2 += 7", "w3 += 5"));
}

TEST(Macros, RecurseUntilAConditionStopsThem) {
  const Assembly assembly(R"(
    .macro down n
      .ifeq \n
        .exitm
      .endif
      r0 = \n
      down (\n - 1)
    .endm
    down 2)");
  EXPECT_THAT(assembly.instructions(), ElementsAre("r0 = 2", "r0 = 1"));
}

TEST(Repetitions, NestAndSeeAssignments) {
  const Assembly assembly(R"(
    i = 0
    .irp n, 1, 2
      .rept \n; r\n = i; i = i + 1; .endr
    .endr)");
  EXPECT_THAT(assembly.instructions(), ElementsAre("r1 = 0", "r2 = 1", "r2 = 2"));
}

TEST(Conditions, SkipTextWithoutReadingIt) {
  const Assembly assembly(R"(
    .ifc a, b
      garbage " .if
      .if 1; r0 = 1; .else; r0 = 2; .endif
    .elseif 2 > 1
      r0 = 3
    .else
      r0 = 4
    .endif)");
  EXPECT_THAT(assembly.instructions(), ElementsAre("r0 = 3"));
}

TEST(Errors, PointAtTheirCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"exit\n  r1 = r2 + 1", "2:3: invalid instruction"},
      {"r1 = -r2", "1:7: this instruction needs the same register in both places"},
      {"r1 = *(u8 *)(r2 + 40000)", "1:17: 40000 does not fit in 16 bits"},
      {"r1 = 0x100000000", "1:1: immediate 4294967296 does not fit in 32 bits"},
      {"goto nowhere", "1:1: jump to undefined label 'nowhere'"},
      {"goto 1f", "1:1: no later label '1'"},
      {"goto x; .zero 400000; x:", "1:1: jump is too far"},
      {"goto x; .data; x:", "1:1: jump to 'x', which is in another section"},
      {"x:\nx:", "2:1: symbol 'x' is already defined"},
      {"r1 = x", "1:1: the address of 'x' does not fit here"},
      {".byte 1 / 0", "1:9: division by zero"},
      {".byte 256", "1:7: value 256 is out of range"},
      {"a = b\nb = a", "1:1: assigned value is undefined, or depends on itself"},
      {".incbin \"x\"", "1:1: unknown or unsupported directive '.incbin'"},
      {".bss; exit", "1:7: section '.bss' can hold only zeros"},
      {".rept 2\nexit", "1:1: '.rept' without '.endr'"},
      {"\n.if 1", "2:1: '.if' without '.endif'"},
      {"exit /* ", "1:6: unterminated /* comment"},
      {".macro m\nbad\n.endm\n m", "4:2: invalid instruction"},
      {".macro m\nm\n.endm\nm", "4:1: macros and repetitions nest more than 256 deep"},
      {".rept 1 << 40\n.endr", "1:1: assembly macros and repetitions expand to more than"},
      {".zero 1 << 40", "1:1: section '.text' is too large"},
      {".byte " + std::string(100'000, '('), "expression is nested too deeply"},
  };
  for (const auto& [source, error] : cases)
    EXPECT_THAT(Assembly(source).errors(), HasSubstr(error));
}

TEST(Errors, InARepetitionAreReportedOnce) {
  EXPECT_THAT(Assembly(".rept 9; bad; .endr").diagnostics.all(), SizeIs(1));
}

TEST(PrintedText, AssemblesToTheSameFile) {
  const std::string source = random_instructions() + R"(
    .section "odd name", "ax"
    .globl f; .type f, @function; .hidden f; .weak optional
    f: r1 = "r2" + 4 ll; call optional; call 1f; .8byte 0x1234; 1: if r1 > 2 goto f; exit
    .size f, . - f
    inside = f + 4
    .byte 1; r2 = number ll; .quad f
    .data
    "r2": .asciz "text\377"; .quad "r2" + 1, 1b; .long f
    .comm shared, 24, 8
    .set number, -5)";
  for (const bool big_endian : {false, true}) {
    const Assembly first(source, {.big_endian = big_endian});
    const Assembly second(print(first.object, first.sources), {.big_endian = big_endian});
    EXPECT_EQ(first.errors() + second.errors(), "");
    EXPECT_TRUE(object::write_elf(first.object) == object::write_elf(second.object));
  }
}

// Blocks of random sizes, each visited once in a random order, which the result encodes.
void check_random_tour(target::Cpu cpu, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<int> order(60);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);

  Assembly assembly(target::Target{cpu});
  Streamer& out = assembly.streamer;
  out.begin_function(out.symbol("tour"), out.current_section(), {});
  std::vector<Label> labels;
  for (std::size_t i = 0; i <= order.size(); ++i) labels.push_back(out.new_label());
  out.emit(isa::mov(isa::Width::w64, Reg::r0, 0));
  out.emit_jump(isa::jump(), labels[0]);
  for (const int step : order) {
    out.bind(labels[step]);
    out.emit(isa::alu(isa::AluOp::mul, isa::Width::w64, Reg::r0, 31));
    for (unsigned i = random() % 3000; i > 0; --i) out.emit(isa::ld_imm64(Reg::r1, -1));
    if (step % 7 == 0) out.assemble("goto +900; .rept 900; exit; .endr; r1 = 0", {});
    out.emit(isa::alu(isa::AluOp::add, isa::Width::w64, Reg::r0, step));
    if (step % 3 == 0) out.assemble("if r0 != -1 goto " + out.text_of(labels[step + 1]), {});
    if (step % 3 == 1)
      out.emit_jump(isa::jump_if(isa::Condition::ne, isa::Width::w64, Reg::r0, -1),
                    labels[step + 1]);
    out.emit_jump(isa::jump(), labels[step % 3 == 2 ? step + 1 : 0]);
  }
  out.bind(labels.back());
  out.emit(isa::exit());
  out.end_function();
  out.finish();
  ASSERT_EQ(assembly.errors(), "");

  uint64_t expected = 0;
  for (std::size_t step = 0; step < order.size(); ++step) expected = expected * 31 + step;
  const auto runner = harness::load_in_interpreter(object::write_elf(assembly.object), {cpu});
  EXPECT_EQ(runner->run({"tour"}).value, expected);
}

TEST(FarJumps, ArriveThroughIslands) { check_random_tour(target::Cpu::v1, 1); }
TEST(FarJumps, ArriveThroughGotol) { check_random_tour(target::Cpu::v4, 2); }

}  // namespace
}  // namespace osmia::assembler
