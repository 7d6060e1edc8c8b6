#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <sstream>

#include "ir/parse.h"
#include "ir/print.h"
#include "support/fatal.h"
#include "support/sources.h"

namespace osmia::ir {
namespace {

using testing::HasSubstr;

// The text as it is printed again, or "error on line N: message".
std::string reprint(const std::string& text) {
  Arena arena;
  NameTable names(arena);
  types::TypeTable types(arena);
  Sources sources;
  try {
    return print(parse(text, sources.add_text("test.ir", text), arena, names, types));
  } catch (const Fatal& fatal) {
    return format("error on line {}: {}", sources.position(fatal.location()).line, fatal.what());
  }
}

std::string reprint_body(const std::string& body) {
  return reprint("function @f {\n" + body + "\n}\n");
}

TEST(IrText, LocatesWhatItCannotRead) {
  EXPECT_EQ(reprint_body("b0:\n return.i32 %x"), "error on line 3: no such value");
  EXPECT_EQ(reprint_body("b0:\n jump b1"), "error on line 3: no such block");
  EXPECT_EQ(reprint_body("b0:\n call @g()\n return"), "error on line 3: no such symbol");
  EXPECT_EQ(reprint_body("b0:\n frobnicate"), "error on line 3: expected an instruction");
}

TEST(IrChecker, RefusesAUseThatItsDefinitionDoesNotDominate) {
  EXPECT_THAT(reprint_body(R"(
    b0(%x: i32):
      branch.i32 equal %x, 0 -> b1, b2
    b1:
      %y = add.i32 %x, 1
      jump b2
    b2:
      return.i32 %y)"),
              HasSubstr("does not dominate its use"));
}

TEST(IrChecker, RefusesMalformedBlocks) {
  EXPECT_THAT(reprint_body("b0:\n %x = negate.i32 1"), HasSubstr("one terminator"));
  EXPECT_THAT(reprint_body("b0:\n jump b0"), HasSubstr("an edge leads to the entry"));
  EXPECT_THAT(reprint_body("b0:\n %x = add.i32 1\n return"), HasSubstr("number of operands"));
  EXPECT_THAT(reprint_body("b0:\n %x = load.i32 [0] size 3\n return"), HasSubstr("1, 2, 4 or 8"));
}

TEST(IrChecker, IgnoresUnreachableBlocks) {
  EXPECT_THAT(reprint_body("b0:\n return\n b1:\n %x = add.i32 1"), HasSubstr("b0:\n  return\n}"));
}

TEST(IrText, DamagedTextIsRefusedOrPrintsStably) {
  const std::ifstream file(OSMIA_SOURCE_DIR "/tests/files/ir/round_trip.expected");
  const std::string original = (std::ostringstream() << file.rdbuf()).str();
  std::mt19937 random(1);
  unsigned accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = original;
    const std::string patch = original.substr(random() % original.size(), random() % 4);
    text.replace(random() % text.size(), random() % 4, patch);
    const std::string printed = reprint(text);
    if (printed.starts_with("error on line")) continue;
    ++accepted;
    ASSERT_EQ(reprint(printed), printed) << text;
  }
  EXPECT_GT(accepted, 100U);
}

}  // namespace
}  // namespace osmia::ir
