// The osmia command, as a shell and a build system see it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/format.h"

namespace osmia {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::string_view elf_magic = "\177ELF";

class Command : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "osmia-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    root_ = pattern;
    fs::create_directory(root_ / "work");
  }

  void TearDown() override { fs::remove_all(root_); }

  fs::path path_of(const fs::path& name) const { return root_ / "work" / name; }

  void write(const fs::path& name, std::string_view text) const {
    fs::create_directories(path_of(name).parent_path());
    std::ofstream(path_of(name)) << text;
  }

  std::string read(const fs::path& name) const {
    std::stringstream text;
    text << std::ifstream(path_of(name)).rdbuf();
    return text.str();
  }

  std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const fs::path& path : fs::directory_iterator(path_of("")))
      names.push_back(path.filename());
    std::sort(names.begin(), names.end());
    return names;
  }

  // Runs a line of shell in which `osmia` is the compiler, and returns its exit status.
  int shell(std::string_view line) const {
    const std::string script =
        format("cd '{}' && PATH='{}':$PATH && ({}) </dev/null >../out 2>../err",
               path_of("").string(), fs::path(OSMIA_COMMAND).parent_path().string(), line);
    return WEXITSTATUS(std::system(script.c_str()));
  }

  std::string output_of(std::string_view line) const {
    EXPECT_EQ(shell(line), 0) << line << '\n' << messages();
    return read("../out");
  }

  std::string refusal_of(std::string_view line) const {
    EXPECT_EQ(shell(line), 1) << line;
    return messages();
  }

  std::string messages() const { return read("../err"); }

 private:
  fs::path root_;
};

TEST_F(Command, NamesItsOutputsAfterItsInputs) {
  write("src/a.bpf.c", "int a;");
  write("b.c", "int b;");
  output_of("osmia -c src/a.bpf.c b.c && osmia -S -fstack-usage b.c");
  EXPECT_THAT(files(), ElementsAre("a.bpf.o", "b.c", "b.o", "b.s", "b.su", "src"));
  EXPECT_THAT(read("a.bpf.o"), StartsWith(elf_magic));
}

TEST_F(Command, ReadsStandardInputAndWritesStandardOutput) {
  EXPECT_THAT(output_of("echo 'int a;' | osmia -x c -c - -o -"), StartsWith(elf_magic));
}

TEST_F(Command, RefusesWhatItDoesNotKnow) {
  EXPECT_THAT(refusal_of("osmia -ftrapv a.c"), HasSubstr("unsupported option '-ftrapv'"));
  EXPECT_THAT(refusal_of("osmia -mcpu=v9 a.c"), HasSubstr("expected one of v1, v2, v3, v4"));
  EXPECT_THAT(refusal_of("osmia -target arm-linux a.c"),
              HasSubstr("cannot compile for 'arm-linux'"));
  EXPECT_THAT(refusal_of("osmia a.c -o"), HasSubstr("'-o' needs a value"));
  EXPECT_THAT(refusal_of("osmia absent.c"), HasSubstr("absent.c"));
  EXPECT_THAT(refusal_of("osmia a.c b.c -o c.o"), HasSubstr("several inputs"));
  EXPECT_THAT(refusal_of("osmia"), HasSubstr("no input files"));
}

TEST_F(Command, HardeningFlagsChangeNothing) {
  write("a.c", "int f(int x) { char a[8] = {1}; return a[x & 7]; }");
  EXPECT_EQ(
      output_of("osmia -O2 -Werror a.c -o - -fstack-protector-strong -fstack-clash-protection "
                "-fcf-protection=full -fPIE -Wp,-D_FORTIFY_SOURCE=3 -Wformat -Wdate-time "
                "-Werror=format-security -fno-omit-frame-pointer -flto=auto -Wl,-z,now -pipe"),
      output_of("osmia -O2 a.c -o -"));
}

TEST_F(Command, ExpandsResponseFiles) {
  write("a b.c", "A B");
  write("outer", "'-DA=1 + 1'\r\n@inner a\\ b.c");
  write("inner", "\xef\xbb\xbf-DB=\\\"b\\\"");
  write("loop", "@loop");
  EXPECT_EQ(output_of("osmia -E -P @outer"), "1 + 1 \"b\"\n");
  EXPECT_THAT(refusal_of("osmia @loop"), HasSubstr("recursively"));
}

TEST_F(Command, LeavesTheOldOutputAfterAnError) {
  write("a.c", "int a = ;");
  write("a.o", "old");
  refusal_of("osmia -MD -c a.c");
  EXPECT_THAT(files(), ElementsAre("a.c", "a.o"));
  EXPECT_EQ(read("a.o"), "old");
}

TEST_F(Command, LeavesNoPartOfAnOutputThatCannotBeWritten) {
  write("a.c", "char big[100000] = {1};");
  EXPECT_THAT(refusal_of("trap '' XFSZ; ulimit -f 8; osmia -c a.c"), HasSubstr("File too large"));
  EXPECT_THAT(files(), ElementsAre("a.c"));
}

TEST_F(Command, NeverWritesOverAnInput) {
  write("a.c", "#include \"a.h\"");
  write("a.h", "int a;");
  EXPECT_THAT(refusal_of("osmia -c a.c -o ./a.c"), HasSubstr("would overwrite"));
  EXPECT_THAT(refusal_of("ln -s a.h link && osmia -MD -MF link -c a.c"),
              HasSubstr("would overwrite"));
  EXPECT_EQ(read("a.h"), "int a;");
}

TEST_F(Command, QuotesDependenciesForMakeAndNamesNoBuiltInHeader) {
  write("a b$#/a.c", "#include <stddef.h>\n#include \"a.h\"\n#include \"a.h\"\n#include <s.h>");
  write("a b$#/a.h", "");
  write("system/s.h", "");
  EXPECT_EQ(output_of("osmia -M -MP -isystem system 'a b$#/a.c'"),
            "a.o: a\\ b$$\\#/a.c a\\ b$$\\#/a.h system/s.h\na\\ b$$\\#/a.h:\nsystem/s.h:\n");
  output_of("osmia -Wp,-MMD,deps -MT first -MQ '$x' -isystem system -c 'a b$#/a.c'");
  EXPECT_EQ(read("deps"), "first $$x: a\\ b$$\\#/a.c a\\ b$$\\#/a.h\n");
}

TEST_F(Command, CompilesItsOwnPreprocessedOutput) {
  write("a.h", "static inline int unused(void) { return 0; }");
  write("a.c",
        "#include \"a.h\"\n#define N 1\n#pragma pack(N)\nstruct { char a; int b; } s;\n"
        "_Static_assert(sizeof s == 5, \"\");\nint bad = missing;");
  EXPECT_THAT(refusal_of("osmia -E a.c -o b.i && osmia -Wall -c b.i"),
              testing::MatchesRegex("a.c:6:11: error: [^\n]*missing.*\n1 error generated.\n"));
}

TEST_F(Command, AnswersTheProbesOfBuildScripts) {
  EXPECT_THAT(output_of("osmia --version"),
              ContainsRegex("^osmia [a-z ]*clang version 22\\.[0-9]+\\.[0-9]+"));
  EXPECT_THAT(output_of("osmia --target=s390x-linux-gnu --version"),
              HasSubstr("\nTarget: s390x-linux-gnu\n"));
  EXPECT_THAT(output_of("osmia --target=bpf -mcpu=help 2>&1"), HasSubstr("v4"));
  EXPECT_THAT(
      output_of("osmia -v -E - 2>&1"),
      ContainsRegex("#include <...> search starts here:\n( /[^ \n]+\n)+End of search list.\n"));
  EXPECT_THAT(output_of("echo '#include <stdbool.h>' | "
                        "osmia -nostdinc -isystem $(osmia -print-file-name=include) -dM -E -"),
              HasSubstr("#define true 1"));
}

TEST_F(Command, ShowsWhereAnErrorCameFrom) {
  write("a.c", "#define JOIN(a) a ## -\n#define OUTER JOIN(+)\n#include \"a.h\"");
  write("a.h", "\t/* \xc3\xa9 \x1b */ OUTER");
  EXPECT_EQ(refusal_of("osmia -E a.c"), R"(In file included from a.c:3:
./a.h:1:13: error: pasting formed '+-', an invalid preprocessing token
    1 |         /* é <U+001B> */ OUTER
      |                          ^
a.c:2:15: note: expanded from macro 'OUTER'
    2 | #define OUTER JOIN(+)
      |               ^
a.c:1:19: note: expanded from macro 'JOIN'
    1 | #define JOIN(a) a ## -
      |                   ^
1 error generated.
)");
  EXPECT_THAT(refusal_of("osmia -E -fcolor-diagnostics a.c"), HasSubstr("\033[1;31merror: "));
}

TEST_F(Command, StopsAtTheErrorLimit) {
  write("a.c", "#error one\n#error two\n#error three\n");
  EXPECT_THAT(
      refusal_of("osmia -E -ferror-limit=2 a.c"),
      testing::AllOf(HasSubstr("two"), Not(HasSubstr("three")), HasSubstr("too many errors")));
}

TEST_F(Command, WritesJsonThatHoldsUsersTextAsText) {
  write("a \"b\".c", "/* \xc3\xa9 */ #warning \"\\ \xff\n");
  const std::string load =
      "python3 -c 'import json, sys; v = json.load(sys.stdin); print(ascii({}))'";
  EXPECT_EQ(output_of("osmia -fdiagnostics-format=sarif -MJ entry -c *.c 2>&1 | " +
                      fmt::format(fmt::runtime(load), R"(v["runs"][0]["results"])")),
            R"([{'ruleId': '-W#warnings', 'level': 'warning', 'message': {'text': '"\\ \ufffd'}, )"
            R"('locations': [{'physicalLocation': {'artifactLocation': {'uri': 'a%20%22b%22.c'}, )"
            R"('region': {'startLine': 1, 'startColumn': 10}}}]}])"
            "\n");
  EXPECT_EQ(
      output_of("sed 's/,$//' entry | " + fmt::format(fmt::runtime(load), R"(v["arguments"])")),
      R"(['osmia', '--target=bpf', '-fdiagnostics-format=sarif', '-c', 'a "b".c'])"
      "\n");
}

TEST_F(Command, TakesTheDateFromTheEnvironment) {
  EXPECT_EQ(output_of("echo __DATE__ __TIME__ | SOURCE_DATE_EPOCH=86461 osmia -E -P -"),
            "\"Jan  2 1970\" \"00:01:01\"\n");
}

TEST_F(Command, ReadsAFileHoweverItWasSaved) {
  for (const std::string& text :
       {"#define A \\\n1\nA __LINE__\n"s, "\xef\xbb\xbf#define A \\\r\n1\r\nA __LINE__\r\n\x1a"s,
        "#define A \\\r1\rA __LINE__"s, "#define A \\ \t\n1\n\fA\xc2\xa0__LINE__ // \xff"s}) {
    write("a.c", text);
    EXPECT_EQ(output_of("osmia -E -P a.c"), "1 3\n") << text;
  }
}

TEST_F(Command, NamesWhatIsWrongWithAnEncoding) {
  for (const std::string& text : {"\377\376i\0n\0t\0 \0"s, "\0i\0n\0t\0 "s}) {
    write("a.c", text);
    EXPECT_THAT(refusal_of("osmia a.c"), HasSubstr("'a.c' is encoded in UTF-16"));
  }
  write("a.c", "char *a = \xe2\x80\x9c;");
  EXPECT_THAT(refusal_of("osmia a.c"), HasSubstr("a.c:1:11: error: unexpected character <U+201C>"));
}

TEST_F(Command, TheManualListsTheOptionsOfHelp) {
  const fs::path page = fs::path(OSMIA_SOURCE_DIR) / "docs/flags.md";
  const std::string help = output_of("osmia --help");
  std::string text = read(page);
  const std::size_t start = text.find("Usage: osmia");
  text.replace(start, text.find("```", start) - start, help);
  if (std::getenv("OSMIA_UPDATE")) write(page, text);
  EXPECT_EQ(read(page), text) << "OSMIA_UPDATE=1 rewrites " << page;
}

}  // namespace
}  // namespace osmia
