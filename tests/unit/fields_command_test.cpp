// The osmia-fields command, as a user runs it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "harness/compile.h"
#include "profile/encoding.h"
#include "profile/usage.h"
#include "support/format.h"

namespace osmia::profile {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string source = R"(
  struct flow { long packets; char note[100]; char kind; long limit; int unused : 3; } flow;
  __attribute__((section("raw_tp"))) int count_fields_test(void *context) {
    flow.packets++;
    return flow.limit + flow.kind;
  })";

Profile profile_after(unsigned runs, const std::string& text = source,
                      const char* name = "flow.c") {
  const auto runner =
      harness::load_in_interpreter(harness::compile(text, {"-fprofile-fields"}, name), {});
  for (unsigned i = 0; i < runs; ++i) runner->run({});
  return decode_counters(runner->section(std::string(section_name)));
}

class FieldsCommand : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directory(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  void save(const std::string& name, const std::string& bytes) {
    std::ofstream(folder_ / name) << bytes;
  }

  // What it prints, on either stream.
  std::string run(const std::string& arguments, int expected_status = 0) {
    FILE* pipe = popen(
        format("cd '{}' && '{}-fields' {} 2>&1", folder_.c_str(), OSMIA_COMMAND, arguments).c_str(),
        "r");
    std::string output;
    for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
    EXPECT_EQ(pclose(pipe), expected_status << 8) << arguments << ": " << output;
    return output;
  }

  const std::filesystem::path folder_ = testing::TempDir() + format("osmia-fields-{}", getpid());
};

TEST_F(FieldsCommand, ReportsCountsLinesAndHoles) {
  save("a", encode_profile(profile_after(1000)));
  EXPECT_THAT(
      run("report a"),
      AllOf(HasSubstr("struct flow: 128 bytes, 3,000 reads, 1,000 writes, 2 cache lines touched"),
            ContainsRegex("0 +8 +packets +1,000 +1,000 +0 +#{16}\n"),
            HasSubstr("--- cache line 1 ---"), ContainsRegex("109 +3 +\\(hole\\)"),
            HasSubstr("unused: note, unused"), HasSubstr("flow.c:5: 2,000 reads, 0 writes")));
}

TEST_F(FieldsCommand, WritesFormatsForPrograms) {
  save("a", encode_profile(profile_after(2)));
  EXPECT_THAT(run("report --json a"),
              HasSubstr(R"({"name": "limit", "offset": 112, "size": 8, "reads": 2, "writes": 0)"));
  EXPECT_THAT(
      run("report --prometheus a"),
      ContainsRegex(
          R"(osmia_field_writes_total\{record="flow",layout="[0-9a-f]{8}",field="packets"\} 2)"));
}

TEST_F(FieldsCommand, KeepsTheTextOfAProfileAsText) {
  save("a", encode_profile(profile_after(1, source, "<b>\"\033.c")));
  EXPECT_THAT(run("report --html a"), AllOf(HasSubstr("&#60;b&#62;&#34;"), Not(HasSubstr("<b>"))));
  EXPECT_THAT(run("report --json a"), HasSubstr(R"(<b>\"\u001b.c)"));
  EXPECT_THAT(run("report a"), HasSubstr("<b>\"?.c"));
}

TEST_F(FieldsCommand, SuggestsADefinitionThatTouchesFewerLines) {
  save("a", encode_profile(profile_after(10)));
  const std::string suggestion = run("suggest a");
  EXPECT_THAT(suggestion, AllOf(HasSubstr("cache lines for each visit:  2.0 -> 1.0"),
                                HasSubstr("User space shares")));

  const std::string improved =
      suggestion + "struct flow flow;" + source.substr(source.find("__attribute__"));
  save("b", encode_profile(profile_after(10, improved)));
  EXPECT_THAT(
      run("report b"),
      AllOf(HasSubstr("120 bytes"), HasSubstr("1 cache line touched"),
            HasSubstr("mixes written fields (packets) with read-mostly ones (limit, kind)")));
  EXPECT_THAT(suggestion, HasSubstr("128 -> 120"));
  EXPECT_THAT(run("suggest b"), HasSubstr("No record"));
}

TEST_F(FieldsCommand, GivesTheBusiestFieldsALineOfTheirOwn) {
  save("a", encode_profile(profile_after(100, R"(
    struct { long a, r[4], b, s[4], c, t[4]; } v;
    int runs;
    __attribute__((section("raw_tp"))) int test(void *context) {
      if (++runs % 10 == 0) v.r[0] = v.s[1] = v.t[2] = 1;
      return v.a + v.b + v.c;
    })")));
  EXPECT_THAT(run("suggest a"), HasSubstr("cache lines for each visit:  2.0 -> 1.1"));
}

// Samples of format version 1, made from inputs/version1.c. They must never be made again.
const std::string samples = OSMIA_SOURCE_DIR "/tests/unit/inputs/";

TEST_F(FieldsCommand, ReadsProfilesOfVersion1) {
  EXPECT_THAT(
      run("report " + samples + "version1.profile"),
      AllOf(HasSubstr("struct totals: 96 bytes, 8 reads, 8 writes"),
            ContainsRegex("88:0 +:3 +state +0 +5 +0"), HasSubstr("version1.c:15: 3 reads")));
  EXPECT_THAT(run("suggest " + samples + "version1.profile"), HasSubstr("char note[80];"));
}

TEST_F(FieldsCommand, ReadsObjectsOfVersion1) {
  if (!harness::can_load_in_kernel()) GTEST_SKIP() << "this user may not load BPF programs";
  const auto runner = harness::load_in_kernel(
      (std::ostringstream() << std::ifstream(samples + "version1.object").rdbuf()).str());
  for (int i = 0; i < 3; ++i)
    runner->run({.function = "sample_packet", .packet = std::string(64, 0)});
  for (int i = 0; i < 5; ++i) runner->run({"sample_event"});
  EXPECT_EQ(run("report --name sample_event"), run("report " + samples + "version1.profile"));
}

TEST_F(FieldsCommand, MergesAndComparesProfiles) {
  save("a", encode_profile(profile_after(2)));
  save("b", encode_profile(profile_after(3, "\n" + source)));
  run("merge -o sum a a b");
  EXPECT_THAT(run("diff a sum"), ContainsRegex("limit +reads +2 -> +7 +\\+250%"));
  EXPECT_THAT(run("diff a a"), HasSubstr("the same counts"));
}

TEST_F(FieldsCommand, NamesWhatIsWrong) {
  const std::string good = encode_profile(profile_after(1));
  save("good", good);
  save("cut", good.substr(0, good.size() - 1));
  save("newer", std::string(good).replace(8, 1, "\2"));
  save("text", "hello");
  EXPECT_THAT(run("report cut", 1), HasSubstr("cut: the profile is damaged"));
  EXPECT_THAT(run("report newer", 1), HasSubstr("format version 2"));
  EXPECT_THAT(run("report text", 1), HasSubstr("not a profile"));
  EXPECT_THAT(run("report missing", 1), HasSubstr("missing"));
  EXPECT_THAT(run("report good -o good", 1), HasSubstr("would overwrite"));
  EXPECT_THAT(run("report good --duration 1", 1), HasSubstr("only to loaded programs"));
  EXPECT_THAT(run("record", 1), HasSubstr("needs -o FILE"));
}

TEST_F(FieldsCommand, ReadsLoadedPrograms) {
  if (!harness::can_load_in_kernel()) GTEST_SKIP() << "this user may not load BPF programs";
  const std::string object = harness::compile(source, {"-fprofile-fields"});
  const auto first = harness::load_in_kernel(object);
  const auto second = harness::load_in_kernel(object);
  first->run({});
  second->run({});
  second->run({});
  EXPECT_THAT(run("list"), ContainsRegex("count_fields_te +raw_tracepoint"));
  run("record --name count_fields_test -o saved");
  EXPECT_THAT(run("report saved"), HasSubstr("9 reads, 3 writes"));
  EXPECT_THAT(run("report --name count_fields_test --duration 0.01"), HasSubstr("had no accesses"));
  EXPECT_THAT(run("report --pinned .", 1), HasSubstr("not in a BPF file system"));
  EXPECT_THAT(run("report --name no_such_name", 1), HasSubstr("-fprofile-fields"));
}

// The checksum is right, so only validation stands between these and a wild index.
TEST(Profiles, WithWrongIndexesAreRefused) {
  const Profile good = profile_after(1);
  const auto refuses = [&](auto damage) {
    Profile profile = good;
    damage(profile[0].table);
    EXPECT_THROW(decode_profile(encode_profile(profile)), FormatError);
  };
  refuses([](Table& table) { table.sites[0][0].field = 99; });
  refuses([](Table& table) { table.paths[0].parent = 0; });
  refuses([](Table& table) { table.counters.push_back(0); });
  refuses([](Table& table) { table.records[0].fields[0].bit_offset = 1 << 20; });
  refuses([](Table& table) { table.records[0].members[0].alignment = 0; });
}

}  // namespace
}  // namespace osmia::profile
