// The C API.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <thread>

#include "osmia.h"
#include "support/format.h"

namespace osmia {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Result = std::unique_ptr<const osmia_result, void (*)(const osmia_result*)>;

Result compile(std::string_view source, std::vector<const char*> arguments = {},
               osmia_request request = {}) {
  arguments.push_back(nullptr);
  request.size = sizeof request;
  request.arguments = arguments.data();
  request.source = source.data();
  request.source_size = source.size();
  return {osmia_compile(&request), osmia_free};
}

std::string output_of(const Result& result) {
  EXPECT_EQ(result->status, OSMIA_OK) << result->messages;
  return {result->output, result->output_size};
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- != 0) result += text;
  return result;
}

// M40 expands to 2^40 numbers.
std::string exponential_macro() {
  std::string source = "#define M0 1,\n";
  for (int level = 1; level <= 40; ++level)
    source += format("#define M{0} M{1} M{1}\n", level, level - 1);
  return source + "char v[] = {M40};";
}

TEST(Library, CompilesFromMemoryToMemory) {
  const Result result = compile("int f(void) { return 1; }", {"-O2", "-fstack-usage"});
  EXPECT_THAT(output_of(result), StartsWith("\177ELF"));
  ASSERT_EQ(result->file_count, 1);
  EXPECT_STREQ(result->files[0].path, "input.su");
}

TEST(Library, GivesDiagnosticsAsData) {
  const Result result =
      compile("#define A 1\n#define A 2\n", {"-Werror"}, {.source_name = "dir/a.c"});
  EXPECT_EQ(result->status, OSMIA_ERROR);
  EXPECT_EQ(result->output_size, 0);
  ASSERT_EQ(result->diagnostic_count, 2);
  const osmia_diagnostic& error = result->diagnostics[0];
  EXPECT_EQ(
      format("{}:{}:{} {} {}", error.file, error.line, error.column, error.message, error.option),
      "dir/a.c:2:9 'A' macro redefined -Wmacro-redefined");
  EXPECT_EQ(error.severity, OSMIA_SEVERITY_ERROR);
  EXPECT_EQ(result->diagnostics[1].severity, OSMIA_SEVERITY_NOTE);
}

TEST(Library, AsksTheCallbackForHeaders) {
  const auto read = [](void* context, const char* path, std::size_t* size) -> const char* {
    const auto& text = *static_cast<std::string*>(context);
    *size = text.size();
    return std::string_view(path) == "virtual/a.h" ? text.data() : nullptr;
  };
  std::string header = "#pragma once\nfrom_memory";
  EXPECT_EQ(output_of(compile("#include <a.h>\n#include \"a.h\"", {"-E", "-P", "-Ivirtual"},
                              {.read_file = read, .context = &header})),
            "from_memory\n");
}

TEST(Library, CanBeKeptFromTheFileSystem) {
  const osmia_request closed{.flags = OSMIA_NO_FILE_SYSTEM};
  const std::string path = OSMIA_SOURCE_DIR "/LICENSE";
  for (const std::string_view directive : {"include", "embed"}) {
    EXPECT_THAT(compile(format("#{} \"{}\"", directive, path), {}, closed)->messages,
                HasSubstr("file not found"));
  }
  EXPECT_THAT(compile(format("asm(\".incbin \\\"{}\\\"\");", path), {}, closed)->messages,
              HasSubstr("error"));
  EXPECT_EQ(compile("#include <stdint.h>\nuint8_t a;", {}, closed)->status, OSMIA_OK);
}

TEST(Library, StopsAtItsLimits) {
  const Result late = compile(exponential_macro(), {}, {.time_limit_ms = 1});
  EXPECT_EQ(late->status, OSMIA_LIMIT);
  EXPECT_THAT(late->messages, HasSubstr("time limit"));
  const Result large = compile(exponential_macro(), {}, {.memory_limit = 4 << 20});
  EXPECT_EQ(large->status, OSMIA_LIMIT);
  EXPECT_THAT(large->messages, HasSubstr("memory limit"));
}

std::string output_of_command(const std::string& source) {
  const std::string line =
      format("printf %s '{}' | '{}' -O2 -w -c - -o - 2>/dev/null", source, OSMIA_COMMAND);
  FILE* pipe = popen(line.c_str(), "r");
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  pclose(pipe);
  return output;
}

// `make races` runs this under ThreadSanitizer, with more calls. Some of them fail.
TEST(Library, GivesTheCommandsBytesOnEveryThread) {
  const std::string sources[] = {
      "int table[8]; int f(int x) { return table[x & 7] + __COUNTER__; }",
      "#include <stdint.h>\nstruct s { uint8_t a; long b; } __attribute__((preserve_access_index));"
      "long f(struct s *p) { long n = 0; for (int i = 0; i < p->a; ++i) n += p->b; return n; }",
      "static int g(int x) { asm(\"%0 += 1\" : \"+r\"(x)); return x; } int f(void) { return g(1); "
      "}",
      "int f(void) { return undeclared; }", "#include <missing.h>"};
  std::vector<std::string> expected;
  for (const std::string& source : sources) expected.push_back(output_of_command(source));
  ASSERT_THAT(expected[0], StartsWith("\177ELF"));

  const char* wanted = std::getenv("OSMIA_CALLS");
  const std::size_t calls = wanted ? std::stoul(wanted) : 200;
  std::vector<std::jthread> threads(2);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (std::size_t call = 0; call < calls / 2; ++call) {
        const std::size_t index = call % std::size(sources);
        const Result result = compile(sources[index], {"-O2", "-w"}, {.source_name = "-"});
        ASSERT_EQ(std::string_view(result->output, result->output_size), expected[index]);
      }
    });
  }
}

// Enough work that the library starts threads of its own.
TEST(Library, GivesTheSameBytesWithThreadsOfItsOwn) {
  std::string source = "struct s { int a[9]; } __attribute__((preserve_access_index)); int t[64];";
  for (int i = 0; i < 200; ++i) {
    source += format(
        "int f{0}(struct s *p) {{ int n = {0}; _Pragma(\"unroll\") "
        "for (int i = 0; i < 20; ++i) if (p->a[2] & i) n += t[n & 63]; return n; }}\n",
        i);
  }
  EXPECT_EQ(output_of(compile(source, {"-O2", "--threads=1"})),
            output_of(compile(source, {"-O2", "--threads=3"})));
}

TEST(Library, NeedsLittleOfTheCallersStack) {
  const auto work = [](void* status) -> void* {
    const std::string source = "int a = " + repeated("(", 900) + "1" + repeated(")", 900) + ";";
    *static_cast<osmia_status*>(status) = compile(source)->status;
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{128} << 10);
  pthread_t thread{};
  osmia_status status = OSMIA_ERROR;
  ASSERT_EQ(pthread_create(&thread, &attributes, work, &status), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_EQ(status, OSMIA_OK);
}

TEST(Preprocessor, RefusesRunawayInputAtItsPlace) {
  EXPECT_THAT(compile(exponential_macro(), {"-E", "-dM"})->messages,
              HasSubstr("input.c:42:13: fatal error: macro expansion makes too many tokens"));
  EXPECT_THAT(
      compile("#define F(a) a\n" + repeated("F(", 2100) + repeated(")", 2100), {"-E"})->messages,
      testing::ContainsRegex("input.c:2:[0-9]+: fatal error: macro invocations are nested"));
  EXPECT_THAT(compile("#if " + repeated("(", 5000), {"-E"})->messages,
              HasSubstr("nested too deeply"));
}

// Tokens in a macro's argument are scanned one by one; a long plain stretch is scanned in bulk.
TEST(Preprocessor, ScansLongStretchesAsItDoesShortOnes) {
  constexpr std::string_view plain[] = {"a", "name_1", "7", "0x1f", ";", "*",
                                        "{", "}",      "[", "= ",   "~"};
  constexpr std::string_view odd[] = {"M",     "->",   "1.5", "1e+3", "L\"s\"",
                                      "/* */", "\\\n", "$",   "--",   "'c'"};
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    std::string text;
    for (int count = 0; count < 3000; ++count) {
      text +=
          random() % 300 == 0 ? odd[random() % std::size(odd)] : plain[random() % std::size(plain)];
      if (random() % 100 == 0) text.append(random() % 150, random() % 2 == 0 ? 'x' : '\t');
      if (random() % 2 == 0) text += " \n"[random() % 2];
    }
    const auto tokens = [](const std::string& body) {
      std::string printed =
          output_of(compile("#define M m\n#define F(...) __VA_ARGS__\n" + body, {"-E", "-P"}));
      std::replace(printed.begin(), printed.end(), '\n', ' ');
      printed.erase(std::unique(printed.begin(), printed.end(),
                                [](char a, char b) { return a == ' ' && b == ' '; }),
                    printed.end());
      return printed;
    };
    ASSERT_EQ(tokens(text), tokens("F(" + text + ")")) << "round " << round;
  }
}

}  // namespace
}  // namespace osmia
